"""Tokens to lemmatize, as arrays, so that nothing is done twice for one type."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from unilemma.core.example import Example
from unilemma.core.running_text import BOUNDARY


def number_tokens(sentences: Sequence[Sequence[str]]) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The types, after an empty one for BOUNDARY; the text as their numbers, with BOUNDARY around
    each sentence; and where in that text the tokens are."""
    types: dict[str, int] = defaultdict(itertools.count(1).__next__)
    boundaries = np.arange(1, len(sentences) + 1).repeat(list(map(len, sentences)))
    places, tokens = (
        np.arange(len(boundaries)) + boundaries,
        itertools.chain.from_iterable(sentences),
    )
    text = np.full(len(places) + len(sentences) + 1, BOUNDARY)
    text[places] = np.fromiter(map(types.__getitem__, tokens), np.int64, len(places))
    return ["", *types], text, places


@dataclass(frozen=True)
class TokenBatch:
    written: Sequence[str]  # [types]: with their capitals
    forms: Sequence[str]  # [types]: normalised
    text: np.ndarray  # see `number_tokens`
    places: np.ndarray  # [tokens]: those that are to be lemmatized
    tags: Sequence[str] | None = None  # [tokens]; empty for a token without any

    @classmethod
    def of(cls, tokens: Sequence[Example], fold: Callable[[str], str] = str) -> Self:
        """The examples' lemmas and tags are left behind."""
        sentences: list[tuple[str, ...]] = []
        indices, start = [], 0
        for token in tokens:
            if not sentences or token.sentence is not sentences[-1]:
                start += len(sentences[-1]) if sentences else 0
                sentences.append(token.sentence)
            indices.append(start + token.position)
        everything = cls.of_sentences(sentences, fold)
        return replace(everything, places=everything.places[indices])

    @classmethod
    def of_sentences(cls, sentences: Sequence[Sequence[str]], fold: Callable[[str], str]) -> Self:
        types, text, places = number_tokens(sentences)
        return cls(types, list(map(fold, types)), text, places)

    @property
    def types(self) -> np.ndarray:
        """[tokens]"""
        return self.text[self.places]

    def examples(self) -> list[Example]:
        words = list(map(self.forms.__getitem__, self.text.tolist()))
        edges = np.flatnonzero(self.text == BOUNDARY)
        sentences = [tuple(words[a + 1 : b]) for a, b in itertools.pairwise(edges.tolist())]
        owners = edges.searchsorted(self.places) - 1
        positions = self.places - edges[owners] - 1
        return [Example(sentences[s], p) for s, p in zip(owners.tolist(), positions.tolist())]


class Choices(NamedTuple):
    """Each token's lemmas, token after token, the best first."""

    lemmas: Sequence[str]
    numbers: np.ndarray  # [guesses]: which of `lemmas`
    probabilities: np.ndarray  # [guesses]
    starts: np.ndarray  # [tokens + 1]: where each one's guesses are
