"""The jobs that turn a language's data into training sets and subsets."""

import logging
from pathlib import Path

from unilemma.core.example import Example
from unilemma.core.files import replacing, write_json
from unilemma.formats.labels import folded
from unilemma.sampling.conditions import Augmentation, Labels
from unilemma.sampling.labels import sample_labels
from unilemma.sampling.storage import load_examples, save_examples
from unilemma.study.analysis.subsets import ambiguous_forms, find_subsets
from unilemma.study.language import Language

log = logging.getLogger(__name__)


def sample_contexts(
    output: Path,
    language: Language,
    tables: list[Path],
    text: list[Path],
    requests: list[Augmentation],
    seed: int,
    workers: int,
) -> None:
    from unilemma.formats.documents import TextReader
    from unilemma.sampling.augmentation import augment
    from unilemma.text.moses import MosesTokenizer

    lemmas = language.tables(tables).unambiguous()
    tokenizer = MosesTokenizer.learn(language.spelling.language, lemmas)
    reader = TextReader(language.spelling, tokenizer, language.encoding)
    samples = augment(lemmas, language.files("text", text), reader, requests, seed, workers)
    shortfalls = [
        f"{found:,} of {request.types:,} table forms for {request.name}"
        for request, examples in samples.items()
        if (found := len(examples) // request.contexts) < request.types
    ]
    if shortfalls:
        log.warning(f"Warning: the text of {language.code} has only {'; '.join(shortfalls)}.")
    save_examples(output, {request.name: examples for request, examples in samples.items()})


def sample_text(
    output: Path,
    language: Language,
    examples: Path,
    train: list[Path],
    tables: list[Path],
    text: list[Path],
    seed: int,
    workers: int,
) -> None:
    from unilemma.study.jobs.resources import ConditionData

    data = ConditionData(language, examples, train, language.tables(tables))
    with replacing(output) as draft:
        data.sample_text(text, seed, workers, draft)


def sample_examples(
    output: Path,
    language: Language,
    train: list[Path],
    contexts: list[Path],
    labels: Labels | None,
    augmentation: Augmentation | None,
    seed: int,
) -> None:
    """Labels keep their capitals here, though types are told apart without them."""
    labelled: list[Example] = []
    if labels:
        words = language.written_targets("train", train)
        labelled = sample_labels(words, labels, seed, language.spelling.fold)
    augmented = load_examples(contexts[0])[augmentation.name] if augmentation else []
    save_examples(output, {"labelled": labelled, "augmented": augmented})


def load_folded_examples(path: Path, language: Language) -> dict[str, list[Example]]:
    sets = load_examples(path)
    return sets | {"labelled": folded(sets["labelled"], language.spelling)}


def score_subsets(
    output: Path,
    language: Language,
    train: list[Path],
    dev: list[Path],
    test: list[Path],
    tables: list[Path],
    examples: list[Path],
) -> None:
    sets = (part for path in examples for part in load_folded_examples(path, language).values())
    seen = {example.form for part in sets for example in part}
    scored = (*language.targets("dev", dev), *language.targets("test", test))
    ambiguous = ambiguous_forms(language.targets("train", train))
    forms = (word.form for word in scored)
    write_json(output, find_subsets(forms, ambiguous, seen, language.tables(tables).lemmas))
