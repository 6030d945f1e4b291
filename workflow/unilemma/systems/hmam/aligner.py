"""Aligns forms with lemmas by Gibbs sampling under a Chinese restaurant process.

Words are resampled a block at a time, not singly, so that numpy can do the work.
"""

from collections.abc import Sequence

import numpy as np

from unilemma.systems.neural.transducer import padded

GAP = 0
PRIOR = 0.1
MIN_BLOCKS, MAX_BLOCK_SIZE = 8, 512
Column = tuple[int, int]  # a symbol of the form and one of the lemma; either may be GAP
Pair = tuple[Sequence[int], Sequence[int]]


def align(pairs: Sequence[Pair], sweeps: int, rng: np.random.Generator) -> list[list[Column]]:
    order = np.argsort([len(form) + len(lemma) for form, lemma in pairs], kind="stable")
    count = min(len(pairs), max(MIN_BLOCKS, len(pairs) // MAX_BLOCK_SIZE))
    blocks = [_Block([pairs[i] for i in part]) for part in np.array_split(order, count)]
    size = 1 + max(max(*form, *lemma) for form, lemma in pairs)
    counts = sum((block.counts(size) for block in blocks), np.zeros((size, size)))
    total = counts.sum()

    def log_probabilities() -> np.ndarray:
        return np.log((counts + PRIOR) / (total + PRIOR * np.count_nonzero(counts)))

    for _ in range(sweeps):
        for block in blocks:
            counts -= block.counts(size)
            block.realign(log_probabilities(), rng)
            added = block.counts(size)
            counts += added
            total += added.sum()  # never lowered, as in the original: it favours fewer columns
    aligned: list[list[Column]] = []
    for block in blocks:
        block.realign(log_probabilities(), None)
        for columns in block.columns.transpose(2, 0, 1).tolist():
            aligned.append([(a, b) for a, b in columns if (a, b) != (GAP, GAP)])
    return [aligned[i] for i in order.argsort()]


class _Block:
    def __init__(self, pairs: Sequence[Pair]) -> None:
        both = padded([(GAP, *word) for pair in pairs for word in pair], GAP)
        self.forms, self.lemmas = both[:, 0::2], both[:, 1::2]  # [1 + symbols, words]
        self.columns = np.stack([self.forms, self.lemmas], axis=1)  # [steps, 2, words]

    def counts(self, size: int) -> np.ndarray:
        cells = self.columns[:, 0] * size + self.columns[:, 1]
        return np.bincount(cells[cells > 0], minlength=size * size).reshape(size, size)

    def realign(self, scores: np.ndarray, rng: np.random.Generator | None) -> None:
        """Sample each word's path, or without `rng` take its best one."""
        combine = np.logaddexp if rng else np.maximum
        i, j = np.count_nonzero(self.forms, axis=0), np.count_nonzero(self.lemmas, axis=0)
        lemmas = self.lemmas[: j.max() + 1]
        # sums[i + 1, j + 1] covers the first i and j symbols; the border is impossible.
        sums = np.full((i.max() + 2, len(lemmas) + 1, len(i)), -np.inf)
        sums[1, 1:] = insertions = scores[GAP, lemmas].cumsum(0) - scores[GAP, GAP]
        for row, symbols in enumerate(self.forms[1 : i.max() + 1], 2):
            above = sums[row - 1]
            entering = combine(
                above[:-1] + scores[symbols, lemmas], above[1:] + scores[symbols, GAP]
            )
            sums[row, 1:] = insertions + combine.accumulate(entering - insertions)

        words = np.arange(len(i))
        columns = []
        while (i + j).any():
            a, b = self.forms[i, words], self.lemmas[j, words]
            options = np.stack(
                [
                    sums[i, j, words] + scores[a, b],
                    sums[i, j + 1, words] + scores[a, GAP],
                    sums[i + 1, j, words] + scores[GAP, b],
                ]
            )
            move = (options + rng.gumbel(size=options.shape) if rng else options).argmax(0)
            reads, writes = (move != 2) & (i > 0), (move != 1) & (j > 0)
            columns.append((a * reads, b * writes))
            i, j = i - reads, j - writes
        self.columns = np.array(columns[::-1])
