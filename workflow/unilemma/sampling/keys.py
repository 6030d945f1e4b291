"""Random keys that depend only on a seed and a position. Sorting by them is a uniform shuffle."""

import hashlib

import numpy as np
from numpy.typing import ArrayLike


def position_keys(seed: int, documents: ArrayLike, slots: ArrayLike) -> np.ndarray:
    """Keys in [0, 1), by SplitMix64's mixing function."""
    parts = np.broadcast_arrays(*np.atleast_1d(seed, documents, slots))
    state = np.zeros(parts[0].shape, dtype=np.uint64)
    for part in parts:
        state += part.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
        state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        state ^= state >> np.uint64(31)
    return (state >> np.uint64(11)) / float(1 << 53)


def word_key(seed: int, word: str) -> float:
    digest = hashlib.blake2b(f"{seed} {word}".encode(), digest_size=8).digest()
    return (int.from_bytes(digest) >> 11) / (1 << 53)
