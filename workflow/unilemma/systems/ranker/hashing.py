"""Words as 64-bit hashes, so that the ranker counts and looks up whole arrays of them at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from unilemma.core.grouping import chunks
from unilemma.systems.ranker.groups import ranges
from unilemma.systems.ranker.storage import halved, narrowed, stored

WIDTH = 40  # a longer word is known by this many of its last characters
DEPTH = 12  # the longest suffix that is hashed by default
_CONTEXT = 4  # letters before that suffix that `Words.codes` always has room for
_BASE = 0x9E3779B97F4A7C15
POWERS = np.array([pow(_BASE, k, 1 << 64) for k in range(WIDTH + 1)], dtype=np.uint64)
_INVERSES = np.array([pow(_BASE, -k, 1 << 64) for k in range(WIDTH + 1)], dtype=np.uint64)
_MIXER, _SPREADER = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)
# Up to this many keys, 32 bits of each mistake an absent key for a present one once in 8,000 times.
_MOST_SHORT_KEYS = 1 << 19
_FEW_QUERIES = 400  # binary search is slower for each key than the directory, but starts sooner
_LARGEST_HALF = 60_000


class Words:
    """The hash is a polynomial, so the hashes of all suffixes and stems come from one sum."""

    def __init__(self, strings: Sequence[str], depth: int = DEPTH) -> None:
        self.strings, self.depth = strings, depth
        self.lengths = np.fromiter(map(len, strings), np.int64, len(strings))
        if (used := int(self.lengths.max(initial=0))) > WIDTH:
            strings, used = [string[-WIDTH:] for string in strings], WIDTH
            self.lengths = self.lengths.clip(max=WIDTH)
        width = max(used, depth + _CONTEXT)
        self.codes = np.zeros((len(strings), width), dtype=np.uint32)  # the last letter first
        letters = np.array(["".join(strings) + " "]).view(np.uint32)[-2::-1]
        filled = np.arange(width) < self.lengths[:, None]
        self.codes[::-1][filled[::-1]] = letters
        self.hashes = self.codes[:, :used] @ POWERS[:used]

    def __len__(self) -> int:
        return len(self.strings)

    def take(self, rows: np.ndarray) -> "Words":
        taken = Words.__new__(Words)
        taken.strings, taken.depth = list(map(self.strings.__getitem__, rows.tolist())), self.depth
        taken.lengths, taken.hashes = self.lengths[rows], self.hashes[rows]
        taken.codes = self.codes[rows]
        return taken

    @cached_property
    def suffixes(self) -> np.ndarray:
        """[words, 1 + depth]: the hash of the last k characters."""
        sums = np.zeros((len(self), self.depth + 1), dtype=np.uint64)
        (self.codes[:, : self.depth] * POWERS[: self.depth]).cumsum(axis=1, out=sums[:, 1:])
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
    return np.concatenate([Words(part, 0).hashes for part in chunks(strings, 100_000) or [()]])


def beginnings(strings: Sequence[str], depth: int) -> Words:
    """Words backwards, so that their prefixes are suffixes."""
    return Words([string[depth::-1] for string in strings], depth)


def paired(first: np.ndarray, second: ArrayLike) -> np.ndarray:
    mixed = first.astype(np.uint64, copy=False) * _MIXER
    mixed ^= mixed >> np.uint64(29)
    return mixed + np.asarray(second).astype(np.uint64, copy=False)


@dataclass
class Index:
    """Numbers distinct hashes."""

    keys: np.ndarray = stored("keys")  # spread evenly and sorted; ends in the largest value
    numbers: np.ndarray | None = stored("numbers")  # of each key, if not its place

    @classmethod
    def of(cls, keys: np.ndarray, exact: bool = False) -> tuple[Self, np.ndarray]:
        """Also returns each key's number. Unless `exact`, a small index keeps 32 bits a key."""
        distinct, numbers = np.unique(keys * _SPREADER, return_inverse=True)
        if not exact and len(distinct) <= _MOST_SHORT_KEYS:
            distinct, merged = np.unique(_shortened(distinct), return_inverse=True)
            numbers = merged[numbers]
        return cls(np.append(distinct, ~distinct.dtype.type(0)), None), numbers

    @classmethod
    def listing(cls, keys: np.ndarray) -> Self:
        """Numbers each key by its first place in the list."""
        distinct, places = np.unique(keys.astype(np.uint64) * _SPREADER, return_index=True)
        return cls(np.append(distinct, ~np.uint64(0)), np.append(places, -1).astype(np.int32))

    def __len__(self) -> int:
        return len(self.keys) - 1

    @cached_property
    def _directory(self) -> tuple[np.ndarray, int]:
        """Where the keys start for each value of their first bits, which few keys share."""
        bits = len(self.keys).bit_length()
        firsts = (self.keys >> (8 * self.keys.itemsize - bits)).astype(np.int64)
        gaps = np.diff(firsts, prepend=-1)
        return np.arange(len(firsts), dtype=np.int32).repeat(gaps), 64 - bits

    def find(self, keys: np.ndarray) -> np.ndarray:
        """-1 for a hash that is not there."""
        known, spread = self.keys, keys.ravel() * _SPREADER
        wanted = _shortened(spread) if known.itemsize == 4 else spread
        if len(wanted) < _FEW_QUERIES:
            places = known.searchsorted(wanted)
            found = known.take(places)
        else:
            starts, shift = self._directory
            places = starts.take((spread >> shift).view(np.int64)).astype(np.int64)
            places += known.take(places) < wanted
            found = known.take(places)
            late = (found < wanted).nonzero()[0]
            places[late] += 1
            found[late] = known.take(places[late])
            late = late[found[late] < wanted[late]]
            places[late] = searched = known.searchsorted(wanted[late])
            found[late] = known.take(searched)
        places |= -(found != wanted).view(np.int8)  # -1 has every bit, and `where` is much slower
        places = places.reshape(keys.shape)
        return places if self.numbers is None else self.numbers.take(places)


