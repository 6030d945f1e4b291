"""For each table form, the sentences that come first in the shuffle, as far as they can matter."""

import bisect
import heapq
from collections.abc import Collection
from typing import NamedTuple

from unilemma.sampling.conditions import Augmentation
from unilemma.sampling.keys import word_key


class Occurrence(NamedTuple):
    key: float  # the sentence's
    order: int  # the form's place in the whole sentence, which breaks ties
    sentence: tuple[str, ...]
    position: int


class Pool:
    """Cut-offs only ever fall, so what a pool of part of the text rejects, the whole would too."""

    def __init__(self, requests: Collection[Augmentation], seed: int) -> None:
        self.seed = seed
        self.sizes: dict[int, int] = {}  # contexts -> the most types asked for with that many
        for types, contexts in sorted(requests):
            self.sizes[contexts] = types
        self.cutoffs = dict.fromkeys(self.sizes, 1.0)
        self.found: dict[str, list[Occurrence]] = {}
        self._limits: dict[str, float] = {}
        self._changes = 0

    def limit(self, form: str) -> float:
        """A sentence can matter to the form only if its key is at most this."""
        limit = self._limits.get(form)
        if limit is None:
            limit = self._limits[form] = self._limit(form)
        return limit

    def _limit(self, form: str) -> float:
        found = self.found.get(form, ())
        limit = -1.0
        for contexts, cutoff in self.cutoffs.items():
            worst = found[contexts - 1].key if len(found) >= contexts else 1.0
            if contexts == 1:
                limit = max(limit, min(worst, cutoff))
            elif word_key(self.seed, form) <= cutoff:
                limit = max(limit, worst)
        return limit

    def offer(self, form: str, occurrence: Occurrence) -> bool:
        if occurrence.key > self.limit(form):
            return False
        found = self.found.setdefault(form, [])
        if any(known.key == occurrence.key for known in found):
            return False
        bisect.insort(found, occurrence)
        del found[max(self.sizes) :], self._limits[form]
        self._changes += 1
        if self._changes > 100 + len(self.found) // 4:  # often enough, at a constant cost per offer
            self._tighten()
        return True

    def chosen(self, request: Augmentation) -> list[tuple[str, Occurrence]]:
        return [
            (form, occurrence)
            for *_, form in self._ranking(request)
            for occurrence in self.found[form][: request.contexts]
        ]

    def _ranking(self, request: Augmentation) -> list[tuple[float, int, str]]:
        """With one context, forms in the order met; with several, in a random order."""
        if request.contexts == 1:
            ranked = ((first.key, first.order, form) for form, (first, *_) in self.found.items())
        else:
            complete = (
                form for form, found in self.found.items() if len(found) >= request.contexts
            )
            ranked = ((word_key(self.seed, form), 0, form) for form in complete)
        return heapq.nsmallest(request.types, ranked)

    def _tighten(self) -> None:
        for contexts, types in self.sizes.items():
            ranking = self._ranking(Augmentation(types, contexts))
            if len(ranking) == types:
                self.cutoffs[contexts] = ranking[-1][0]
        self._limits.clear()
        self._changes = 0
        self.found = {f: found for f, found in self.found.items() if found[0].key <= self.limit(f)}
