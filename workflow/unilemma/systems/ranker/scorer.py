"""Chooses among a form's candidates with boosted trees under a softmax."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import lightgbm
import numpy as np

ROUNDS = 160
MIN_ROWS = 50
PARAMETERS = {
    "learning_rate": 0.07,
    "num_leaves": 20,
    "min_data_in_leaf": 10,
    "min_sum_hessian_in_leaf": 0.05,
    "lambda_l2": 1,
    "feature_fraction": 0.3,
    "extra_trees": True,
    "max_bin": 63,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}


def starts_of(owners: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.diff(owners, prepend=-1))


def spread(reduce: np.ufunc, values: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """Give each row its group's sum or maximum."""
    starts = starts_of(owners)
    return reduce.reduceat(values, starts).repeat(np.diff(starts, append=len(owners)), axis=0)


def softmax_within(scores: np.ndarray, owners: np.ndarray) -> np.ndarray:
    powers = np.exp(scores - spread(np.maximum, scores, owners))
    return powers / spread(np.add, powers, owners)


def matrix_of(features: Mapping[str, np.ndarray]) -> np.ndarray:
    return np.array([features[name] for name in sorted(features)], dtype=np.float32).T


@dataclass
class Trees:
    text: str  # LightGBM's own plain-text format; empty if there was too little to learn from

    @classmethod
    def fit(cls, data: lightgbm.Dataset, rounds: int, seed: int, **parameters: Any) -> Self:
        if len(np.asarray(data.label)) < MIN_ROWS:
            return cls("")
        return cls(
            lightgbm.train(
                {**PARAMETERS, **parameters, "seed": seed}, data, rounds
            ).model_to_string()
        )

    @cached_property
    def _booster(self) -> lightgbm.Booster:
        return lightgbm.Booster(model_str=self.text)

    def __call__(self, matrix: np.ndarray) -> np.ndarray:
        if not (self.text and len(matrix)):
            return np.zeros(len(matrix))
        return np.asarray(self._booster.predict(matrix, num_threads=1))


@dataclass
class Scorer:
    trees: Trees

    @classmethod
    def fit(
        cls, features: Mapping[str, np.ndarray], owners: np.ndarray, shares: np.ndarray, seed: int
    ) -> Self:
        """`shares` is how much of its form's weight each candidate should get."""
        totals = spread(np.add, shares, owners)

        def objective(scores: np.ndarray, _: Any) -> tuple[np.ndarray, np.ndarray]:
            found = softmax_within(scores, owners)
            return totals * found - shares, totals * found * (1 - found) + 1e-6

        data = lightgbm.Dataset(_inputs(features, owners), shares, init_score=features["prior"])
        return cls(Trees.fit(data, ROUNDS, seed, objective=objective))

    def __call__(self, features: Mapping[str, np.ndarray], owners: np.ndarray) -> np.ndarray:
        scores = features["prior"].astype(np.float64)
        contested = spread(np.add, np.ones(len(owners)), owners) > 1
        scores[contested] += self.trees(_inputs(features, owners)[contested])
        return softmax_within(scores, owners)


def _inputs(features: Mapping[str, np.ndarray], owners: np.ndarray) -> np.ndarray:
    """Trees see one candidate at a time, so they are also told how far it trails the best."""
    compared = matrix_of(
        {
            k: v
            for k, v in features.items()
            if k.endswith(("odds", "support", "lemma count", "prior", "head", "context"))
        }
    )
    return np.hstack([matrix_of(features), compared - spread(np.maximum, compared, owners)])
