"""The labelled part of a condition."""

import itertools
from collections.abc import Callable, Iterable, Iterator

from unilemma.core.example import Example
from unilemma.sampling.conditions import Labels


def first_occurrences(
    words: Iterable[Example], fold: Callable[[str], str] = str
) -> Iterator[Example]:
    seen: set[str] = set()
    for word in words:
        if (form := fold(word.form)) not in seen:
            seen.add(form)
            yield word


def sample_labels(
    words: Iterable[Example], labels: Labels, seed: int = 1, fold: Callable[[str], str] = str
) -> list[Example]:
    """With one seed, a smaller sample is the start of a larger one. `fold` gives a form's type."""
    if labels.shuffled:
        words = _shuffled_by_sentence(words, seed)
    stream = first_occurrences(words, fold) if labels.unit == "types" else words
    return list(itertools.islice(stream, labels.size))


def _shuffled_by_sentence(words: Iterable[Example], seed: int) -> Iterator[Example]:
    from unilemma.sampling.keys import word_key  # it loads numpy, which most jobs do without

    sentences = by_sentence(words)
    order = sorted(range(len(sentences)), key=lambda number: word_key(seed, str(number)))
    return (word for number in order for word in sentences[number])


def by_sentence(words: Iterable[Example]) -> list[list[Example]]:
    """Two equal sentences in a row stay two."""
    sentences: list[list[Example]] = []
    for word in words:
        last = sentences[-1][-1] if sentences else None
        if last is None or word.position <= last.position or word.sentence != last.sentence:
            sentences.append([])
        sentences[-1].append(word)
    return sentences
