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
    """Independent sources add, with Welch and Satterthwaite's degrees of freedom."""
    from scipy.special import stdtrit  # planning imports this module, and needs no SciPy

    if not (variance := sum(source.variance for source in sources)):
        return Interval(estimate, estimate)
    freedom = variance**2 / sum(s.variance**2 / s.degrees_of_freedom for s in sources)
    reach = float(stdtrit(freedom, (1 + CONFIDENCE) / 2)) * math.sqrt(variance)
    return Interval(estimate - reach, estimate + reach)
