"""What the ranker's small networks share: sparse inputs, and steps down a gradient."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MOMENTUM, _MEMORY = 0.9, 0.99  # Adam's betas
_WARM_UP_STEPS = 10
_GATHERED_VALUES = 100_000  # at a time, which stay in the processor's cache


def embed(table: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """For each row of numbers [rows, slots], the sum of those rows of the table.

    -1 stands for an unknown feature, so the table's last row is zeros.
    """
    sums = np.empty((len(numbers), table.shape[1]), dtype=np.float32)
    step = 1 + _GATHERED_VALUES // (numbers.shape[1] * table.shape[1])
    for start in range(0, len(numbers), step):
        rows = slice(start, start + step)
        np.add.reduce(table.take(numbers[rows].T, axis=0), out=sums[rows])
    return sums


def new_embeddings(rows: int, width: int, scale: float, rng: np.random.Generator) -> np.ndarray:
    """A table for `embed`."""
    return np.pad(random_weights((rows, width), scale, rng), ((0, 1), (0, 0)))


class SparseBatch(NamedTuple):
    """For training: inputs with only the columns in use, so that a step touches few embeddings."""

    inputs: "csr_array"  # [rows, used]
    used: np.ndarray

    @classmethod
    def of(cls, numbers: np.ndarray) -> Self:
        """From the numbers that `embed` takes."""
        from scipy.sparse import csr_array  # slow to import, and of no use once trained

        present = numbers >= 0
        known = numbers[present]
        in_use = np.bincount(known) > 0
        starts = np.concatenate([[0], present.sum(1).cumsum()], dtype=np.int32)
        values, columns = np.ones(len(known), np.float32), in_use.cumsum(dtype=np.int32)[known] - 1
        inputs = csr_array((values, columns, starts), (len(numbers), int(in_use.sum())))
        return cls(inputs, in_use.nonzero()[0])

    def dropped(self, share: float, rng: np.random.Generator) -> "csr_array":
        self.inputs.data = dropout_mask(len(self.inputs.data), share, rng)
        return self.inputs


def dropout_mask(
    shape: int | tuple[int, ...], share: float, rng: np.random.Generator
) -> np.ndarray:
    return (rng.random(shape, np.float32) >= share) * np.float32(1 / (1 - share))


def random_weights(shape: tuple[int, ...], scale: float, rng: np.random.Generator) -> np.ndarray:
    return rng.standard_normal(shape, np.float32) * np.float32(scale)


def shuffled_batches(
    rows: np.ndarray, size: int, count: int, rng: np.random.Generator
) -> list[np.ndarray]:
    """Up to `count` batches."""
    return np.split(rng.permutation(rows), range(size, len(rows), size))[
        : count if len(rows) else 0
    ]


def shuffled_epochs(batches: int, steps: int, rng: np.random.Generator) -> Iterator[int]:
    """The number of each step's batch."""
    for start in range(0, steps if batches else 0, batches or 1):
        yield from rng.permutation(batches)[: steps - start].tolist()


class Adam:
    """Changes weights in place, at a rate that warms up and then falls to zero over `steps`."""

    def __init__(self, weights: Sequence[np.ndarray], rate: float, steps: int) -> None:
        self.weights, self.rate, self.steps, self.done = weights, rate, steps, 0
        self.means = [np.zeros_like(part) for part in weights]
        self.squares = [np.zeros_like(part) for part in weights]

    def step(self, *gradients: np.ndarray) -> None:
        cooling = 1.5 * (1 - self.done / self.steps)
        self.done += 1
        rate = self.rate * min(1, self.done / _WARM_UP_STEPS, cooling)
        rate *= (1 - _MEMORY**self.done) ** 0.5 / (1 - _MOMENTUM**self.done)
        for part, mean, square, gradient in zip(self.weights, self.means, self.squares, gradients):
            # The constant keeps idle weights' statistics from decaying into slow subnormal floats.
            mean += (1 - _MOMENTUM) * (gradient - mean + 1e-12)
            square += (1 - _MEMORY) * (gradient * gradient - square + 1e-14)
            part -= rate * mean / np.sqrt(square)


class RowAdagrad:
    """Changes some rows of an embedding table in place, with one step size for each row."""

    def __init__(self, table: np.ndarray, rate: float, damping: float = 1e-8) -> None:
        self.table, self.rate = table, np.float32(rate)
        self.squares = np.full(len(table), damping, dtype=np.float32)

    def step(self, rows: np.ndarray | slice, gradient: np.ndarray) -> None:
        self.squares[rows] += np.einsum("ij,ij->i", gradient, gradient) / gradient.shape[1]
        gradient *= (self.rate / np.sqrt(self.squares[rows]))[:, None]
        self.table[rows] -= gradient
