"""Student's 95% intervals."""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

CONFIDENCE = 0.95


class Interval(NamedTuple):
    low: float
    high: float


class Noise(NamedTuple):
    """One source of an estimate's error."""

    variance: float
    degrees_of_freedom: float

    @classmethod
    def of_mean(cls, values: Sequence[float]) -> "Noise":
        return cls(statistics.variance(values) / len(values), len(values) - 1)


def interval(estimate: float, *sources: Noise) -> Interval:
    """Each source keeps its own t (Banerjee's method), so adding one never narrows the interval."""
    from scipy.special import stdtrit  # slow to import, and a report may have no interval

    tail = (1 + CONFIDENCE) / 2
    reach = math.sqrt(sum(stdtrit(s.degrees_of_freedom, tail) ** 2 * s.variance for s in sources))
    return Interval(estimate - reach, estimate + reach)
