"""A small network that scores every cut and ending of a word in one pass.

At each cut it sees the letters on both sides, and the other endings that the text has after that
stem. So it learns from the tables what a paradigm looks like in running text.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from unilemma.systems.ranker.edits import affixes_of, cuts_of
from unilemma.systems.ranker.groups import ranges
from unilemma.systems.ranker.hashing import DEPTH, Index, Words, most_common, paired
from unilemma.systems.ranker.optimiser import (
    Adam,
    RowAdagrad,
    SparseBatch,
    dropout_mask,
    embed,
    new_embeddings,
    random_weights,
    shuffled_batches,
    shuffled_epochs,
)
from unilemma.systems.ranker.storage import halved, stored
from unilemma.systems.ranker.vocabulary import CONTINUATIONS, FormsInText, Vocabulary

ENDINGS = 160  # the most common; rarer ones are left to the suffix models
HIDDEN = 64
MAX_FEATURES = 6000
LEFT, RIGHT = 4, 5  # letters seen on each side of a cut
DROPOUT = 0.15
BATCH = 64  # words
EMBEDDING_RATE_FACTOR = 10  # Adagrad's steps shrink as Adam's do not
_SCORE_LIMIT = 30  # beyond it, exponentials would be slow subnormal floats


class Cuts(NamedTuple):
    """The possible cuts of some words, word after word, from the shortest cut up."""

    counts: np.ndarray  # [words]
    features: np.ndarray  # [cuts, slots]: their numbers, or -1
    stems: np.ndarray  # [cuts]: the vocabulary's number for what the cut leaves, or -1
    own: np.ndarray  # [cuts]: see `Vocabulary.own_continuations`
    removed: np.ndarray  # [cuts]: the first letter that the cut removes

    @property
    def starts(self) -> np.ndarray:
        return self.counts.cumsum() - self.counts

    def of_words(self, chosen: np.ndarray) -> "Cuts":
        rows = ranges(self.starts[chosen], self.counts[chosen])[0]
        return Cuts(self.counts[chosen], *(part[rows] for part in self[1:]))


class Families(NamedTuple):
    """The endings that the text has after the stems of some cuts."""

    cuts: np.ndarray
    strengths: np.ndarray  # [those cuts, CONTINUATIONS]

    @classmethod
    def of(cls, cuts: Cuts, vocabulary: Vocabulary) -> Self:
        known, lists = (cuts.stems >= 0).nonzero()[0], vocabulary.continuations
        places, rows = lists.places(cuts.stems[known])
        strengths = np.zeros((len(known), CONTINUATIONS), dtype=np.float32)
        # Short stems have very many relatives, which would drown the other inputs.
        own = cuts.own[known]
        scales = (1 + (lists.sizes(cuts.stems[known]) - (own >= 0)).astype(np.float32) / 4) ** -0.5
        cells = rows * CONTINUATIONS + lists.items.take(places)
        strengths.put(cells, vocabulary.strengths.take(places) * scales.take(rows))
        strengths[own >= 0, own[own >= 0]] = 0
        return cls(known, strengths)


class RuleExamples(NamedTuple):
    cuts: Cuts
    vocabulary: Vocabulary
    rules: np.ndarray  # [words]
    learnable: np.ndarray  # the words whose rule the network can express


@dataclass
class CutEncoder:
    """Turns words into the network's inputs."""

    features: Index = stored("features")
    longest_cut: int = stored("longest_cut")

    @classmethod
    def learn(cls, words: Words, vocabulary: Vocabulary, longest_cut: int) -> Self:
        keys = _feature_keys(
            words, vocabulary, vocabulary.find_forms(words.hashes), *_places(words, longest_cut)
        )
        return cls(Index.of(most_common(keys, MAX_FEATURES, above=1))[0], longest_cut)

    def cuts(self, words: Words, vocabulary: Vocabulary) -> Cuts:
        rows, cuts = _places(words, self.longest_cut)
        in_text = vocabulary.find_forms(words.hashes)
        return Cuts(
            np.bincount(rows, minlength=len(words)),
            self.features.find(_feature_keys(words, vocabulary, in_text, rows, cuts)).astype(
                np.int16
            ),
            vocabulary.stems.find(words.stems[rows, cuts]),
            vocabulary.own_continuations(words, in_text.hidden, rows, cuts),
            words.codes[rows, cuts - 1] * (cuts > 0),
        )

    def examples(
        self, words: Words, rules: np.ndarray, vocabulary: Vocabulary, endings: int
    ) -> RuleExamples:
        cuts = self.cuts(words, vocabulary)
        learnable = (cuts_of(rules) < cuts.counts) & (affixes_of(rules) < endings)
        return RuleExamples(cuts, vocabulary, rules, np.flatnonzero(learnable))


def _places(words: Words, longest: int) -> tuple[np.ndarray, ...]:
    return (np.arange(DEPTH + 1) < np.minimum(words.lengths, longest + 1)[:, None]).nonzero()


