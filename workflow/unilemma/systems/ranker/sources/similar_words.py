"""Candidates by likeness: the lemmas of the labelled words that are spelled most like the form.

Shared runs of letters find a few such words quickly, and the learned edit distance compares them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Self

import numpy as np

from unilemma.systems.ranker.edit_distance import code_points
from unilemma.systems.ranker.groups import best_within, starts_of
from unilemma.systems.ranker.hashing import Index, Lists, Words, paired
from unilemma.systems.ranker.knowledge import Knowledge
from unilemma.systems.ranker.letters import decomposed, without_points
from unilemma.systems.ranker.sources.base import OptionalSource, Proposals, SourceData
from unilemma.systems.ranker.storage import halved, stored

NEIGHBOURS = 6  # compared by edit distance
MIN_COSINE = 0.12
COMMON_GRAM, COMMON_SHARE = 150, 0.04  # a gram in more words than both tells little and costs much
COST_WEIGHT = 0.3  # turns edit costs into a rough probability
UNRELATED_COST = 12
_CELLS_AT_ONCE = 100_000  # of forms by words, which stay in the processor's cache


@dataclass
class SimilarWords(OptionalSource):
    words: list[str] = stored("words")  # labelled forms, and lemmas
    lemmas: list[str] = stored("lemmas")  # of each
    grams: Index = stored("grams")
    rarity: np.ndarray = stored("rarity", half=True)  # [grams + 1]: inverse document frequency
    holders: Lists = stored("holders")  # the words that have each gram
    weights: np.ndarray = stored("weights", half=True)  # of the gram in each of those words

    @classmethod
    def learn(cls, data: SourceData, subsets: Sequence[np.ndarray]) -> list[Self]:
        return [cls._of(list(compress(data.labels, subset))) for subset in subsets]

    @classmethod
    def _of(cls, pairs: Sequence[tuple[str, str]]) -> Self:
        entries = list(dict.fromkeys([*pairs, *((lemma, lemma) for _, lemma in pairs)]))
        words, lemmas = ([entry[side] for entry in entries] for side in (0, 1))
        rows, keys = _grams(words)
        grams, numbers = Index.of(keys)
        counts = np.bincount(numbers, minlength=len(grams) + 1)
        rarity = halved(np.log((len(words) + 2) / (counts + 1)))
        weights = _unit(rarity[numbers], rows)
        order = numbers.argsort(kind="stable")
        order = order[counts[numbers[order]] <= max(COMMON_GRAM, COMMON_SHARE * len(words))]
        holders = Lists.of(numbers[order], rows[order], len(grams))
        return cls(words, lemmas, grams, rarity, holders, halved(weights[order]))

    @cached_property
    def _spelled(self) -> tuple[np.ndarray, Words]:
        return code_points(list(map(decomposed, self.words))), Words(self.lemmas)

    def _nearest(self, forms: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Whose each neighbour is, its number, and the cosine of their grams."""
        rows, keys = _grams(forms)
        grams, parts = self.grams.find(keys), []
        values, step = _unit(self.rarity[grams], rows), 1 + _CELLS_AT_ONCE // (len(self.words) + 1)
        for first in range(0, len(forms), step):
            own = slice(*rows.searchsorted([first, first + step]))
            places, entries = self.holders.places(grams[own])
            cells = ((rows[own] - first) * len(self.words))[entries] + self.holders.items[places]
            cosines = np.bincount(cells, values[own][entries] * self.weights[places])
            near = (cosines > MIN_COSINE).nonzero()[0]
            parts.append((near + first * len(self.words), cosines[near]))
        cells, cosines = map(np.concatenate, zip(*parts))
        owners, words = np.divmod(cells, len(self.words) or 1)
        best = best_within(owners, cosines, NEIGHBOURS)
        return owners[best], words[best], cosines[best]

    def propose(self, forms: Words, knowledge: Knowledge) -> Proposals:
        assert knowledge.distance
        owners, words, cosine = self._nearest(forms.strings)
        codes, lemmas = self._spelled
        costs = knowledge.distance(
            code_points(list(map(decomposed, forms.strings)))[owners], codes[words]
        )
        keys = paired(owners, lemmas.hashes[words])
        order = np.lexsort((costs, keys))
        groups = starts_of(keys[order])
        first = order[groups]
        details = {
            "cosine": np.maximum.reduceat(cosine[order], groups),
            "cost": -costs[first],
            "cost per letter": -costs[first] / forms.lengths[owners[first]],
            "votes": np.add.reduceat(cosine[order], groups),
        }
        odds = np.exp(-COST_WEIGHT * costs[first])
        totals = np.bincount(owners[first], odds, len(forms)) + np.exp(
            -COST_WEIGHT * UNRELATED_COST
        )
        return Proposals(
            owners[first], lemmas.take(words[first]), odds / totals[owners[first]], details
        )


def _grams(words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Whose each gram is, and its hash: runs of up to three letters, and two one apart."""
    codes = np.pad(code_points([f" {without_points(word)} " for word in words]), ((0, 0), (0, 2)))
    first, second, third = codes[:, :-2], codes[:, 1:-1], codes[:, 2:]
    two = paired(first, second)
    keys = np.stack([first.astype(np.uint64), two, paired(first, third), paired(two, third)], 1)
    present = np.stack([first, second, third, third], 1) > 0
    return present.nonzero()[0], keys[present]


def _unit(values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return (values / np.sqrt(np.bincount(rows, values * values))[rows]).astype(np.float32)
