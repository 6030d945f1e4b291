"""Tokens to lemmatize, as arrays, so that nothing is done twice for one type."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from unilemma.core.example import Example
from unilemma.core.running_text import BOUNDARY, RunningText


@dataclass(frozen=True)
class TokenBatch:
    written: Sequence[str]  # [types]: with their capitals
    forms: Sequence[str]  # [types]: normalised
    text: np.ndarray  # see `RunningText.tokens`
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
        text = RunningText.of(sentences)
        boundaries = np.arange(1, len(sentences) + 1).repeat(list(map(len, sentences)))
        places = np.arange(len(boundaries)) + boundaries
        return cls(text.words, list(map(fold, text.words)), text.tokens.astype(np.int64), places)

    @cached_property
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


def for_types(test: Callable[[str], bool], types: Sequence[str], numbers: np.ndarray) -> np.ndarray:
    """The test's answer for each of the numbered types, which is asked once a type."""
    answers = np.zeros(len(types), dtype=bool)
    answers[numbers] = True
    distinct = answers.nonzero()[0]
    answers[distinct] = list(map(test, map(types.__getitem__, distinct.tolist())))
    return answers[numbers]


class Choices(NamedTuple):
    """Each token's lemmas, token after token, the best first."""

    lemmas: Sequence[str]
    numbers: np.ndarray  # [guesses]: which of `lemmas`
    probabilities: np.ndarray  # [guesses]
    starts: np.ndarray  # [tokens + 1]: where each one's guesses are