def _feature_keys(
    words: Words, vocabulary: Vocabulary, in_text: FormsInText, rows: np.ndarray, cuts: np.ndarray
) -> np.ndarray:
    """[cuts, features]"""
    codes = np.zeros((len(words), RIGHT + DEPTH + LEFT), dtype=np.uint64)
    codes[:, RIGHT:] = words.codes[:, : DEPTH + LEFT]
    window = codes.take(rows * codes.shape[1] + cuts + np.arange(LEFT + RIGHT)[:, None])
    before, after = window[RIGHT:], window[RIGHT - 1 :: -1]
    frequency = np.minimum(np.log2(in_text.counts + 1), 8)[rows]
    capitals = np.fmax(vocabulary.capitals[in_text.rows] * 2 + 1, 0).round()[rows]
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
    embeddings: np.ndarray = stored("embeddings", half=True)  # [features + 1, HIDDEN]
    relatives: np.ndarray = stored("relatives", half=True)  # [CONTINUATIONS, HIDDEN]
    middle: np.ndarray = stored("middle", half=True)  # [HIDDEN, HIDDEN]
    output: np.ndarray = stored("output", half=True)  # [endings, HIDDEN]
    bias: np.ndarray = stored("bias", half=True)  # [endings]
    attested: np.ndarray = stored("attested", half=True)  # [endings]: for a lemma in the text
    initials: np.ndarray = stored("initials")  # [endings]: each one's first letter

    @classmethod
    def untrained(cls, encoder: CutEncoder, endings: list[str], rng: np.random.Generator) -> Self:
        return cls(
            halved(new_embeddings(len(encoder.features), HIDDEN, 0.05, rng)),
            halved(random_weights((CONTINUATIONS, HIDDEN), 0.05, rng)),
            halved(random_weights((HIDDEN, HIDDEN), HIDDEN**-0.5, rng)),
            halved(random_weights((len(endings), HIDDEN), 0.05, rng)),
            np.zeros(len(endings), dtype=np.float32),
            np.ones(len(endings), dtype=np.float32),
            np.array([ord(ending[0]) if ending else -1 for ending in endings], dtype=np.int32),
        )

    def predict(self, cuts: Cuts, families: Families) -> np.ndarray:
        """Probabilities [cuts, endings]."""
        return self._forward(cuts, embed(self.embeddings, cuts.features), families).probabilities

    @cached_property
    def _disguised(self) -> tuple[np.ndarray, np.ndarray]:
        """An ending that starts with the letter just cut is a shorter cut in disguise. Gives each
        code point's row, and [rows, endings] what rules those endings out."""
        letters = np.unique(self.initials[self.initials > 0])
        rows = np.full(int(letters.max(initial=0)) + 2, len(letters))
        rows[letters] = np.arange(len(letters))
        return rows, (np.append(letters, 0)[:, None] == self.initials) * np.float32(-1000)

    def _forward(self, cuts: Cuts, first: np.ndarray, families: Families) -> _Activations:
        """`first` comes as the features' embeddings."""
        first[families.cuts] += families.strengths @ self.relatives
        np.maximum(first, 0, out=first)
        residual = np.maximum(first @ self.middle, 0)
        scores, (rows, penalties) = (first + residual) @ self.output.T, self._disguised
        scores += (penalties + self.bias).take(rows.take(cuts.removed, mode="clip"), axis=0)
        scores[families.cuts] += (families.strengths[:, : len(self.bias)] > 0) * self.attested
        starts = cuts.starts * scores.shape[1]
        scores -= np.maximum.reduceat(scores.ravel(), starts).repeat(cuts.counts)[:, None]
        np.exp(np.maximum(scores, -_SCORE_LIMIT, out=scores), out=scores)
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
            batches.append((cuts, SparseBatch.of(cuts.features), gold))
        table = network.embeddings
        sparse = RowAdagrad(table, EMBEDDING_RATE_FACTOR * rate, damping=1e-2)
        family_steps = RowAdagrad(network.relatives, EMBEDDING_RATE_FACTOR * rate, damping=1e-2)
        dense = Adam([network.middle, network.output, network.bias, network.attested], rate, steps)
        for number in shuffled_epochs(len(batches), steps, rng):
            cuts, batch, gold = batches[number]
            inputs = batch.dropped(DROPOUT, rng)
            related, strengths = families = Families.of(cuts, examples.vocabulary)
            strengths *= dropout_mask(CONTINUATIONS, DROPOUT, rng)
            first, residual, errors = network._forward(cuts, inputs @ table[batch.used], families)
            errors[gold] -= 1
            upper = errors @ network.output
            through = upper * (residual > 0)
            lower = (upper + through @ network.middle.T) * (first > 0)
            sparse.step(batch.used, inputs.T @ lower)
            family_steps.step(slice(None), strengths.T @ lower[related])
            attested = (errors[related] * (strengths[:, : len(self.bias)] > 0)).sum(0)
            dense.step(first.T @ through, errors.T @ (first + residual), errors.sum(0), attested)
        return network._with_weights(halved)

    def _with_weights(self, change: Callable[[np.ndarray], np.ndarray]) -> Self:
        return replace(
            self,
            embeddings=change(self.embeddings),
            relatives=change(self.relatives),
            middle=change(self.middle),
            output=change(self.output),
            bias=change(self.bias),
            attested=change(self.attested),
        )
