"""A character transducer: a network that gives each letter of a form an edit, left to right.

An edit is the string that replaces the letter, in which COPY stands for the letter itself. There
is one place before the first letter and one after the last, whose edits are pure insertions.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from unilemma.systems.ranker.edit_distance import EditDistance, code_points
from unilemma.systems.ranker.groups import best_within, ranges, ranks_within, softmax, spread
from unilemma.systems.ranker.hashing import POWERS, WIDTH, Index, hashes, most_common, paired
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

COPY = "\x01"
MAX_FORM_LETTERS = WIDTH - 1
MAX_EDITS = 250  # the most frequent; they cover nearly all letters even of vocalized Arabic
MAX_FEATURES = 20_000
HIDDEN = 64
BATCH = 192  # letters
INPUT_DROPOUT, HIDDEN_DROPOUT = 0.45, 0.25
EMBEDDING_RATE, OUTPUT_RATE = 0.05, 0.01
BEAM, KNOWN_BEAM = 5, 4  # hypotheses kept, and more that begin a known lemma
MARGIN, KNOWN_MARGIN = 5, 10  # how far behind the best each may fall, in log-probability
_REACH = 4  # letters seen on each side
_BEFORE, _AFTER = 2, 3  # the code points that stand for the two places outside the word
_LETTER_SLOTS = 251  # the history knows a written letter by its remainder, which tells most apart
_HISTORY_SLOTS = 6


class Places(NamedTuple):
    """The places of some words, word after word."""

    starts: np.ndarray  # [words]
    counts: np.ndarray  # [words]
    letters: np.ndarray  # [places]
    keys: np.ndarray  # [places, features]


class Examples(NamedTuple):
    owners: np.ndarray  # [places]: which pair
    inputs: np.ndarray  # [places, features + history]: rows of the embeddings
    edits: np.ndarray  # [places]

    def of_pairs(self, chosen: np.ndarray) -> "Examples":
        return Examples(*(part[chosen[self.owners]] for part in self))


class Hypotheses(NamedTuple):
    owners: np.ndarray
    scores: np.ndarray  # log-probabilities
    hashes: np.ndarray  # of what is written so far
    history: np.ndarray  # [hypotheses, _HISTORY_SLOTS]
    edits: np.ndarray  # [hypotheses, places]

    def take(self, rows: np.ndarray) -> "Hypotheses":
        return Hypotheses(*(part[rows] for part in self))


def letter_edits(
    distance: EditDistance, forms: Sequence[str], lemmas: Sequence[str]
) -> list[list[str]]:
    """Each form's edits. What follows the last copy is deleted and the ending written whole, so
    that one ending is one edit whatever it replaces."""
    edits: list[list[str]] = [[""] for _ in forms]
    steps = distance.align(code_points(forms), code_points(lemmas))
    for owner, read, written in zip(*(part.tolist() for part in steps)):
        letter = COPY if read == written else chr(written) if written else ""
        if read:
            edits[owner].append(letter)
        else:
            edits[owner][-1] += letter
    for word in edits:
        last = max((i for i, edit in enumerate(word) if edit[:1] == COPY), default=-1)
        ending = "".join(word[max(last, 0) :]).removeprefix(COPY)
        word[max(last, 0) :] = [COPY * (last >= 0), *[""] * (len(word) - max(last, 0) - 1), ending]
    return edits


def _vowels(forms: Sequence[str]) -> np.ndarray:
    """One of the two sets of letters that alternate most in words, by a spectral split."""
    codes = code_points(forms)
    letters, numbers = np.unique(codes, return_inverse=True)
    numbers, adjacent = numbers.reshape(codes.shape), np.zeros((len(letters),) * 2)
    np.add.at(adjacent, (numbers[:, :-1], numbers[:, 1:]), codes[:, 1:] > 0)
    adjacent += adjacent.T
    scale = (adjacent.sum(1) + len(letters)) ** -0.5
    return letters[np.linalg.eigh(adjacent * scale * scale[:, None])[1][:, 0] > 0]


def _places(forms: Sequence[str], vowels: np.ndarray) -> Places:
    codes = code_points(forms)
    lengths, words = (codes > 0).sum(1), np.arange(len(forms))
    padded = np.zeros((len(forms), codes.shape[1] + 2 + 2 * _REACH), dtype=np.uint64)
    padded[:, _REACH + 1 : _REACH + 1 + codes.shape[1]] = codes
    padded[:, _REACH], padded[words, _REACH + 1 + lengths] = _BEFORE, _AFTER
    counts = lengths + 2
    places, rows = ranges(0 * counts, counts)
    around = places + np.arange(2 * _REACH + 1)[:, None]
    window = dict(zip(range(-_REACH, _REACH + 1), padded[rows, around]))
    classes = (np.isin(padded, vowels) + 2 * (padded > _AFTER))[rows, around]
    bigrams = {k: paired(window[k], window[k + 1]) for k in range(-_REACH, _REACH)}
    trigrams = [paired(bigrams[k], window[k + 2]) for k in (-2, -1, 0, 1)]
    left = lengths[rows] + 1 - places
    # Sums of these tell apart the beginnings and the endings of words.
    weights = POWERS[np.arange(padded.shape[1]) % WIDTH] * POWERS[1]
    begun = (padded * weights).cumsum(1)[:, _REACH:]
    from_end = (lengths[:, None] + 1 + _REACH - np.arange(padded.shape[1])).clip(0, WIDTH)
    ending = (padded * POWERS[from_end])[:, ::-1].cumsum(1)[:, ::-1][:, _REACH:]
    repeats = [-3, -2, 1, 2, 3]  # reduplication and doubled letters
    features = [
        *(window[k] for k in range(-3, _REACH + 1)),
        *(bigrams[k] for k in (-2, -1, 0, 1, 2)),
        *trigrams,
        begun[rows, places],
        begun[rows, places + 1],
        ending[rows, places],
        ending[rows, places + 1],
        *(begun[rows, k] for k in (1, 2, 3)),
        *(ending[words, (lengths + 1 - k).clip(0)][rows] for k in (1, 2, 3)),
        places.clip(max=8),
        left.clip(max=10),
        paired(places.clip(max=8), lengths[rows].clip(max=10)),
        paired(window[0], left.clip(max=6)),
        paired(window[0], places.clip(max=5)),
        4 ** np.arange(3) @ classes[_REACH - 1 : _REACH + 2],
        4 ** np.arange(6) @ classes[_REACH - 2 : _REACH + 4],
        sum((window[0] == window[k]) << i for i, k in enumerate([-1, *repeats])),
        sum((bigrams[0] == bigrams[k]) << i for i, k in enumerate(repeats)),
        sum((bigrams[-1] == bigrams[k - 1]) << i for i, k in enumerate(repeats)),
        (padded == ord("-")).cumsum(1)[rows, places + _REACH]
        + 2 * (codes == ord("-")).any(1)[rows],
    ]
    keys = paired(np.array(features, dtype=np.uint64).T, np.arange(len(features)))
    return Places(counts.cumsum() - counts, counts, window[0], keys)


@dataclass
class Transducer:
    edits: list[str] = stored("edits")  # the first deletes, and the second copies
    vowels: np.ndarray = stored("vowels")
    features: Index = stored("features")
    embeddings: np.ndarray = stored("embeddings", half=True)  # [features + histories, HIDDEN]
    output: np.ndarray = stored("output", half=True)  # [HIDDEN, edits]
    bias: np.ndarray = stored("bias", half=True)

    @classmethod
    def untrained(
        cls, forms: Sequence[str], edits: Sequence[list[str]], rng: np.random.Generator
    ) -> tuple[Self, Examples]:
        """Also returns the pairs' places whose edit is one that it can make."""
        counts = Counter(edit for word in edits for edit in word)
        known = list(dict.fromkeys(["", COPY, *(e for e, _ in counts.most_common(MAX_EDITS))]))
        vowels = _vowels(forms)
        places = _places(forms, vowels)
        features = Index.of(most_common(places.keys, MAX_FEATURES, above=1))[0]
        rows = len(features) + _HISTORY_SLOTS * max(len(known), _LETTER_SLOTS)
        embeddings = new_embeddings(rows, HIDDEN, 0.03, rng)
        output = random_weights((HIDDEN, len(known)), 0.1, rng)
        transducer = cls(known, vowels, features, embeddings, output, np.zeros_like(output[0]))
        return transducer, transducer._examples(places, edits)

    def _examples(self, places: Places, edits: Sequence[list[str]]) -> Examples:
        numbers = {edit: number for number, edit in enumerate(self.edits)}
        gold = np.array([numbers.get(edit, -1) for word in edits for edit in word])
        history = np.zeros((len(gold), _HISTORY_SLOTS), dtype=np.int64)
        for step in range(places.counts.max() - 1):
            rows = places.starts[places.counts > step + 1] + step
            history[rows + 1] = self._after(history[rows], gold[rows].clip(0), places.letters[rows])
        inputs = np.hstack([self.features.find(places.keys), history + self._history_starts])
        owners = np.arange(len(edits)).repeat(places.counts)
        return Examples(owners[gold >= 0], inputs[gold >= 0].astype(np.int32), gold[gold >= 0])

    @cached_property
    def _history_starts(self) -> np.ndarray:
        size = (len(self.embeddings) - len(self.features)) // _HISTORY_SLOTS
        return len(self.features) + size * np.arange(_HISTORY_SLOTS)

    @cached_property
    def _spelling(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Each edit's length, whether it copies, its other letters' hash, and its last letter."""
        written = [edit.removeprefix(COPY) for edit in self.edits]
        lengths = np.array([min(len(edit), WIDTH) for edit in self.edits])
        copies = np.array([edit[:1] == COPY for edit in self.edits])
        last = np.array([ord(edit[-1]) if edit else 0 for edit in written], dtype=np.uint64)
        return lengths, copies, hashes(written), last

    def _after(self, history: np.ndarray, edits: np.ndarray, letters: np.ndarray) -> np.ndarray:
        """The last two edits, the last that wrote new letters, the last letters of the last two
        that wrote any, and how many letters are written."""
        lengths, _, _, last = (part[edits] for part in self._spelling)
        letter = np.where(last > 0, last, letters) % np.uint64(_LETTER_SLOTS)
        after = history.copy()
        after[:, 0], after[:, 1] = edits, history[:, 0]
        after[:, 2] = np.where(last > 0, edits, history[:, 2])
        after[:, 3] = np.where(lengths > 0, letter, history[:, 3])
        after[:, 4] = np.where(lengths > 0, history[:, 3], history[:, 4])
        after[:, 5] = np.minimum(history[:, 5] + lengths, 10)
        return after

    def trained(self, examples: Examples, steps: int, rng: np.random.Generator) -> Self:
        """A copy that has been trained further."""
        table, output, bias = self.embeddings.copy(), self.output.copy(), self.bias.copy()
        batches = [
            (SparseBatch.of(examples.inputs[rows]), examples.edits[rows])
            for rows in shuffled_batches(np.arange(len(examples.edits)), BATCH, steps, rng)
        ]
        sparse, dense = (
            RowAdagrad(table, EMBEDDING_RATE, 1e-3),
            Adam([output, bias], OUTPUT_RATE, steps),
        )
        for number in shuffled_epochs(len(batches), steps, rng):
            batch, gold = batches[number]
            inputs = batch.dropped(INPUT_DROPOUT, rng)
            hidden = inputs @ table[batch.used]
            gate = (hidden > 0) * dropout_mask(hidden.shape, HIDDEN_DROPOUT, rng)
            hidden *= gate
            errors = softmax(hidden @ output + bias)
            errors[np.arange(len(gold)), gold] -= 1
            errors += np.float32(1e-12)  # subnormal floats would slow the products
            sparse.step(batch.used, inputs.T @ (errors @ output.T * gate))
            dense.step(hidden.T @ errors, errors.sum(0))
        return replace(self, embeddings=halved(table), output=halved(output), bias=halved(bias))

    def search(
        self, forms: Sequence[str], begins_lemma: Callable[[np.ndarray], np.ndarray]
    ) -> tuple[np.ndarray, list[str], np.ndarray]:
        """Beam search, for likely lemmas and for less likely ones that are known.

        `begins_lemma` tells from hashes which strings begin a known lemma. Returns whose each
        lemma is, the lemmas and their probabilities.
        """
        places = _places(forms, self.vowels)
        seen = embed(self.embeddings, self.features.find(places.keys))
        count, longest = len(forms), int(places.counts.max(initial=1))
        beam = Hypotheses(
            np.arange(count),
            np.zeros(count, dtype=np.float32),
            np.zeros(count, dtype=np.uint64),
            np.zeros((count, _HISTORY_SLOTS), dtype=np.int64),
            np.zeros((count, longest), dtype=np.uint8),
        )
        finished = []
        for step in range(longest):
            rows = places.starts[beam.owners] + step
            beam = self._extend(beam, step, seen[rows], places.letters[rows], begins_lemma)
            done = places.counts[beam.owners] == step + 1
            finished.append(beam.take(done))
            beam = beam.take(~done)
        found = Hypotheses(*map(np.concatenate, zip(*finished)))
        keys = paired(found.owners, found.hashes)
        _, first, same = np.unique(keys, return_index=True, return_inverse=True)
        probabilities, found = np.bincount(same, np.exp(found.scores)), found.take(first)
        return found.owners, self._written(found, places), probabilities

    def _written(self, found: Hypotheses, places: Places) -> list[str]:
        rows, steps = found.edits.nonzero()  # the edit that deletes writes nothing
        codes = self._codes[found.edits[rows, steps]]
        letters = places.letters[places.starts[found.owners[rows]] + steps]
        codes[:, 0] = np.where(codes[:, 0] == ord(COPY), letters, codes[:, 0])
        text = str(codes[codes > 0].tobytes(), "utf-32-le", "surrogatepass")
        lengths = np.bincount(rows, (codes > 0).sum(1), len(found.owners)).astype(np.int64)
        return [text[start:end] for start, end in pairwise([0, *lengths.cumsum().tolist()])]

    @cached_property
    def _codes(self) -> np.ndarray:
        return code_points(self.edits)

    def _extend(
        self,
        beam: Hypotheses,
        step: int,
        seen: np.ndarray,
        letters: np.ndarray,
        begins_lemma: Callable[[np.ndarray], np.ndarray],
    ) -> Hypotheses:
        lengths, copies, written, _ = self._spelling
        seen += embed(self.embeddings, beam.history + self._history_starts)
        scores = np.maximum(seen, 0, out=seen) @ self.output + self.bias
        scores[letters <= _AFTER] -= copies * np.float32(1e4)
        scores -= scores.max(1, keepdims=True)
        tops = beam.scores - np.log(np.exp(scores.clip(min=-30)).sum(1))
        behind = spread(np.maximum, tops, beam.owners) - tops
        margins = np.where(begins_lemma(beam.hashes), KNOWN_MARGIN, MARGIN) - behind
        parents, edits = np.divmod(
            np.flatnonzero(scores > -margins.astype(np.float32)[:, None]), len(self.edits)
        )
        scores = scores[parents, edits]
        copied = copies[edits] * letters[parents] * POWERS[lengths[edits] - 1]
        spelled = beam.hashes[parents] * POWERS[lengths[edits]] + copied + written[edits]
        known, likely = begins_lemma(spelled), scores - behind[parents] > -MARGIN
        owners, scores = beam.owners[parents], scores + tops[parents]
        order = np.flatnonzero(known | likely)
        order = order[best_within(owners[order], scores[order], len(order))]
        kept = likely[order] & (ranks_within(owners[order]) < BEAM)
        spare = np.flatnonzero(known[order] & ~kept)
        kept[spare[ranks_within(owners[order[spare]]) < KNOWN_BEAM]] = True
        order = order[kept]
        parents, edits = parents[order], edits[order]
        paths = beam.edits[parents]
        paths[:, step] = edits
        history = self._after(beam.history[parents], edits, letters[parents])
        return Hypotheses(owners[order], scores[order], spelled[order], history, paths)
