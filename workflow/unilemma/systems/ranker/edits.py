"""How a form becomes its lemma: perhaps a new beginning, then a cut and a new ending."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from os.path import commonprefix
from typing import NamedTuple, Self

import numpy as np

CUTS = 256  # a rule is the number `ending * CUTS + cut`, so rule 0 changes nothing
MAX_PREFIX_CHANGES = 100
_MIN_STEM = 3
_MAX_OLD_PREFIX, _MAX_NEW_PREFIX = 7, 3
Pair = tuple[str, str]


class Analyses(NamedTuple):
    bases: list[str]  # the forms after their change of prefix
    prefix_rules: np.ndarray
    rules: np.ndarray  # from the base
    direct_rules: np.ndarray  # from the form itself


@dataclass
class Edits:
    prefixes: list[list[str]]  # old and new; the first changes nothing
    endings: list[str]  # the most common first, after the empty one

    @classmethod
    def learn(cls, *sources: Sequence[Pair]) -> Self:
        stems: dict[Pair, set[str]] = {}
        for pairs in sources:
            for form, lemma in pairs:
                if form[:2] != lemma[:2] and (change := _prefix_change(form, lemma)):
                    stems.setdefault(change, set()).add(lemma[len(change[1]) :][:_MIN_STEM])
        # One stem shows an irregular word, and two a pattern.
        common = Counter({change: len(found) for change, found in stems.items() if len(found) > 1})
        prefixes = [
            ["", ""],
            *(list(change) for change, _ in common.most_common(MAX_PREFIX_CHANGES)),
        ]
        edits = cls(prefixes, [""])
        weights: dict[str, float] = {}
        for pairs in sources:
            endings = edits.analyse(pairs).rules // CUTS
            for number, count in Counter(endings.tolist()).items():
                ending = edits.endings[number]
                weights[ending] = weights.get(ending, 0) + (count - 0.9) / len(pairs)
        return cls(prefixes, ["", *sorted(edits.endings[1:], key=lambda e: -weights.get(e, 0))])

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {ending: number for number, ending in enumerate(self.endings)}

    @cached_property
    def _prefix_numbers(self) -> dict[Pair, int]:
        return {(old, new): number for number, (old, new) in enumerate(self.prefixes)}

    def analyse(self, pairs: Iterable[Pair]) -> Analyses:
        """Endings that are new are added."""
        bases, numbers = [], []
        for form, lemma in pairs:
            rule = direct = self._rule(form, lemma)
            prefix_rule = 0
            change = _prefix_change(form, lemma) if form[:2] != lemma[:2] else None
            if change and change in self._prefix_numbers:
                prefix_rule = self._prefix_numbers[change] * CUTS + len(change[0])
                form = change[1] + form[len(change[0]) :]
                rule = self._rule(form, lemma)
            bases.append(form)
            numbers.append((prefix_rule, rule, direct))
        return Analyses(bases, *np.array(numbers, dtype=np.int64).reshape(-1, 3).T)

    def _rule(self, form: str, lemma: str) -> int:
        kept = min(len(form), len(lemma))
        while not form.startswith(lemma[:kept]):
            kept -= 1
        ending = lemma[kept:]
        if ending not in self._numbers:
            self._numbers[ending] = len(self.endings)
            self.endings.append(ending)
        return self._numbers[ending] * CUTS + len(form) - kept

    def apply(self, forms: Sequence[str], rows: np.ndarray, rules: np.ndarray) -> list[str]:
        endings = self.endings
        parts = zip(rows.tolist(), (-(rules % CUTS)).tolist(), (rules // CUTS).tolist())
        return [forms[row][: cut or None] + endings[ending] for row, cut, ending in parts]

    def apply_prefix(self, form: str, rule: int) -> str:
        return self.prefixes[rule // CUTS][1] + form[rule % CUTS :]


def _prefix_change(form: str, lemma: str) -> Pair | None:
    """The old and new beginning that leave the longest shared stem."""
    best, longest = None, _MIN_STEM - 1
    for new in range(min(_MAX_NEW_PREFIX, len(lemma) - _MIN_STEM) + 1):
        old = form.find(lemma[new : new + _MIN_STEM], 0, _MAX_OLD_PREFIX + _MIN_STEM)
        if old >= 0 and (shared := len(commonprefix([form[old:], lemma[new:]]))) > longest:
            best, longest = (form[:old], lemma[:new]), shared
    return best
