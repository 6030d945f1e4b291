"""Turns the probability of a token's best lemma into how often such a lemma is right.

They differ most where the right lemma was never proposed.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from unilemma.systems.ranker.context.contest import Contest
from unilemma.systems.ranker.context.priors import prior_of
from unilemma.systems.ranker.groups import sigmoid
from unilemma.systems.ranker.logistic import fit_yes_or_no
from unilemma.systems.ranker.storage import stored

MIN_CALIBRATION_FORMS = 20  # labelled ones; with fewer, a ranker gives no confidence
PULL = 10  # toward the defaults, as a thousand labels come from a few documents
MOST_CERTAIN = 0.998  # shortlists leave out what is less likely than the rest of this
# About the weights that dev sets give. A list of types has no labelled form to try them on.
DEFAULTS: Mapping[str, float] = {
    "unlabelled": -0.1,
    "unlabelled log-odds": 0.65,
    "unlabelled prior": 0.25,
    "unlabelled, without letters": 0,
    "labelled": 0.6,
    "labelled log-odds": 0.6,
    "labelled count": 0.5,
}


def _inputs(contest: Contest, probabilities: np.ndarray, best: np.ndarray) -> dict[str, np.ndarray]:
    """[tokens] each"""
    found, labels = probabilities[best].clip(max=MOST_CERTAIN), prior_of(contest)[1][best]
    log_odds, labelled = np.log(found / (1 - found)), labels > 0
    prior = contest.field("prior")[best].astype(np.float32)
    return {
        "unlabelled": ~labelled,
        "unlabelled log-odds": ~labelled * log_odds,
        "unlabelled prior": ~labelled * prior,
        "unlabelled, without letters": ~labelled & (prior == 0),
        "labelled": labelled,
        "labelled log-odds": labelled * log_odds,
        "labelled count": np.log1p(labels),
    }


@dataclass
class Calibration:
    weights: dict[str, float] = stored("weights")  # none if the probabilities are only scaled
    recall: float = stored("recall")  # that scale, for unlabelled forms

    @classmethod
    def learn(
        cls, contest: Contest, probabilities: np.ndarray, best: np.ndarray, right: np.ndarray
    ) -> Self:
        """`best` is each token's chosen row, and `right` is [rows]."""
        inputs = _inputs(contest, probabilities, best)
        matrix, defaults = np.array([inputs[k] for k in DEFAULTS]).T, np.array([*DEFAULTS.values()])
        weights = fit_yes_or_no(matrix, right[best], defaults, PULL)
        return cls(dict(zip(DEFAULTS, weights.round(4).tolist())), 1.0)

    def __call__(self, contest: Contest, probabilities: np.ndarray, best: np.ndarray) -> np.ndarray:
        """[rows]. The other lemmas change along with the best, and never sum to more than 1."""
        inputs, found = _inputs(contest, probabilities, best), probabilities[best]
        if self.weights:
            confidence = sigmoid(
                np.dot([*self.weights.values()], [inputs[name] for name in self.weights])
            )
        else:
            confidence = found * np.where(inputs["labelled"], 1, self.recall)
        scales = np.minimum(confidence / found, (1 - confidence) / (1 - found + 1e-9))
        calibrated = probabilities * scales[contest.owners]
        calibrated[best] = confidence
        return calibrated
