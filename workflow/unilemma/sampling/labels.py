"""The labelled part of a condition."""

import itertools
from collections.abc import Iterable, Iterator

from unilemma.core.example import Example
from unilemma.sampling.conditions import Labels


def first_occurrences(words: Iterable[Example]) -> Iterator[Example]:
    seen: set[str] = set()
    for word in words:
        if word.form not in seen:
            seen.add(word.form)
            yield word


def sample_labels(words: Iterable[Example], labels: Labels) -> list[Example]:
    stream = first_occurrences(words) if labels.unit == "types" else words
    return list(itertools.islice(stream, labels.size))
