"""A small network that scores every cut and ending of a word in one pass.

At each cut it sees the letters on both sides, and the other endings that the text has after that
stem. So it learns from the tables what a paradigm looks like in running text.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from scipy.sparse import csr_array, hstack
from torch import Tensor
from torch.nn import functional

from unilemma.systems.ranker.edits import CUTS
from unilemma.systems.ranker.hashing import DEPTH, Counts, Index, Words, paired
from unilemma.systems.ranker.vocabulary import CONTINUATIONS, Vocabulary

ENDINGS = 160
HIDDEN = 96
MAX_CLUES = 6000
LEFT, RIGHT = 4, 5  # letters seen on each side of a cut
DROPOUT = 0.15
IMPOSSIBLE = -1e4


class Cuts(NamedTuple):
    """The possible cuts of some words, word after word, from the shortest cut up."""

    counts: np.ndarray  # how many each word has
    inputs: csr_array  # [cuts, continuations + clues]
    removed: np.ndarray  # the first character that the cut removes

    @property
    def starts(self) -> np.ndarray:
        return self.counts.cumsum() - self.counts

    @property
    def owners(self) -> np.ndarray:
        return np.arange(len(self.counts)).repeat(self.counts)

    def of_words(self, chosen: np.ndarray) -> "Cuts":
        counts, starts = self.counts[chosen], self.starts[chosen]
        rows = np.arange(counts.sum()) + (starts - counts.cumsum() + counts).repeat(counts)
        return Cuts(counts, self.inputs[rows], self.removed[rows])


class Lesson(NamedTuple):
    cuts: Cuts
    rules: np.ndarray
    learnable: np.ndarray  # the words whose rule the network can express


@dataclass
class Clues:
    """Turns words into the network's inputs."""

    index: Index

    @classmethod
    def learn(cls, words: Words, vocabulary: Vocabulary) -> Self:
        counts = Counts.of(_clues(words, vocabulary)[0].ravel())
        common = counts.most_common(MAX_CLUES)
        return cls(Index(common[counts[common] > 1]))

    def cuts(self, words: Words, vocabulary: Vocabulary) -> Cuts:
        keys, rows, cuts = _clues(words, vocabulary)
        found = self.index.find(keys)
        starts = np.append(0, (found >= 0).sum(1).cumsum())
        ones = np.ones(starts[-1], dtype=np.float32)
        letters = csr_array((ones, found[found >= 0], starts), (len(rows), max(1, len(self.index))))
        family = vocabulary.continuations(words.stems[rows, cuts])
        # Short stems have very many relatives, which would drown the other inputs.
        sizes = np.diff(family.indptr)
        family.data /= np.sqrt(1 + sizes / 4).repeat(sizes)
        removed = np.where(cuts > 0, words.codes[rows, cuts - 1], 0).astype(np.int64)
        inputs = hstack([family, letters], format="csr", dtype=np.float32)
        return Cuts(np.bincount(rows, minlength=len(words)), inputs, removed)

    def lesson(self, words: Words, rules: np.ndarray, vocabulary: Vocabulary) -> Lesson:
        cuts = self.cuts(words, vocabulary)
        # Self-labelling can bring up endings that the network has no output for.
        learnable = (rules % CUTS < cuts.counts) & (rules // CUTS < len(vocabulary.endings))
        return Lesson(cuts, rules, np.flatnonzero(learnable))


def _clues(words: Words, vocabulary: Vocabulary) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Hashed clues [cuts, kinds], with each cut's word and length."""
    rows, cuts = np.nonzero(np.arange(DEPTH + 1) < words.lengths[:, None])
    codes = np.pad(words.codes[:, : DEPTH + LEFT], ((0, 0), (RIGHT, 0)))
    window = codes[rows[:, None], cuts[:, None] + np.arange(LEFT + RIGHT)].astype(np.uint64)
    before, after = window[:, RIGHT:], window[:, RIGHT - 1 :: -1]
    known = vocabulary.find(words.hashes)
    frequency = np.log2(vocabulary.counts[known] + 1).clip(max=8)[rows]
    capitals = np.nan_to_num(vocabulary.capitals[known] * 2 + 1).round()[rows]
    two_before, two_after = paired(before[:, 0], before[:, 1]), paired(after[:, 0], after[:, 1])
    kinds = [
        *window.T,
        two_before,
        paired(two_before, before[:, 2]),
        two_after,
        paired(two_after, after[:, 2]),
        paired(before[:, 0], after[:, 0]),
        words.suffixes[rows, cuts],
        words.suffixes[rows, 1],
        words.suffixes[rows, 2],
        cuts,
        (words.lengths[rows] - cuts).clip(max=8),
        frequency,
        capitals + 4 * (cuts == 0),
    ]
    keys = np.stack([paired(kind, number) for number, kind in enumerate(kinds)], axis=1)
    return keys, rows, cuts


@dataclass
class Cutter:
    weights: list[np.ndarray]
    initials: np.ndarray  # each ending's first character

    @classmethod
    def untrained(cls, clues: Clues, endings: list[str], rng: np.random.Generator) -> Self:
        count = len(endings)
        weights = [
            rng.normal(0, 0.05, (CONTINUATIONS + max(1, len(clues.index)), HIDDEN)),
            rng.normal(0, HIDDEN**-0.5, (HIDDEN, HIDDEN)),
            rng.normal(0, 0.05, (count, HIDDEN)),
            np.zeros(count),
            np.ones(count),
        ]
        initials = np.array([ord(ending[0]) if ending else -1 for ending in endings])
        return cls([part.astype(np.float32) for part in weights], initials)

    def trained(
        self, lesson: Lesson, batches: np.ndarray, rate: float, rng: np.random.Generator
    ) -> Self:
        """A copy that has been trained further, on the lesson's words `batches` [steps, words]."""
        weights = [torch.tensor(part, requires_grad=True) for part in self.weights]
        optimizer = torch.optim.Adam(weights, rate, betas=(0.9, 0.99), fused=True)
        for step, batch in enumerate(batches):
            warming, cooling = (step + 1) / 10, 1.5 * (1 - step / len(batches))
            optimizer.param_groups[0]["lr"] = rate * min(1, warming, cooling)
            cuts, rules = lesson.cuts.of_words(batch), lesson.rules[batch]
            kept = rng.random(cuts.inputs.nnz, np.float32) > DROPOUT
            cuts.inputs.data *= kept / np.float32(1 - DROPOUT)
            scores = self._log_probabilities(weights, cuts)
            optimizer.zero_grad()
            (-scores[cuts.starts + rules % CUTS, rules // CUTS].mean()).backward()
            optimizer.step()
        return type(self)([part.detach().numpy() for part in weights], self.initials)

    def predict(self, cuts: Cuts) -> np.ndarray:
        """Log-probabilities [cuts, endings]."""
        return self._log_probabilities(list(map(torch.from_numpy, self.weights)), cuts).numpy()

    def _log_probabilities(self, weights: list[Tensor], cuts: Cuts) -> Tensor:
        table, middle, output, bias, attested = weights
        hidden = _SparseProduct.apply(cuts.inputs, table).relu()
        hidden = hidden + (hidden @ middle).relu()
        present = torch.from_numpy(cuts.inputs[:, : len(bias)].toarray()).sign()
        scores = torch.addcmul(functional.linear(hidden, output, bias), present, attested)
        # An ending that starts with the letter just cut is a shorter cut in disguise.
        scores = scores.masked_fill(
            torch.from_numpy(cuts.removed[:, None] == self.initials), IMPOSSIBLE
        )
        owners = torch.from_numpy(cuts.owners)
        tops = torch.from_numpy(np.maximum.reduceat(scores.detach().amax(1).numpy(), cuts.starts))
        scores = scores - tops[owners, None]
        totals = torch.zeros_like(tops).index_add(0, owners, scores.clamp(min=-30).exp().sum(1))
        return scores - totals.log()[owners, None]


class _SparseProduct(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: csr_array, table: Tensor) -> Tensor:
        ctx.inputs = inputs
        return torch.from_numpy(inputs @ table.detach().numpy())

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[None, Tensor]:
        return None, torch.from_numpy(ctx.inputs.T @ gradient.numpy())
