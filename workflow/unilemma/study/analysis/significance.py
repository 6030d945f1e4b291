"""The paper's test: swap two systems' results language by language, at random."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

SWAPS = 10_000
LEVEL = 0.05
_TIE = 1e-9  # sums that differ only by rounding are equal


def p_value(differences: Sequence[float]) -> float:
    """How often swapping gives a mean difference at least as large as the one observed."""
    sums = _signs(len(differences)) @ np.asarray(differences, float)
    return float(np.mean(sums >= sum(differences) - _TIE))


@functools.cache
def _signs(languages: int) -> NDArray[np.int64]:
    """(swaps, languages). Up to 13 languages have fewer than 10,000 swaps, and all are counted."""
    if 2**languages <= SWAPS:
        swapped = np.arange(2**languages)[:, None] >> np.arange(languages) & 1
    else:
        swapped = np.random.default_rng(0).integers(2, size=(SWAPS, languages))
        swapped[0] = 0  # the observed result is one of the outcomes, so p is never 0
    return 1 - 2 * swapped
