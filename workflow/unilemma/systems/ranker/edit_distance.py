"""An edit distance whose costs are learned from forms and their lemmas (Ristad & Yianilos 1998)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from unilemma.systems.ranker.hashing import WIDTH, most_common
from unilemma.systems.ranker.storage import stored

MAX_LETTERS = 400  # rarer ones share the costs of an unknown letter
NOTHING, UNKNOWN = 0, 1  # the numbers before the letters'
ROUNDS = 3  # of aligning and counting; later ones change almost nothing
PRIOR_COUNT = 2  # how many observations the untrained costs are worth for each letter
NEW_RUN_COST = 1.5  # for starting to copy, so that a stem is matched whole and not in pieces
COPY, REPLACE, DELETE, INSERT = range(4)
_NEVER = np.float32(1e6)


def code_points(words: Sequence[str]) -> np.ndarray:
    """[words, letters], padded with zeros. Only the first WIDTH letters are kept."""
    width = min(WIDTH, max(map(len, words), default=0)) or 1
    return np.array(words, dtype=f"U{width}").view(np.uint32).reshape(len(words), width)


@dataclass
class EditDistance:
    letters: np.ndarray = stored("letters")  # sorted code points
    costs: np.ndarray = stored("costs")  # [from, to], each with NOTHING and UNKNOWN first

    @classmethod
    def learn(cls, forms: Sequence[str], lemmas: Sequence[str]) -> Self:
        sources, targets = code_points(forms), code_points(lemmas)
        codes = np.concatenate([sources.ravel(), targets.ravel()])
        letters = np.sort(most_common(codes[codes > 0], MAX_LETTERS))
        size = len(letters) + 2
        prior = np.full((size, size), 0.1 / size) + 0.7 * np.eye(size)
        prior[:, NOTHING], prior[NOTHING] = 0.2, 1 / size
        distance = cls(letters, -np.log(prior).astype(np.float32))
        for _ in range(ROUNDS):
            _, read, written = distance.align(sources, targets)
            counts = PRIOR_COUNT * prior
            np.add.at(counts, (distance.numbers(read), distance.numbers(written)), 1)
            counts[NOTHING, NOTHING] = counts[1:].sum()  # the steps that insert nothing
            costs = -np.log(counts / counts.sum(1, keepdims=True))
            distance = cls(letters, costs.astype(np.float32))
        return distance

    @cached_property
    def _numbers(self) -> np.ndarray:
        numbers = np.full(int(self.letters.max(initial=0)) + 2, UNKNOWN, dtype=np.int32)
        numbers[0], numbers[self.letters] = NOTHING, np.arange(len(self.letters)) + 2
        return numbers

    def numbers(self, codes: np.ndarray) -> np.ndarray:
        return self._numbers.take(codes, mode="clip")

    def __call__(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """The cost of turning each row of code points into the other."""
        copying, editing, _ = self._fill(sources, targets, trace=False)
        ends = (sources > 0).sum(1), (targets > 0).sum(1), np.arange(len(sources))
        return np.minimum(copying[ends], editing[ends])

    def align(
        self, sources: np.ndarray, targets: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The steps in order: whose each is, and the code points that it reads and writes, or 0."""
        copying, editing, edits = self._fill(sources, targets, trace=True)
        rows, i, j = np.arange(len(sources)), (sources > 0).sum(1), (targets > 0).sum(1)
        penalty = np.zeros(len(rows), dtype=np.float32)
        steps = []
        while (unfinished := i + j > 0).any():
            rows, i, j, penalty = (part[unfinished] for part in (rows, i, j, penalty))
            copies = copying[i, j, rows] < editing[i, j, rows] + penalty
            edit = np.where(copies, COPY, edits[i, j, rows])
            reads, writes = edit != INSERT, edit != DELETE
            i, j, penalty = i - reads, j - writes, copies * np.float32(NEW_RUN_COST)
            read, written = sources[rows, i * reads] * reads, targets[rows, j * writes] * writes
            steps.append(np.stack([rows, read, written]))
        owners, read, written = np.hstack([np.zeros((3, 0), np.int64), *reversed(steps)])
        order = owners.argsort(kind="stable")
        return owners[order], read[order], written[order]

    def _fill(
        self, sources: np.ndarray, targets: np.ndarray, trace: bool
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """[letters read, letters written, pairs]: the least costs that end in a copy and in an
        edit, and which edit that is."""
        reading, writing = self.numbers(sources.T), self.numbers(targets.T)
        shape = len(reading) + 1, len(writing) + 1, len(sources)
        copying, editing = np.full(shape, _NEVER), np.full(shape, _NEVER)
        edits = np.full(shape if trace else 0, INSERT, dtype=np.int8)
        inserted = np.zeros(shape[1:], dtype=np.float32)
        self.costs[NOTHING].take(writing).cumsum(0, out=inserted[1:])
        copying[0, 0], editing[0] = 0, inserted
        for i, letters in enumerate(reading):
            best = np.minimum(copying[i], editing[i])
            costs = self.costs.take(letters * len(self.costs) + writing)
            same = sources[:, i] == targets.T
            resumed = np.minimum(copying[i, :-1], editing[i, :-1] + np.float32(NEW_RUN_COST))
            copying[i + 1, 1:] = np.where(same, resumed + costs, _NEVER)
            deleting, row = best + self.costs[letters, NOTHING], editing[i + 1]
            row[1:] = np.where(same, _NEVER, best[:-1] + costs)
            if trace:
                edits[i + 1] = np.where(deleting <= row, DELETE, REPLACE)
            np.minimum(row, deleting, out=row)
            # A run of insertions costs a difference of `inserted`, so one running minimum does.
            before = np.minimum.accumulate(np.minimum(row, copying[i + 1]) - inserted)
            inserting = before[:-1] + inserted[1:]
            if trace:
                edits[i + 1, 1:][inserting < row[1:] + np.float32(1e-4)] = INSERT
            np.minimum(row[1:], inserting, out=row[1:])
        return copying, editing, edits
