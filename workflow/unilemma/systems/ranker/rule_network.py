"""A small network that scores every cut and ending of a word in one pass.

At each cut it sees the letters on both sides, and the other endings that the text has after that
stem. So it learns from the tables what a paradigm looks like in running text.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from unilemma.systems.ranker.edits import affixes_of, cuts_of
from unilemma.systems.ranker.groups import ranges
from unilemma.systems.ranker.hashing import DEPTH, Index, Words, most_common, paired
from unilemma.systems.ranker.optimiser import (
    Adam,
    RowAdagrad,
    SparseBatch,
    random_weights,
    shuffled_batches,
    shuffled_epochs,
)
from unilemma.systems.ranker.storage import halved, stored
from unilemma.systems.ranker.vocabulary import CONTINUATIONS, Vocabulary

ENDINGS = 160  # the most common; rarer ones are left to the suffix models
HIDDEN = 96
MAX_FEATURES = 6000
LEFT, RIGHT = 4, 5  # letters seen on each side of a cut
DROPOUT = 0.15
BATCH = 64  # words
EMBEDDING_RATE_FACTOR = 10  # Adagrad's steps shrink as Adam's do not
_IMPOSSIBLE = np.float32(-30)  # no lower, or its exponential would be a slow subnormal float


class Cuts(NamedTuple):
    """The possible cuts of some words, word after word, from the shortest cut up."""

    counts: np.ndarray  # [words]
    inputs: csr_array  # [cuts, CONTINUATIONS + features]
    removed: np.ndarray  # [cuts]: the first letter that the cut removes

    @property
    def starts(self) -> np.ndarray:
        return self.counts.cumsum() - self.counts

    def of_words(self, chosen: np.ndarray) -> "Cuts":
        rows = ranges(self.starts[chosen], self.counts[chosen])[0]
        return Cuts(self.counts[chosen], self.inputs[rows], self.removed[rows])


class RuleExamples(NamedTuple):
    cuts: Cuts
    rules: np.ndarray  # [words]
    learnable: np.ndarray  # the words whose rule the network can express


@dataclass
class CutEncoder:
    """Turns words into the network's inputs."""

    features: Index = stored("features")
    longest_cut: int = stored("longest_cut")

    @classmethod
    def learn(cls, words: Words, vocabulary: Vocabulary, longest_cut: int) -> Self:
        keys = _feature_keys(words, vocabulary, *_places(words, longest_cut))
        return cls(Index.of(most_common(keys, MAX_FEATURES, above=1))[0], longest_cut)

    def cuts(self, words: Words, vocabulary: Vocabulary) -> Cuts:
        rows, cuts = _places(words, self.longest_cut)
        found = self.features.find(_feature_keys(words, vocabulary, rows, cuts))
        stems = vocabulary.stems.find(words.stems[rows, cuts])
        places, owners = vocabulary.continuations.places(stems)
        sizes, slots = vocabulary.continuations.sizes(stems), found.shape[1]
        # Each cut's row has its continuations, then its features, of which unknown ones weigh 0.
        starts = np.concatenate([[0], (sizes + slots).cumsum()], dtype=np.int32)
        columns, values = np.empty(starts[-1], np.int32), np.empty(starts[-1], np.float32)
        first, last = (
            np.arange(len(owners)) + slots * owners,
            starts[1:, None] - 1 - np.arange(slots),
        )
        columns[first] = vocabulary.continuations.items.take(places)
        # Short stems have very many relatives, which would drown the other inputs.
        values[first] = vocabulary.strengths.take(places) / np.sqrt(1 + sizes / 4)[owners]
        columns[last], values[last] = CONTINUATIONS + np.maximum(found, 0), found >= 0
        inputs = csr_array((values, columns, starts), (len(rows), self.width))
        removed = np.where(cuts > 0, words.codes[rows, cuts - 1], 0).astype(np.int32)
        return Cuts(np.bincount(rows, minlength=len(words)), inputs, removed)

    @property
    def width(self) -> int:
        return CONTINUATIONS + max(1, len(self.features))

    def examples(
        self, words: Words, rules: np.ndarray, vocabulary: Vocabulary, endings: int
    ) -> RuleExamples:
        cuts = self.cuts(words, vocabulary)
        learnable = (cuts_of(rules) < cuts.counts) & (affixes_of(rules) < endings)
        return RuleExamples(cuts, rules, np.flatnonzero(learnable))


def _places(words: Words, longest_cut: int) -> tuple[np.ndarray, ...]:
    return (np.arange(longest_cut + 1) < words.lengths[:, None]).nonzero()


def _feature_keys(
    words: Words, vocabulary: Vocabulary, rows: np.ndarray, cuts: np.ndarray
) -> np.ndarray:
    """[cuts, features]"""
    codes = np.zeros((len(words), RIGHT + DEPTH + LEFT), dtype=np.uint64)
    codes[:, RIGHT:] = words.codes[:, : DEPTH + LEFT]
    window = codes.take(rows * codes.shape[1] + cuts + np.arange(LEFT + RIGHT)[:, None])
    before, after = window[RIGHT:], window[RIGHT - 1 :: -1]
    known = vocabulary.find(words.hashes)
    frequency = np.minimum(np.log2(vocabulary.counts[known] + 1), 8)[rows]
    capitals = np.fmax(vocabulary.capitals[known] * 2 + 1, 0).round()[rows]
    two_before, two_after = paired(before[0], before[1]), paired(after[0], after[1])
    features = [
        *window,
        two_before,
        paired(two_before, before[2]),
        two_after,
        paired(two_after, after[2]),
        paired(before[0], after[0]),
        words.suffixes[rows, cuts],
        words.suffixes[rows, 1],
        words.suffixes[rows, 2],
        cuts,
        np.minimum(words.lengths[rows] - cuts, 8),
        frequency,
        capitals + 4 * (cuts == 0),
    ]
    return paired(np.array(features, dtype=np.uint64).T, np.arange(len(features)))


