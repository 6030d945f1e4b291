"""Words as 64-bit hashes, so that the ranker counts and looks up whole arrays of them at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from unilemma.core.grouping import chunks

WIDTH = 40  # a longer word is known by this many of its last characters
DEPTH = 12
_BASE = 0x9E3779B97F4A7C15
_POWERS = np.array([pow(_BASE, k, 1 << 64) for k in range(WIDTH + 1)], dtype=np.uint64)
_INVERSES = np.array([pow(_BASE, -k, 1 << 64) for k in range(WIDTH + 1)], dtype=np.uint64)


class Words:
    """The hash is a polynomial, so the hashes of all suffixes and stems come from one sum."""

    def __init__(self, strings: Sequence[str], depth: int = DEPTH) -> None:
        self.strings = strings
        backwards = np.array([string[::-1] for string in strings], dtype=f"U{WIDTH}")
        self.codes = backwards.view(np.uint32).reshape(len(strings), WIDTH)  # the last one first
        self.lengths = np.strings.str_len(backwards)
        used = int(self.lengths.max(initial=0))
        self.hashes = np.einsum("wk,k->w", self.codes[:, :used], _POWERS[:used])
        self.depth = depth

    def __len__(self) -> int:
        return len(self.strings)

    @cached_property
    def suffixes(self) -> np.ndarray:
        """[words, 1 + depth]: the hash of the last k characters."""
        sums = np.zeros((len(self), self.depth + 1), dtype=np.uint64)
        np.cumsum(self.codes[:, : self.depth] * _POWERS[: self.depth], axis=1, out=sums[:, 1:])
        return sums

    @cached_property
    def stems(self) -> np.ndarray:
        """[words, 1 + depth]: the hash of what is left without the last k characters."""
        return (self.hashes[:, None] - self.suffixes) * _INVERSES[: self.depth + 1]

    @cached_property
    def fits(self) -> np.ndarray:
        """[words, 1 + depth]: whether the word has k characters."""
        return np.arange(self.depth + 1) <= self.lengths[:, None]


def hashes(strings: Sequence[str]) -> np.ndarray:
    return np.concatenate([Words(part).hashes for part in chunks(strings, 100_000) or [()]])


def paired(first: np.ndarray, second: np.ndarray | int) -> np.ndarray:
    mixed = first.astype(np.uint64) * np.uint64(0xBF58476D1CE4E5B9)
    return (mixed ^ (mixed >> np.uint64(29))) + np.asarray(second).astype(np.uint64)


@dataclass
class Index:
    """Numbers distinct hashes."""

    keys: np.ndarray

    @cached_property
    def _table(self) -> pd.Index:
        return pd.Index(self.keys)

    def __len__(self) -> int:
        return len(self.keys)

    def find(self, keys: np.ndarray) -> np.ndarray:
        """-1 for a hash that is not there."""
        return self._table.get_indexer(keys.ravel()).reshape(keys.shape)


def numbered(keys: np.ndarray) -> tuple[Index, np.ndarray]:
    numbers, distinct = pd.factorize(keys)
    return Index(distinct), numbers


@dataclass
class Counts:
    index: Index
    values: np.ndarray  # ends in a zero, which is what -1 finds

    @classmethod
    def of(cls, keys: np.ndarray, weights: np.ndarray | None = None) -> Self:
        index, numbers = numbered(keys)
        return cls(index, np.bincount(numbers, weights, len(index) + 1).astype(np.float32))

    def __getitem__(self, keys: np.ndarray) -> np.ndarray:
        return self.values[self.index.find(keys)]

    def most_common(self, count: int) -> np.ndarray:
        return self.index.keys[np.argsort(-self.values[:-1], kind="stable")[:count]]


def ranks_within(groups: np.ndarray) -> np.ndarray:
    """0, 1, 2... along each run of a sorted array."""
    positions = np.arange(len(groups))
    starts = np.diff(groups, prepend=-1) != 0
    return positions - np.maximum.accumulate(positions * starts)


def best_within(groups: np.ndarray, scores: np.ndarray, count: int) -> np.ndarray:
    """The positions of each group's highest scores, by group and then from the best down."""
    order = np.argsort(groups - scores / (2 * np.abs(scores).max(initial=0) + 1.0), kind="stable")
    return order[ranks_within(groups[order]) < count]
