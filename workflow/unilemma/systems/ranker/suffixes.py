"""P(rule | the word's last letters), interpolated from long suffixes down to short ones."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from unilemma.systems.ranker.edits import UNCHANGED, cuts_of
from unilemma.systems.ranker.hashing import Index, Lists, Words
from unilemma.systems.ranker.storage import halved, stored

NEGLIGIBLE = 3e-4
WITTEN_BELL_WEIGHT = 1.5  # each distinct rule at a suffix counts as this many unseen ones


class RuleShares(NamedTuple):
    """A rule's probability for a word is the sum of its entries."""

    rows: np.ndarray  # [entries]: which word
    rules: np.ndarray  # [entries]
    shares: np.ndarray  # [entries]
    depths: np.ndarray  # [words]: how long a suffix was known


@dataclass
class SuffixModel:
    suffixes: Index = stored("suffixes")
    # [suffixes + 1]: the weight of each against the shorter ones, and its share of UNCHANGED
    weights: np.ndarray = stored("weights", half=True)
    unchanged: np.ndarray = stored("unchanged", half=True)
    seen: Lists = stored("seen")  # each suffix's rules, as places in `rules`
    shares: np.ndarray = stored("shares", half=True)  # of those rules
    rules: np.ndarray = stored("rules")

    @classmethod
    def learn(cls, words: Words, rules: np.ndarray, weights: np.ndarray, least: float = 0) -> Self:
        """Suffixes with a total weight up to `least` are forgotten."""
        rows, depths = np.nonzero(words.fits)
        index, nodes = Index.of(words.suffixes[rows, depths])
        kept = np.bincount(nodes, weights[rows], len(index)) > least
        rows, depths, nodes = (part[kept[nodes]] for part in (rows, depths, nodes))
        nodes, size = (kept.cumsum() - 1)[nodes], int(kept.sum()) + 1
        lengths = np.zeros(size, dtype=np.int64)
        lengths[nodes] = depths
        distinct, columns = np.unique(np.append(rules, UNCHANGED), return_inverse=True)
        cells, entries = np.unique(nodes * len(distinct) + columns[rows], return_inverse=True)
        counts = np.bincount(entries, weights[rows], len(cells))
        nodes, columns = np.divmod(cells, len(distinct))
        totals = np.bincount(nodes, counts, size)
        variety = np.bincount(nodes, counts.clip(max=1), size).clip(min=1)
        shares = counts / totals[nodes]
        # A rule is only sure to apply if the suffix includes all that it cuts.
        usable = (cuts_of(distinct[columns]) <= lengths[nodes]) & (shares > NEGLIGIBLE)
        return cls(
            Index(index.keys[np.append(kept, True)], None),
            halved(totals / (totals + WITTEN_BELL_WEIGHT * variety)),
            halved(np.bincount(nodes, shares * (distinct[columns] == UNCHANGED), size)),
            Lists.of(nodes[usable], columns[usable], size - 1),
            halved(shares[usable]),
            distinct,
        )

    def _mixture(self, words: Words, depth: int) -> tuple[np.ndarray, np.ndarray]:
        """[words, depth]: the known suffixes, and how much each counts."""
        nodes = np.where(words.fits[:, :depth], self.suffixes.find(words.suffixes[:, :depth]), -1)
        weights = self.weights.take(nodes)
        weights[:, :-1] *= (1 - weights[:, :0:-1]).cumprod(axis=1)[:, ::-1]
        return nodes, weights

    def predict(self, words: Words) -> RuleShares:
        nodes, weights = self._mixture(words, words.depth + 1)
        rows, depths = (weights > NEGLIGIBLE).nonzero()
        places, entries = self.seen.places(nodes[rows, depths])
        shares = self.shares.take(places) * weights[rows, depths].take(entries)
        kept = (shares > NEGLIGIBLE / 10).nonzero()[0]
        rules = self.rules.take(self.seen.items.take(places[kept]))
        return RuleShares(rows.take(entries[kept]), rules, shares[kept], (nodes >= 0).sum(1))

    def probability_unchanged(self, words: Words, depth: int) -> np.ndarray:
        nodes, weights = self._mixture(words, depth + 1)
        return np.einsum("wd,wd->w", weights, self.unchanged.take(nodes))
