"""Exact-match accuracy over types and over tokens."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import NamedTuple

from unilemma.core.example import Example


class Score(NamedTuple):
    level: str  # "type" or "token"
    subset: str
    accuracy: float  # in percent
    n: int


def score(
    gold: Sequence[Example], predicted: Sequence[str], subsets: Mapping[str, Container[str]]
) -> Iterator[Score]:
    """Scores for all words and for each subset of forms that is not empty.

    A type counts as the share of its tokens that are right.
    """
    tokens = Counter(word.form for word in gold)
    right = Counter(w.form for w, lemma in zip(gold, predicted, strict=True) if w.lemma == lemma)
    for name, subset in {"all": tokens, **subsets}.items():
        if forms := [form for form in tokens if form in subset]:
            shares = sum(right[form] / tokens[form] for form in forms)
            yield Score("type", name, round(100 * shares / len(forms), 4), len(forms))
            total = sum(tokens[form] for form in forms)
            yield Score(
                "token", name, round(100 * sum(map(right.__getitem__, forms)) / total, 4), total
            )
