"""The paper's augmentation of a user's data: unambiguous table forms, in sentences."""

import itertools
import logging
import random
from collections.abc import Sequence

import numpy as np

from unilemma.core.example import Example
from unilemma.core.files import StrPath
from unilemma.core.running_text import BOUNDARY, RunningText
from unilemma.formats.documents import TextReader
from unilemma.lemmatizer.resources import Resources
from unilemma.lemmatizer.sources import Sources
from unilemma.sampling.augmentation import CONTEXT_TOKENS, augment
from unilemma.sampling.conditions import Augmentation
from unilemma.text.tokens import SpaceTokenizer

log = logging.getLogger(__name__)
TABLE_TYPES = 10_000  # the paper's largest augmentation


def augment_from_files(
    sources: Sources, text: Sequence[StrPath], request: Augmentation
) -> list[Example]:
    """As the paper does it: from all of the text, in Moses-style tokens."""
    resources = Resources(sources)
    reader = TextReader.learn(
        resources.spelling, resources.tables.lemmas, encoding=sources.encoding
    )
    if sources.tokenized:
        reader.tokenizer = SpaceTokenizer(resources.spelling.language)
    lemmas = resources.tables.unambiguous()
    found = augment(lemmas, text, reader, [request], sources.seed, sources.workers)[request]
    _report(len(found) // request.contexts, request.types)
    return found


def augment_for_training(resources: Resources, text: RunningText | None) -> list[Example]:
    """From the text that has been read already. Without text, the forms stand alone."""
    lemmas, rng = resources.tables.unambiguous(), random.Random(resources.sources.seed)
    if not lemmas or text is None:
        forms = rng.sample(list(lemmas), min(len(lemmas), TABLE_TYPES))
        return [Example.of(form, lemmas[form]) for form in forms]
    words = list(map(resources.spelling.fold, text.words))
    boundaries = np.flatnonzero(text.tokens == BOUNDARY).tolist()
    sentences = list(itertools.pairwise(boundaries))
    rng.shuffle(sentences)
    found: dict[str, Example] = {}
    for start, end in sentences:
        sentence = [words[token] for token in text.tokens[start + 1 : end].tolist()]
        for position, form in enumerate(sentence):
            if form in lemmas and form not in found and len(found) < TABLE_TYPES:
                left = sentence[max(0, position - CONTEXT_TOKENS) : position]
                right = sentence[position + 1 : position + CONTEXT_TOKENS]
                found[form] = Example.of(form, lemmas[form], left, right)
        if len(found) == TABLE_TYPES:
            break
    _report(len(found), TABLE_TYPES)
    return list(found.values())


def _report(types: int, wanted: int) -> None:
    log.info(f"Found sentences for {types:,} table forms, of {wanted:,} wanted.")
