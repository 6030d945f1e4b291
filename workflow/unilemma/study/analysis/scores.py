"""A study's accuracies, and the right and wrong types behind them."""

import functools
import statistics
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unilemma.study.analysis.measure import Contrast, Measure
from unilemma.study.records import DataRecord, RunRecord, Score


class Mean(NamedTuple):
    value: float
    spread: float | None  # the standard deviation over seeds
    languages: tuple[str, ...]


class Outcomes(NamedTuple):
    """For each type of a split. The accuracy is the sum of `right` over the sum of `weight`."""

    right: NDArray[np.float64]
    weight: NDArray[np.float64]  # 0 outside the subset


class Scores:
    def __init__(self, runs: Iterable[RunRecord], data: Iterable[DataRecord] = ()) -> None:
        self._scored: dict[tuple[Measure, str], list[tuple[RunRecord, Score]]] = defaultdict(list)
        for run in runs:
            for score in run.scores:
                measure = Measure(run.system, run.condition, score.subset, score.split, score.level)
                self._scored[measure, run.language].append((run, score))
        self._groups = {(r.language, split): r.tokens[split] for r in data for split in r.tokens}
        self._type_numbers = functools.cache(
            lambda *key: np.array(self._groups[key].type_numbers())
        )

    def by_seed(self, measure: Measure, language: str) -> dict[int, float]:
        return {run.seed: s.accuracy for run, s in self._scored.get((measure, language), ())}

    def by_language(self, measure: Measure, languages: Iterable[str]) -> dict[str, float]:
        """The mean over seeds, for those of the languages that have a score."""
        found = {code: self.by_seed(measure, code) for code in languages}
        return {code: statistics.fmean(seeds.values()) for code, seeds in found.items() if seeds}

    def mean(self, measure: Measure, languages: Iterable[str]) -> Mean | None:
        if not (values := self.by_language(measure, languages)):
            return None
        means = self.seed_means({measure: 1}, list(values))
        spread = statistics.stdev(means) if len(means) > 1 else None
        return Mean(statistics.fmean(values.values()), spread, tuple(values))

    def seed_means(self, signs: Contrast, languages: Sequence[str]) -> list[float]:
        """The mean over languages of a sum of measures, for each seed that all of them have."""
        runs = [(sign, self.by_seed(m, code)) for m, sign in signs.items() for code in languages]
        shared = sorted(set.intersection(*(set(seeds) for _, seeds in runs)))
        return [sum(sign * seeds[seed] for sign, seeds in runs) / len(languages) for seed in shared]

    def size(self, measure: Measure, language: str) -> int:
        return min(score.n for _, score in self._scored[measure, language])

    def outcomes(self, measure: Measure, language: str) -> Outcomes | None:
        """Averaged over seeds. None unless the records agree on which tokens were scored."""
        groups = self._groups.get((language, measure.split))
        if groups is None or measure.subset not in ("all", *groups.subsets):
            return None
        types = self._type_numbers(language, measure.split)
        wrong = [run.wrong.get(measure.split) for run, _ in self._scored[measure, language]]
        if not all(bits and bits.count == len(types) for bits in wrong):
            return None
        tokens = np.bincount(types)
        weight = (tokens if measure.level == "token" else np.ones_like(tokens)).astype(float)
        if measure.subset != "all":
            weight *= groups.subsets[measure.subset].flags()
        if weight.sum() != self.size(measure, language):
            return None
        errors = np.bincount(types, np.mean([bits.flags() for bits in wrong if bits], axis=0))
        return Outcomes(weight * (1 - errors / tokens), weight)
