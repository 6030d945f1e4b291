"""Fits the weights of features, so that the right path through each lattice is the likeliest."""

import itertools
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

MAX_ITERATIONS = 60
MIN_WEIGHT = 0.05  # smaller ones are most of the weights, and change next to no decision
_IMPOSSIBLE = -1e4


class Lattices:
    """A conditional random field over lattices of any shape."""

    def __init__(self) -> None:
        self._columns: dict[str, int] = defaultdict(itertools.count().__next__)
        self._features, self._ends = array("i"), array("i", [0])
        self._edges: list[tuple[int, int, int, bool, float]] = []
        self._sizes: list[int] = []  # each lattice's number of states

    def __len__(self) -> int:
        return len(self._edges)

    def add(self, edges: Iterable[tuple[int, int, Collection[str], bool, float]]) -> None:
        """Edges as source, target, features, whether on the right path, and a fixed score.

        Paths lead from state 0 to the highest, and each edge to a higher state.
        """
        highest = 0
        for source, target, features, right, prior in edges:
            self._features.extend(map(self._columns.__getitem__, features))
            self._ends.append(len(self._features))
            self._edges.append((len(self._sizes), source, target, right, prior))
            highest = max(highest, target)
        self._sizes.append(highest + 1)

    def add_choice(self, features: Collection[str], answer: bool, prior: float = 0) -> None:
        """A question of yes or no. The weights, like `prior`, are log odds for yes."""
        self.add([(0, 1, features, answer, prior), (0, 1, (), not answer, 0)])

    def fit(self, penalty: float) -> dict[str, float]:
        """`penalty` multiplies half the sum of the squared weights."""
        if not self._edges:
            return {}
        shape = len(self._edges), len(self._columns)
        features = csr_array((np.ones(len(self._features)), self._features, self._ends), shape)
        lattice, source, target, right, prior = map(np.array, zip(*self._edges))
        bounds = np.cumsum([0, *self._sizes])
        first, last = bounds[:-1], bounds[1:] - 1  # [lattices], among all states
        sources, targets = source + first[lattice], target + first[lattice]  # [edges]
        forward, backward = _Sweep(sources, targets, target), _Sweep(targets, sources, -source)

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            scores = features @ weights + prior
            before, after = forward(scores, first, bounds[-1]), backward(scores, last, bounds[-1])
            shares = np.exp(before[sources] + scores + after[targets] - before[last][lattice])
            value = before[last].sum() - scores[right].sum() + penalty * (weights @ weights) / 2
            return value, (shares - right) @ features + penalty * weights

        options = {"maxiter": MAX_ITERATIONS, "maxcor": 5, "ftol": 1e-4}
        found = minimize(loss, np.zeros(shape[1]), jac=True, method="L-BFGS-B", options=options).x
        rounded = zip(self._columns, found.round(2).tolist())
        return {name: weight for name, weight in rounded if abs(weight) >= MIN_WEIGHT}


class _Sweep:
    """Sums the paths to every state, taking a step in all lattices at once."""

    def __init__(self, origins: np.ndarray, goals: np.ndarray, steps: np.ndarray) -> None:
        order = np.lexsort((goals, steps))
        self.steps = []
        for edges in np.split(order, np.flatnonzero(np.diff(steps[order])) + 1):
            reached, starts, groups = np.unique(
                goals[edges], return_index=True, return_inverse=True
            )
            self.steps.append((edges, origins[edges], reached, starts, groups))

    def __call__(self, scores: np.ndarray, initial: np.ndarray, states: int) -> np.ndarray:
        """[states]: the log of the sum over the paths from an initial state."""
        totals = np.full(states, _IMPOSSIBLE)
        totals[initial] = 0
        for edges, origins, reached, starts, groups in self.steps:
            paths = totals[origins] + scores[edges]
            best = np.maximum.reduceat(paths, starts)
            totals[reached] = best + np.log(np.bincount(groups, np.exp(paths - best[groups])))
        return totals
