"""Tokenized text as numbers: what sampling hands to a system that learns from raw text."""

import itertools
import math
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from unilemma.core.example import Example
from unilemma.core.files import StrPath

BOUNDARY = 0  # the number of the empty word, which stands before and after each sentence
MIN_CAPITALS = 0.005  # the share of tokens that have one in any text as it was written


@dataclass(frozen=True)
class RunningText:
    words: list[str]  # as written, in their own case
    tokens: np.ndarray  # indices into `words`

    @classmethod
    def of(cls, sentences: Iterable[Iterable[str]], enough: float = math.inf) -> Self:
        """It takes no further sentence once it has `enough` tokens."""
        numbers: dict[str, int] = defaultdict(itertools.count(1).__next__, {"": BOUNDARY})
        tokens = array("i", [BOUNDARY])
        for sentence in sentences:
            tokens.extend(map(numbers.__getitem__, sentence))
            tokens.append(BOUNDARY)
            if len(tokens) >= enough:
                break
        return cls(list(numbers), np.array(tokens, dtype=np.int32))

    def __len__(self) -> int:
        return int(np.count_nonzero(self.tokens))

    def example_at(self, place: int, reach: int) -> Example:
        """The token there, with up to `reach` of its sentence's tokens on each side."""
        start = end = place
        while self.tokens[start - 1] != BOUNDARY and place - start < reach:
            start -= 1
        while self.tokens[end + 1] != BOUNDARY and end - place < reach:
            end += 1
        return Example(tuple(self.words[n] for n in self.tokens[start : end + 1]), place - start)

    def sentences(self) -> Iterator[list[str]]:
        for start, end in itertools.pairwise(np.flatnonzero(self.tokens == BOUNDARY).tolist()):
            if end > start + 1:
                yield [self.words[token] for token in self.tokens[start + 1 : end].tolist()]

    @property
    def has_capitals(self) -> bool:
        """Text that has been lower-cased says nothing about them."""
        capital = np.array([word != word.lower() for word in self.words])
        return bool(capital[self.tokens].sum() >= MIN_CAPITALS * len(self))

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            words = np.frombuffer("\n".join(self.words).encode(), dtype=np.uint8)
            np.savez(file, words=words, tokens=self.tokens)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        with np.load(path) as stored:
            return cls(stored["words"].tobytes().decode().split("\n"), stored["tokens"])