def _shortened(keys: np.ndarray) -> np.ndarray:
    return (keys >> np.uint64(32)).astype(np.uint32)


@dataclass
class Counts:
    index: Index = stored("index")
    values: np.ndarray = stored("values", half=True)  # ends in a zero, which is what -1 finds

    @classmethod
    def of(cls, keys: np.ndarray, weights: np.ndarray | None = None) -> Self:
        index, numbers = Index.of(keys)
        totals = np.bincount(numbers, weights, len(index) + 1)
        return cls(index, halved(totals.clip(max=_LARGEST_HALF)))

    def __getitem__(self, keys: np.ndarray) -> np.ndarray:
        return self.values.take(self.index.find(keys))


def most_common(
    keys: np.ndarray, count: int, weights: np.ndarray | None = None, above: float = -1
) -> np.ndarray:
    """Up to `count` distinct keys whose total weight is over `above`, the heaviest first."""
    distinct, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
    totals = np.bincount(numbers.ravel(), weights, len(distinct))
    order = np.lexsort((firsts, -totals))[:count]
    return distinct[order[totals[order] > above]]


@dataclass
class Lists:
    """A list of numbers for each of some keys."""

    lengths: np.ndarray = stored("lengths")  # [keys + 1]; the last is 0, which -1 finds
    items: np.ndarray = stored("items")

    @classmethod
    def of(cls, rows: np.ndarray, items: np.ndarray, count: int) -> Self:
        """`rows` says whose each item is, and is sorted."""
        return cls(narrowed(np.bincount(rows, minlength=count + 1)), narrowed(items))

    @cached_property
    def starts(self) -> np.ndarray:
        return self.lengths.cumsum(dtype=np.int32) - self.lengths.astype(np.int32)

    def sizes(self, rows: np.ndarray) -> np.ndarray:
        return self.lengths.take(rows).astype(np.int64)

    def places(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where the rows' items are, and which of `rows` each belongs to."""
        return ranges(self.starts.take(rows), self.sizes(rows))
