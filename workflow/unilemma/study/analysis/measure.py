"""The name of one accuracy, and of a difference between accuracies."""

from collections.abc import Mapping
from typing import NamedTuple

SPLITS = "dev", "test"


class Measure(NamedTuple):
    system: str
    condition: str
    subset: str = "all"
    split: str = "dev"
    level: str = "type"


# Each measure with its sign. A difference of two differences has four.
Contrast = Mapping[Measure, int]


def gain(better: Measure, worse: Measure) -> Contrast:
    return {better: 1, worse: -1}
