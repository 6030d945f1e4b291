"""Linear models under a softmax, drawn toward default weights where there is little to fit on."""

import numpy as np

from unilemma.systems.ranker.groups import softmax_within, spread, starts_of

NEWTON_STEPS = 12


def fit_choice(
    inputs: np.ndarray, owners: np.ndarray, right: np.ndarray, defaults: np.ndarray, pull: float
) -> np.ndarray:
    """Weights for `inputs` [rows, features] that choose the `right` row of each group."""
    rows = (spread(np.add, right, owners) > 0) & (spread(np.add, np.ones(len(owners)), owners) > 1)
    inputs, owners, right, weights = inputs[rows], owners[rows], right[rows], defaults
    if not len(owners):
        return defaults

    def loss(trial: np.ndarray) -> float:
        found = softmax_within(inputs @ trial, owners)
        return float(pull * np.square(trial - defaults).sum() / 2 - right @ np.log(found + 1e-12))

    for _ in range(NEWTON_STEPS):
        found = softmax_within(inputs @ weights, owners)
        weighted = inputs * found[:, None]
        means = np.add.reduceat(weighted, starts_of(owners))
        hessian = weighted.T @ inputs - means.T @ means + pull * np.eye(len(weights))
        step = np.linalg.solve(hessian, inputs.T @ (found - right) + pull * (weights - defaults))
        weights = min((weights - size * step for size in (1, 0.3, 0.05, 0)), key=loss)
    return weights


def fit_yes_or_no(
    inputs: np.ndarray, right: np.ndarray, defaults: np.ndarray, pull: float
) -> np.ndarray:
    """Logistic regression, as a choice between each row and a row of zeros."""
    both = np.stack([inputs, 0 * inputs], axis=1).reshape(-1, len(defaults))
    answers = np.stack([right, 1 - right], axis=1).ravel()
    return fit_choice(both, np.arange(len(inputs)).repeat(2), answers, defaults, pull)