class _Activations(NamedTuple):
    first: np.ndarray  # [cuts, HIDDEN]
    residual: np.ndarray  # [cuts, HIDDEN]
    probabilities: np.ndarray  # [cuts, endings]; they sum to 1 for each word


@dataclass
class RuleNetwork:
    embeddings: np.ndarray = stored("embeddings", half=True)  # [inputs, HIDDEN]
    middle: np.ndarray = stored("middle", half=True)  # [HIDDEN, HIDDEN]
    output: np.ndarray = stored("output", half=True)  # [endings, HIDDEN]
    bias: np.ndarray = stored("bias", half=True)  # [endings]
    attested: np.ndarray = stored("attested", half=True)  # [endings]: for a lemma in the text
    initials: np.ndarray = stored("initials")  # [endings]: each one's first letter

    @classmethod
    def untrained(cls, encoder: CutEncoder, endings: list[str], rng: np.random.Generator) -> Self:
        return cls(
            halved(random_weights((encoder.width, HIDDEN), 0.05, rng)),
            halved(random_weights((HIDDEN, HIDDEN), HIDDEN**-0.5, rng)),
            halved(random_weights((len(endings), HIDDEN), 0.05, rng)),
            np.zeros(len(endings), dtype=np.float32),
            np.ones(len(endings), dtype=np.float32),
            np.array([ord(ending[0]) if ending else -1 for ending in endings], dtype=np.int32),
        )

    def predict(self, cuts: Cuts) -> np.ndarray:
        """Probabilities [cuts, endings]."""
        return self._forward(cuts, cuts.inputs @ self.embeddings, self._in_text(cuts)).probabilities

    def _in_text(self, cuts: Cuts) -> tuple[np.ndarray, np.ndarray]:
        """The cuts and endings that make a word of the text."""
        entries = (cuts.inputs.indices < len(self.bias)).nonzero()[0]
        return cuts.inputs.indptr.searchsorted(entries, "right") - 1, cuts.inputs.indices[entries]

    def _forward(
        self, cuts: Cuts, embedded: np.ndarray, in_text: tuple[np.ndarray, np.ndarray]
    ) -> _Activations:
        first = np.maximum(embedded, 0, out=embedded)
        residual = np.maximum(first @ self.middle, 0)
        scores = (first + residual) @ self.output.T
        scores += self.bias
        scores[in_text] += self.attested[in_text[1]]
        # An ending that starts with the letter just cut is a shorter cut in disguise.
        np.putmask(scores, cuts.removed[:, None] == self.initials, -np.inf)
        starts = cuts.starts * scores.shape[1]
        scores -= np.maximum.reduceat(scores.ravel(), starts).repeat(cuts.counts)[:, None]
        np.exp(np.maximum(scores, _IMPOSSIBLE, out=scores), out=scores)
        scores *= (1 / np.add.reduceat(scores.ravel(), starts)).repeat(cuts.counts)[:, None]
        return _Activations(first, residual, scores)

    def trained(
        self,
        examples: RuleExamples,
        words: np.ndarray,
        steps: int,
        rate: float,
        rng: np.random.Generator,
    ) -> Self:
        """A copy that has been trained further on some of the examples' words."""
        network = self._with_weights(np.copy)
        batches = []
        for chosen in shuffled_batches(words, BATCH, steps, rng):
            cuts, rules = examples.cuts.of_words(chosen), examples.rules[chosen]
            gold = cuts.starts + cuts_of(rules), affixes_of(rules)
            batches.append((cuts, SparseBatch.of(cuts.inputs), self._in_text(cuts), gold))
        table = network.embeddings
        sparse = RowAdagrad(table, EMBEDDING_RATE_FACTOR * rate, damping=1e-2)
        dense = Adam([network.middle, network.output, network.bias, network.attested], rate, steps)
        for number in shuffled_epochs(len(batches), steps, rng):
            cuts, batch, in_text, gold = batches[number]
            inputs = batch.dropped(DROPOUT, rng)
            first, residual, errors = network._forward(cuts, inputs @ table[batch.used], in_text)
            errors[gold] -= 1
            upper = errors @ network.output
            through = upper * (residual > 0)
            sparse.step(batch.used, inputs.T @ ((upper + through @ network.middle.T) * (first > 0)))
            attested = np.bincount(in_text[1], errors[in_text], len(self.bias)).astype(np.float32)
            dense.step(first.T @ through, errors.T @ (first + residual), errors.sum(0), attested)
        return network._with_weights(halved)

    def _with_weights(self, change: Callable[[np.ndarray], np.ndarray]) -> Self:
        return replace(
            self,
            embeddings=change(self.embeddings),
            middle=change(self.middle),
            output=change(self.output),
            bias=change(self.bias),
            attested=change(self.attested),
        )
