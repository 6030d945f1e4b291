"""Operations on rows that are sorted into groups, such as the candidates of each form."""

import numpy as np


def starts_of(owners: np.ndarray) -> np.ndarray:
    """The first row of each run of equal values."""
    first = np.ones(len(owners), dtype=bool)
    first[1:] = owners[1:] != owners[:-1]
    return first.nonzero()[0]


def _sizes(starts: np.ndarray, total: int) -> np.ndarray:
    return np.concatenate([starts[1:], [total]])[: len(starts)] - starts


def spread(reduce: np.ufunc, values: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """Give each row its group's sum or maximum."""
    starts = starts_of(owners)
    return reduce.reduceat(values, starts).repeat(_sizes(starts, len(owners)), axis=0)


def softmax_within(scores: np.ndarray, owners: np.ndarray) -> np.ndarray:
    powers = np.exp(scores - spread(np.maximum, scores, owners))
    return powers / spread(np.add, powers, owners)


def open_softmax_within(scores: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """As if each group had one more row, whose score is 0."""
    highest = spread(np.maximum, scores, owners).clip(min=0)
    powers = np.exp(scores - highest)
    return powers / (spread(np.add, powers, owners) + np.exp(-highest))


def ranks_within(owners: np.ndarray) -> np.ndarray:
    """0, 1, 2... along each group."""
    rows, starts = np.arange(len(owners)), np.arange(len(owners))
    starts[1:] *= owners[1:] != owners[:-1]
    return rows - np.maximum.accumulate(starts)


def best_within(owners: np.ndarray, scores: np.ndarray, count: int) -> np.ndarray:
    """The rows with each group's highest scores, by group and then from the best down.

    Here the rows need not be sorted. Equal scores keep their order.
    """
    keys = (owners.astype(np.int64) << 32) - _ordered_bits(scores)
    order = keys.argsort(kind="stable")
    return order[ranks_within(owners[order]) < count]


def _ordered_bits(values: np.ndarray) -> np.ndarray:
    """32-bit integers that sort as the values do, so that a group's number can be put in front."""
    bits = (values.astype(np.float32) + np.float32(0)).view(np.int32)  # adding 0 turns -0 into 0
    return bits ^ ((bits >> 31) & 0x7FFFFFFF)


def ranges(starts: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every position in each range, and which range it is in."""
    owners = np.arange(len(sizes)).repeat(sizes)
    return np.arange(len(owners)) + (starts - sizes.cumsum() + sizes)[owners], owners


def softmax(scores: np.ndarray) -> np.ndarray:
    """Along the last axis."""
    powers = np.exp(scores - scores.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


def sigmoid(scores: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * scores)
