"""P(rule | the word's last letters), interpolated from long suffixes down to short ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from unilemma.systems.ranker.edits import CUTS
from unilemma.systems.ranker.hashing import Index, Words, numbered

NEGLIGIBLE = 3e-4
_CAUTION = 1.5  # Witten-Bell: each distinct rule at a suffix counts as this many surprises


@dataclass
class SuffixModel:
    suffixes: Index
    trust: np.ndarray  # each suffix's weight against the shorter ones; ends in a zero
    shares: csr_array  # [suffixes, rules]
    rules: np.ndarray  # the rule of each column, sorted
    unchanged: np.ndarray  # each suffix's share of rule 0; ends in a zero

    @classmethod
    def learn(cls, words: Words, rules: np.ndarray, weights: np.ndarray, least: float = 0) -> Self:
        """Suffixes with a total weight up to `least` are forgotten."""
        rows, depths = np.nonzero(words.fits)
        index, nodes = numbered(words.suffixes[rows, depths])
        kept = np.bincount(nodes, weights[rows], len(index)) > least
        rows, depths, nodes = (part[kept[nodes]] for part in (rows, depths, nodes))
        nodes = (kept.cumsum() - 1)[nodes]
        distinct, columns = np.unique(np.append(rules, 0), return_inverse=True)
        shape = int(kept.sum()) + 1, len(distinct)
        counts = csr_array((weights[rows], (nodes, columns[rows])), shape).tocoo()
        totals = counts.sum(1)
        variety = np.bincount(counts.row, counts.data.clip(max=1), shape[0]).clip(min=1)
        lengths = np.zeros(shape[0], dtype=np.int64)
        lengths[nodes] = depths
        shares = counts.data / totals[counts.row]
        # A rule is only sure to apply if the suffix includes all that it cuts.
        usable = (distinct[counts.col] % CUTS <= lengths[counts.row]) & (shares > NEGLIGIBLE)
        places = counts.row[usable].astype(np.int32), counts.col[usable].astype(np.int32)
        matrix = csr_array((shares[usable].astype(np.float32), places), shape)
        trust = (totals / (totals + _CAUTION * variety)).astype(np.float32)
        return cls(Index(index.keys[kept]), trust, matrix, distinct, matrix[:, [0]].toarray()[:, 0])

    def _mixture(self, words: Words, depth: int) -> tuple[np.ndarray, np.ndarray]:
        nodes = np.where(words.fits[:, :depth], self.suffixes.find(words.suffixes[:, :depth]), -1)
        weights = self.trust[nodes]
        weights[:, :-1] *= np.cumprod(1 - weights[:, :0:-1], axis=1)[:, ::-1]
        return nodes, weights

    def predict(self, words: Words) -> "RuleProbabilities":
        nodes, weights = self._mixture(words, words.depth + 1)
        used = weights > NEGLIGIBLE
        starts = np.append(0, used.sum(1).cumsum())
        mixture = csr_array((weights[used], nodes[used], starts), (len(words), len(self.trust)))
        found = (mixture @ self.shares).tocoo()
        likely = found.data > NEGLIGIBLE / 10
        rows, rules = found.row[likely].astype(np.int64), self.rules[found.col[likely]]
        return RuleProbabilities(rows, rules, found.data[likely], (nodes >= 0).sum(1))

    def probability_unchanged(self, words: Words, depth: int) -> np.ndarray:
        nodes, weights = self._mixture(words, depth + 1)
        return (weights * self.unchanged[nodes]).sum(1)


@dataclass
class RuleProbabilities:
    rows: np.ndarray
    rules: np.ndarray
    values: np.ndarray
    depths: np.ndarray  # for each word, how long a suffix was known

    def at(self, rows: np.ndarray, rules: np.ndarray) -> np.ndarray:
        index = Index(edit_keys(self.rows, self.rules))
        return np.append(self.values, np.float32(0))[index.find(edit_keys(rows, rules))]


def edit_keys(rows: np.ndarray, rules: np.ndarray) -> np.ndarray:
    return (rows << 32) + rules


def distinct_edits(keys: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The rows and rules of some `edit_keys`, sorted and without repeats."""
    return np.divmod(np.unique(np.concatenate(keys)), 1 << 32)
