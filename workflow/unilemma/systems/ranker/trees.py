"""Boosted trees: trained by LightGBM, stored as arrays, and evaluated with numpy.

Evaluation follows QuickScorer (Lucchese et al. 2015). Each test that fails rules out the leaves
on its left, and a tree's answer is its first leaf that is left.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from unilemma.systems.ranker.groups import ranks_within
from unilemma.systems.ranker.storage import stored

MIN_ROWS = 50
Objective = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]  # scores -> gradients, hessians
PARAMETERS = {
    "num_leaves": 16,
    "min_data_in_leaf": 10,
    "min_sum_hessian_in_leaf": 0.05,
    "lambda_l2": 1,
    "feature_fraction": 0.3,
    "extra_trees": True,  # random thresholds overfit a thousand labels less
    "max_bin": 63,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}
_VALUES_AT_ONCE = 200_000  # of rows by tests, which stay in the processor's cache
_FEWEST_ROWS = 128  # with fewer, numpy's inner loops are too short


@dataclass
class Trees:
    leaves: np.ndarray = stored("leaves")  # [trees, leaves]: their values, from left to right
    # The tests, each [tests]
    trees: np.ndarray = stored("trees")
    columns: np.ndarray = stored("columns")
    thresholds: np.ndarray = stored("thresholds")  # a larger value fails
    missing_fails: np.ndarray = stored("missing_fails")
    left_leaves: np.ndarray = stored("left_leaves")  # as bits

    @classmethod
    def fit(
        cls,
        matrix: np.ndarray,
        objective: Objective,
        rounds: int,
        seed: int,
        **parameters: float,
    ) -> Self:
        import lightgbm

        if len(matrix) < MIN_ROWS or not (np.fmax.reduce(matrix) > np.fmin.reduce(matrix)).any():
            return cls.from_lightgbm("")
        settings: dict[str, object] = {
            **PARAMETERS,
            **parameters,
            "seed": seed,
            "feature_pre_filter": False,
        }
        settings["objective"] = lambda scores, _: objective(scores)
        data = lightgbm.Dataset(matrix, np.zeros(len(matrix)))
        return cls.from_lightgbm(lightgbm.train(settings, data, rounds).model_to_string())

    @classmethod
    def from_lightgbm(cls, text: str) -> Self:
        """From LightGBM's own text format."""
        blocks = [
            block.partition("\n\n")[0].splitlines()[1:] for block in text.split("\nTree=")[1:]
        ]
        trees = [dict(line.split("=") for line in lines) for lines in blocks]
        leaves = np.zeros((len(trees), max((int(t["num_leaves"]) for t in trees), default=1)))
        tests: list[tuple[int, int, float, bool, int]] = []
        for number, tree in enumerate(trees):
            values, found = _walk({key: value.split() for key, value in tree.items()})
            leaves[number, : len(values)] = values
            tests += [(number, *test) for test in found]
        table = np.array(tests, dtype=np.float64).reshape(-1, 5).T
        thresholds = table[2].clip(-1e30, 1e30).astype(np.float32)
        # Rounded down, a threshold passes the same 32-bit values as before.
        thresholds = np.where(thresholds > table[2], np.nextafter(thresholds, -np.inf), thresholds)
        numbers, columns, masks = table[[0, 1, 4]].astype(np.uint32)
        return cls(leaves.astype(np.float32), numbers, columns, thresholds, table[3] > 0, masks)

    def plus(self, constant: float) -> Self:
        leaves = self.leaves.copy() if len(self.leaves) else np.zeros((1, 1), dtype=np.float32)
        leaves[0] += constant
        return replace(self, leaves=leaves)

    def first(self, count: int) -> Self:
        """The trees of the first rounds."""
        kept = self.trees < count
        tests = self.trees, self.columns, self.thresholds, self.missing_fails, self.left_leaves
        return type(self)(self.leaves[:count], *(part[kept] for part in tests))

    @cached_property
    def _tables(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """[a tree's tests, trees] each: which input a test reads, its threshold, and the leaves
        that it rules out. A column is two inputs: with missing values lowest, and highest."""
        places = ranks_within(self.trees), self.trees
        shape = self.leaves.shape[1] - 1, len(self.leaves)
        bits = np.uint16 if self.leaves.shape[1] <= 16 else np.uint32
        inputs, thresholds, ruled_out = (np.zeros(shape, t) for t in (np.int64, np.float32, bits))
        inputs[places] = 2 * self.columns + self.missing_fails
        thresholds[places], ruled_out[places] = self.thresholds, self.left_leaves
        return inputs, thresholds[..., None], ruled_out[..., None]

    def __call__(self, matrix: np.ndarray) -> np.ndarray:
        scores = np.zeros(len(matrix), dtype=np.float32)
        if not len(self.columns):
            return scores + self.leaves[:, 0].sum()
        inputs, thresholds, ruled_out = self._tables
        firsts = np.arange(0, self.leaves.size, self.leaves.shape[1])[:, None]
        step = max(_VALUES_AT_ONCE // inputs.size, _FEWEST_ROWS)
        for start in range(0, len(matrix), step):
            chosen = slice(start, start + step)
            columns = matrix[chosen].T.astype(np.float32, copy=False)
            values = np.stack([np.fmax(columns, -np.inf), np.fmin(columns, np.inf)], axis=1)
            fails = values.reshape(2 * len(columns), -1).take(inputs, axis=0) > thresholds
            gone = np.bitwise_or.reduce(fails * ruled_out)
            scores[chosen] = self.leaves.take(np.bitwise_count(gone & ~(gone + 1)) + firsts).sum(0)
        return scores


def _walk(tree: Mapping[str, Any]) -> tuple[list[float], list[tuple[int, float, bool, int]]]:
    """A tree's leaves from left to right, and its tests."""
    values: list[float] = []
    tests = []

    def visit(node: int) -> int:
        """The leaves below the node, as bits. LightGBM numbers leaves from -1 down."""
        if node < 0:
            values.append(float(tree["leaf_value"][~node]))
            return 1 << (len(values) - 1)
        left, right = (visit(int(tree[side][node])) for side in ("left_child", "right_child"))
        threshold, kind = float(tree["threshold"][node]), int(tree["decision_type"][node])
        # The kind's bits say whether training saw missing values, and which way they go.
        missing_fails = not kind & 2 if kind & 8 else threshold < 0
        tests.append((int(tree["split_feature"][node]), threshold, missing_fails, left))
        return left | right

    visit(0 if int(tree["num_leaves"][0]) > 1 else -1)
    return values, tests
