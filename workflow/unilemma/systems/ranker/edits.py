"""Affix rules: perhaps a new beginning, then a cut and a new ending."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from os.path import commonprefix
from typing import NamedTuple, Self

import numpy as np

from unilemma.systems.ranker.storage import stored

MAX_PREFIX_CHANGES = 100
UNCHANGED = 0  # the rule that cuts nothing and adds nothing
LONGEST_CUT = 255
_MIN_STEM = 3  # shorter matches are mostly chance; the transducer deals with short roots
_MAX_OLD_PREFIX, _MAX_NEW_PREFIX = 7, 3
_SINGLETON_DISCOUNT = 0.9  # an ending seen once says little about other words
Pair = tuple[str, str]


def rules_of(affixes: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    """A rule is one number: which affix it adds, and how many letters it cuts first."""
    return (affixes << 8) + cuts


def cuts_of(rules: np.ndarray) -> np.ndarray:
    return rules & LONGEST_CUT


def affixes_of(rules: np.ndarray) -> np.ndarray:
    return rules >> 8


class Analyses(NamedTuple):
    bases: list[str]  # the forms after their change of prefix
    prefix_rules: np.ndarray  # [pairs]
    rules: np.ndarray  # [pairs]: from the base
    direct_rules: np.ndarray  # [pairs]: from the form itself


@dataclass
class Edits:
    prefixes: list[list[str]] = stored("prefixes")  # old and new; the first changes nothing
    endings: list[str] = stored("endings")  # the most common first, after the empty one

    @classmethod
    def learn(cls, *sources: Sequence[Pair]) -> Self:
        stems: dict[Pair, set[str]] = {}
        for pairs in sources:
            for form, lemma in pairs:
                if change := _prefix_change(form, lemma):
                    stems.setdefault(change, set()).add(lemma[len(change[1]) :][:_MIN_STEM])
        # One stem shows an irregular word, and two a pattern.
        common = Counter({change: len(found) for change, found in stems.items() if len(found) > 1})
        prefixes = [["", ""], *(list(c) for c, _ in common.most_common(MAX_PREFIX_CHANGES))]
        edits = cls(prefixes, [""])
        weights: dict[str, float] = {}
        for pairs in sources:
            for number, count in Counter(affixes_of(edits.analyse(pairs).rules).tolist()).items():
                ending = edits.endings[number]
                weights[ending] = weights.get(ending, 0) + (count - _SINGLETON_DISCOUNT) / len(
                    pairs
                )
        return cls(prefixes, ["", *sorted(edits.endings[1:], key=lambda e: -weights.get(e, 0))])

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {ending: number for number, ending in enumerate(self.endings)}

    @cached_property
    def _prefix_numbers(self) -> dict[Pair | None, int]:
        return {(old, new): number for number, (old, new) in enumerate(self.prefixes)}

    def analyse(self, pairs: Iterable[Pair]) -> Analyses:
        """For training: endings that are new are added."""
        bases: list[str] = []
        numbers: list[int] = []
        for form, lemma in pairs:
            rule = direct = self._rule(form, lemma)
            prefix = self._prefix_numbers.get(_prefix_change(form, lemma), 0)
            old, new = self.prefixes[prefix]
            if prefix:
                form = new + form[len(old) :]
                rule = self._rule(form, lemma)
            bases.append(form)
            numbers += prefix, len(old), *rule, *direct
        affixes, cuts = np.array(numbers, dtype=np.int64).reshape(-1, 3, 2).T
        return Analyses(bases, *rules_of(affixes, cuts.clip(max=LONGEST_CUT)))

    def _rule(self, form: str, lemma: str) -> tuple[int, int]:
        kept = shared_beginning(form, lemma)
        ending = lemma[kept:]
        if ending not in self._numbers:
            self._numbers[ending] = len(self.endings)
            self.endings.append(ending)
        return self._numbers[ending], len(form) - kept

    def known_rules(self, pairs: Iterable[Pair]) -> np.ndarray:
        """Direct rules, in which an ending that training did not see has a number of its own."""
        numbers: list[int] = []
        unknown = len(self.endings)
        for form, lemma in pairs:
            kept = shared_beginning(form, lemma)
            numbers += self._numbers.get(lemma[kept:], unknown), min(len(form) - kept, LONGEST_CUT)
        return rules_of(*np.array(numbers, dtype=np.int64).reshape(-1, 2).T)

    def apply(self, forms: Sequence[str], rows: np.ndarray, rules: np.ndarray) -> list[str]:
        endings = self.endings
        parts = zip(rows.tolist(), (-cuts_of(rules)).tolist(), affixes_of(rules).tolist())
        return [forms[row][: cut or None] + endings[ending] for row, cut, ending in parts]

    def apply_prefixes(
        self, forms: Sequence[str], rows: np.ndarray, rules: np.ndarray
    ) -> list[str]:
        parts = zip(rows.tolist(), cuts_of(rules).tolist(), affixes_of(rules).tolist())
        return [self.prefixes[prefix][1] + forms[row][cut:] for row, cut, prefix in parts]


def shared_beginning(form: str, lemma: str) -> int:
    kept = min(len(form), len(lemma)) if form[:1] == lemma[:1] else 0
    while not form.startswith(lemma[:kept]):
        kept -= 1
    return kept


def _prefix_change(form: str, lemma: str) -> Pair | None:
    """The old and new beginning that leave the longest shared stem."""
    if form[:2] == lemma[:2]:
        return None
    best, longest = None, _MIN_STEM - 1
    for new in range(min(_MAX_NEW_PREFIX, len(lemma) - _MIN_STEM) + 1):
        old = form.find(lemma[new : new + _MIN_STEM], 0, _MAX_OLD_PREFIX + _MIN_STEM)
        if old >= 0 and (shared := len(commonprefix([form[old:], lemma[new:]]))) > longest:
            best, longest = (form[:old], lemma[:new]), shared
    return best
