"""The paper's test: swap two systems' results language by language, at random."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import permutation_test

SWAPS = 10_000
LEVEL = 0.05


def p_value(better: Sequence[float], worse: Sequence[float]) -> float:
    """How often swapping gives a mean difference at least as large as the one observed.

    With up to 13 languages there are fewer than 10,000 ways to swap, and all are counted.
    """
    differences = np.subtract(better, worse)
    if len(differences) == 1:
        return 0.5 if differences[0] > 0 else 1.0
    result = permutation_test(
        (differences,),
        np.mean,
        permutation_type="samples",
        vectorized=True,
        n_resamples=SWAPS,
        alternative="greater",
        rng=0,
    )
    return float(result.pvalue)
