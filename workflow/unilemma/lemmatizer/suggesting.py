"""Chooses the words most worth labelling."""

from collections.abc import Container, Iterator

import numpy as np

from unilemma.core.errors import InputError
from unilemma.core.example import Example
from unilemma.core.running_text import BOUNDARY, RunningText
from unilemma.formats.labels import COLUMNS
from unilemma.lemmatizer.assembling import train_on_everything
from unilemma.lemmatizer.resources import Resources, Sources
from unilemma.systems import find_system
from unilemma.text.spelling import Spelling

CONTEXT_TOKENS = 15


def choose_places(
    text: RunningText, spelling: Spelling, known: Container[str], count: int, seed: int
) -> list[int]:
    """Where the first `count` new types are in the shuffled tokens.

    On treebanks that does as well as the unshuffled text's first types, and no better. It is
    shuffled only because a dump may open with hundreds of pages on one subject.
    """
    forms = list(map(spelling.fold, text.words))
    places: dict[str, int] = {}
    for place in np.random.default_rng(seed).permutation(len(text.tokens)):
        form = forms[text.tokens[place]]
        if form not in known and any(map(str.isalpha, form)):
            places.setdefault(form, int(place))
            if len(places) == count:
                break
    return list(places.values())


def suggest(sources: Sources, count: int) -> Iterator[tuple[str, ...]]:
    """A header, then rows of form, guessed lemma, left and right context."""
    resources = Resources(sources)
    text = resources.read_text()
    if not text:
        raise InputError("Suggestions need a text.")
    known = {example.form for example in resources.labelled}
    tokens = [
        _token_at(text, p)
        for p in choose_places(text, resources.spelling, known, count, sources.seed)
    ]
    ranker = train_on_everything("ranker", find_system("ranker"), resources.data(text))
    guesses = ranker.lemmatize(t.sentence for t in tokens)
    yield COLUMNS
    for token, lemmas in zip(tokens, guesses):
        yield token.form, lemmas[token.position], " ".join(token.left), " ".join(token.right)


def _token_at(text: RunningText, place: int) -> Example:
    start = end = place
    while text.tokens[start - 1] != BOUNDARY and place - start < CONTEXT_TOKENS:
        start -= 1
    while text.tokens[end + 1] != BOUNDARY and end - place < CONTEXT_TOKENS:
        end += 1
    return Example(
        tuple(text.words[token] for token in text.tokens[start : end + 1]), place - start
    )
