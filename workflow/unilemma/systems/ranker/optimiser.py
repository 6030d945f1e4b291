"""What the ranker's small networks share: sparse inputs, and steps down a gradient."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

_MOMENTUM, _MEMORY = 0.9, 0.99  # Adam's betas
_WARM_UP_STEPS = 10


def sparse_rows(numbers: np.ndarray, width: int) -> csr_array:
    """[rows, width] with a one for each of the numbers [rows, slots] that is not -1."""
    present = numbers >= 0
    starts = np.zeros(len(numbers) + 1, dtype=np.int32)
    present.sum(1).cumsum(out=starts[1:])
    columns = numbers[present].astype(np.int32)
    return csr_array((np.ones(len(columns), np.float32), columns, starts), (len(numbers), width))


class SparseBatch(NamedTuple):
    """Inputs with only the columns that they use, so that a step touches only those embeddings."""

    inputs: csr_array  # [rows, used]
    used: np.ndarray

    @classmethod
    def of(cls, inputs: csr_array) -> Self:
        present = np.zeros(inputs.shape[1], dtype=bool)
        present[inputs.indices] = True
        used, columns = present.nonzero()[0], present.cumsum(dtype=np.int32) - 1
        parts = inputs.data, columns[inputs.indices], inputs.indptr
        return cls(csr_array(parts, (inputs.shape[0], len(used))), used)

    def dropped(self, share: float, rng: np.random.Generator) -> csr_array:
        inputs = self.inputs
        values = inputs.data * dropout_mask(inputs.nnz, share, rng)
        return csr_array((values, inputs.indices, inputs.indptr), inputs.shape)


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

    def step(self, rows: np.ndarray, gradient: np.ndarray) -> None:
        self.squares[rows] += np.einsum("ij,ij->i", gradient, gradient) / gradient.shape[1]
        gradient *= (self.rate / np.sqrt(self.squares[rows]))[:, None]
        self.table[rows] -= gradient
