"""A study's accuracies, looked up and compared across languages."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from unilemma.study.analysis.significance import p_value

COLUMNS = "language", "system", "condition", "seed", "split", "level", "subset", "accuracy", "n"


class Measure(NamedTuple):
    system: str
    condition: str
    subset: str = "all"
    split: str = "dev"
    level: str = "type"


class Mean(NamedTuple):
    value: float
    spread: float | None  # the standard deviation over seeds
    languages: tuple[str, ...]


class Difference(NamedTuple):
    value: float
    p: float
    p_reversed: float
    languages: tuple[str, ...]


class Scores:
    def __init__(self, runs: Iterable[Mapping[str, Any]]) -> None:
        self.rows = [
            {column: {**run, **score}[column] for column in COLUMNS}
            for run in runs
            for score in run["scores"]
        ]
        self._seeds: dict[tuple[Measure, str], dict[int, float]] = defaultdict(dict)
        for row in self.rows:
            measure = Measure(*(row[field] for field in Measure._fields))
            self._seeds[measure, row["language"]][row["seed"]] = row["accuracy"]

    def by_language(self, measure: Measure, languages: Sequence[str]) -> dict[str, float]:
        """The mean over seeds, for those of the languages that have a score."""
        found = {code: self._seeds.get((measure, code)) for code in languages}
        return {code: statistics.fmean(seeds.values()) for code, seeds in found.items() if seeds}

    def mean(self, measure: Measure, languages: Sequence[str]) -> Mean | None:
        if not (values := self.by_language(measure, languages)):
            return None
        runs = [self._seeds[measure, code] for code in values]
        shared = set.intersection(*map(set, runs))
        means = [statistics.fmean(seeds[seed] for seeds in runs) for seed in shared]
        spread = statistics.stdev(means) if len(means) > 1 else None
        return Mean(statistics.fmean(values.values()), spread, tuple(values))

    def difference(
        self, better: Measure, worse: Measure, languages: Sequence[str]
    ) -> Difference | None:
        """Over the languages that have both."""
        firsts = self.by_language(better, languages)
        if not (seconds := self.by_language(worse, list(firsts))):
            return None
        a, b = [firsts[code] for code in seconds], list(seconds.values())
        gap = statistics.fmean(a) - statistics.fmean(b)
        return Difference(gap, p_value(a, b), p_value(b, a), tuple(seconds))
