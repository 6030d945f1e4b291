"""Gives each of a form's candidates a probability, under a softmax.

A small network and boosted trees do about equally well, and better together.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from unilemma.systems.ranker.groups import (
    open_softmax_within,
    ranges,
    softmax_within,
    spread,
    starts_of,
)
from unilemma.systems.ranker.optimiser import (
    Adam,
    dropout_mask,
    random_weights,
    shuffled_batches,
    shuffled_epochs,
)
from unilemma.systems.ranker.storage import stored
from unilemma.systems.ranker.trees import Trees


class Recipe(NamedTuple):
    """The size of a network, and how it is trained."""

    hidden: int
    batch: int  # forms
    epochs: int
    max_steps: int
    rate: float
    input_dropout: float
    hidden_dropout: float


RECIPE = Recipe(
    hidden=128,
    batch=32,
    epochs=22,
    max_steps=1200,
    rate=0.004,
    input_dropout=0.15,
    hidden_dropout=0.3,
)
WEIGHT_DECAY = 0.1
ROUNDS, TREE_RATE = 100, 0.1
PRIOR_WEIGHT = 0.7  # the sources are too sure of themselves
SURE = 0.93  # where the network is, the trees all but never overturn it, and are not asked
MIN_FORMS = 10  # with fewer to learn from, the prior decides
_MOST_DEVIATIONS = 4


class Rows(NamedTuple):
    """The described candidates of labelled forms."""

    names: list[str]
    matrix: np.ndarray  # [candidates, names]
    owners: np.ndarray  # [candidates]
    shares: np.ndarray  # [candidates]: how many of the form's labels have this lemma

    def take(self, chosen: np.ndarray) -> "Rows":
        return Rows(self.names, self.matrix[chosen], self.owners[chosen], self.shares[chosen])


@dataclass
class ScoringNetwork:
    means: np.ndarray = stored("means")  # [features]
    scales: np.ndarray = stored("scales")  # [features]
    sparse: np.ndarray = stored("sparse")  # the features that may be missing
    first: np.ndarray = stored("first")  # [features + sparse + 1, hidden]
    second: np.ndarray = stored("second")  # [hidden]

    @classmethod
    def fit(
        cls,
        rows: Rows,
        start: np.ndarray,
        rng: np.random.Generator,
        recipe: Recipe = RECIPE,
        is_open: bool = False,
    ) -> Self:
        """It learns what to add to the scores `start` [candidates].

        With `is_open`, the shares are probabilities, and what they leave of 1 is for other lemmas.
        """
        known = np.ma.masked_invalid(rows.matrix)
        means, deviations = (
            part.filled(0).astype(np.float32) for part in (known.mean(0), known.std(0))
        )
        scales = (deviations > 1e-4) / (deviations + np.float32(1e-4))
        sparse = np.flatnonzero(np.isnan(rows.matrix).any(0) & (scales > 0))
        width = len(means) + len(sparse) + 1
        first, second = (
            random_weights((width, recipe.hidden), 0.5 * width**-0.5, rng),
            random_weights((recipe.hidden,), 0.05, rng),
        )
        network = cls(means, scales, sparse, first, second)
        inputs, starts = network._inputs(rows.matrix), starts_of(rows.owners)
        sizes, shares = np.diff(starts, append=len(inputs)), rows.shares.astype(np.float32)
        totals = np.ones_like(shares) if is_open else spread(np.add, shares, rows.owners)
        softmax, batches = open_softmax_within if is_open else softmax_within, []
        for forms in shuffled_batches(np.arange(len(starts)), recipe.batch, recipe.max_steps, rng):
            own, owners = ranges(starts[forms], sizes[forms])
            batches.append((len(forms), owners, inputs[own], start[own], shares[own], totals[own]))
        steps = min(recipe.epochs * len(batches), recipe.max_steps)
        optimiser = Adam([first, second], recipe.rate, steps)
        for number in shuffled_epochs(len(batches), steps, rng):
            # A form's candidates lose the same units, or noise would decide between them.
            count, owners, seen, scores, wanted, weights = batches[number]
            seen = seen * dropout_mask((count, width), recipe.input_dropout, rng)[owners]
            hidden = seen @ first
            kept = dropout_mask((count, recipe.hidden), recipe.hidden_dropout, rng)
            gate = (hidden > 0) * kept[owners]
            hidden *= gate
            errors = weights * softmax(scores + hidden @ second, owners) - wanted
            optimiser.step(
                (seen.T * errors) @ gate * second + WEIGHT_DECAY * first,
                errors @ hidden + WEIGHT_DECAY * second,
            )
        return network

    def _inputs(self, matrix: np.ndarray) -> np.ndarray:
        inputs, count = np.empty((len(self.first), len(matrix)), dtype=np.float32), len(self.means)
        values = (matrix.T - self.means[:, None]) * self.scales[:, None]
        missing = np.isnan(values)
        np.copyto(values, 0, where=missing)
        values.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS, out=inputs[:count])
        inputs[count:-1], inputs[-1] = missing[self.sparse], 1
        return inputs.T

    def __call__(self, matrix: np.ndarray) -> np.ndarray:
        hidden = self._inputs(matrix) @ self.first
        return np.maximum(hidden, 0, out=hidden) @ self.second


@dataclass
class Scorer:
    features: list[str] = stored("features")  # the columns that both read
    network: ScoringNetwork | None = stored("network")
    trees: Trees | None = stored("trees")

    @classmethod
    def fit(cls, rows: Rows, seed: int, with_trees: bool = False) -> Self:
        """The trees take longer to train, so cross-validation does without them."""
        sizes, totals = spread(np.add, np.stack([rows.shares >= 0, rows.shares], 1), rows.owners).T
        rows, totals = rows.take((sizes > 1) & (totals > 0)), totals[(sizes > 1) & (totals > 0)]
        if len(starts_of(rows.owners)) < MIN_FORMS:
            return cls(rows.names, None, None)
        prior = rows.matrix[:, rows.names.index("prior")]

        def objective(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            found = softmax_within(prior + scores, rows.owners)
            return totals * found - rows.shares, totals * found * (1 - found) + 1e-6

        return cls(
            rows.names,
            ScoringNetwork.fit(rows, PRIOR_WEIGHT * prior, np.random.default_rng(seed)),
            Trees.fit(rows.matrix, objective, ROUNDS, seed, learning_rate=TREE_RATE)
            if with_trees
            else None,
        )

    def __call__(self, matrix: np.ndarray, owners: np.ndarray) -> np.ndarray:
        scores = prior = matrix[:, self.features.index("prior")]
        doubtful = spread(np.add, np.ones(len(owners)), owners) > 1
        if self.network:
            scores = PRIOR_WEIGHT * prior + self.network(matrix)
            doubtful = spread(np.maximum, softmax_within(scores, owners), owners) < SURE
        if self.trees and doubtful.any():
            by_trees, scores = prior[doubtful] + self.trees(matrix.T[:, doubtful].T), scores.copy()
            scores[doubtful] = (scores[doubtful] + by_trees) / 2 if self.network else by_trees
        return softmax_within(scores, owners)
