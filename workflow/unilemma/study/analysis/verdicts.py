"""The rules that judge a difference by its size."""

from collections.abc import Iterable
from enum import StrEnum

from unilemma.study.analysis.intervals import Interval

# In points. The paper calls a difference of 1.1 equivalent, and reports one of 1.6 as a gain.
MARGIN = 1.5
# A gain is negligible only if it is also under this share of the paper's, which may be small.
NEGLIGIBLE_SHARE = 0.25


class Verdict(StrEnum):
    NOT_REPRODUCED = "not reproduced"
    SMALLER = "same direction, smaller"
    REPRODUCED = "reproduced"
    UNDETERMINED = "undetermined"
    NOT_RUN = "not run yet"

    @property
    def holds(self) -> bool:
        return self in (Verdict.REPRODUCED, Verdict.SMALLER)


def judge_gain(value: float, interval: Interval, paper: float) -> Verdict:
    falls_short = interval.high < paper
    if falls_short and value < min(MARGIN, NEGLIGIBLE_SHARE * paper):
        return Verdict.NOT_REPRODUCED
    if interval.low > 0:
        return Verdict.SMALLER if falls_short else Verdict.REPRODUCED
    return Verdict.UNDETERMINED


def judge_bounds(interval: Interval, low: float, high: float) -> Verdict:
    """For a claim that the difference lies between two bounds."""
    if low < interval.low and interval.high < high:
        return Verdict.REPRODUCED
    if interval.high < low or high < interval.low:
        return Verdict.NOT_REPRODUCED
    return Verdict.UNDETERMINED


def on_both_splits(verdicts: Iterable[Verdict]) -> Verdict:
    """Dev and test must agree, because validation has seen part of dev."""
    found = set(verdicts) or {Verdict.NOT_RUN}
    if len(found) == 1:
        return found.pop()
    return Verdict.SMALLER if all(verdict.holds for verdict in found) else Verdict.UNDETERMINED


def of_all_parts(verdicts: Iterable[Verdict]) -> Verdict:
    """A claim about several systems or languages is as good as its weakest part."""
    found = set(verdicts)
    if len(found) == 1:
        return found.pop()
    if Verdict.NOT_REPRODUCED in found:
        return Verdict.NOT_REPRODUCED
    return Verdict.SMALLER if all(verdict.holds for verdict in found) else Verdict.UNDETERMINED
