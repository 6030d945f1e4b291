"""A small network that reads a token's window, predicts its tags, and scores its lemmas."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from unilemma.systems.ranker.context.contest import Contest
from unilemma.systems.ranker.context.tags import UNTAGGED
from unilemma.systems.ranker.groups import ranges, softmax, softmax_within, starts_of
from unilemma.systems.ranker.hashing import Index, most_common, paired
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

HIDDEN = 48
MAX_FEATURES, MAX_LEMMA_KEYS = 30_000, 5000
BATCH, EPOCHS, MIN_STEPS, MAX_STEPS = 128, 6, 120, 1500
INPUT_DROPOUT, HIDDEN_DROPOUT = 0.3, 0.2
EMBEDDING_RATE, LEMMA_RATE, TAG_RATE = 0.08, 0.05, 0.01
LEMMA_KEYS = "unchanged", "ending", "beginning", "change", "lemma", "pair"


class Windows(NamedTuple):
    """Hashes [tokens, features] each."""

    whole: np.ndarray
    around: np.ndarray  # without the token's own letters


def window_keys(contest: Contest, pointed: bool) -> Windows:
    passage, own = contest.passage, contest.types
    words, initials = passage.words, passage.initials
    whole, suffixes = words.hashes, words.suffixes.T
    classes = passage.likeliest_classes
    far_left, left, right, far_right = contest.neighbours.T
    near = np.array(
        [whole, *suffixes[1:4], initials[1], passage.shapes.astype(np.uint64), *classes]
    )
    far = near[[0, 2, 7]]
    around = [contest.cases, *near[:, left], *near[:, right], *far[:, far_left], *far[:, far_right]]
    features = [
        *around,
        *near[:, own],
        suffixes[4, own],
        initials[0, own],
        initials[2, own],
        paired(whole[own], whole[left]),
        paired(whole[own], whole[right]),
        *(passage.points[:, own] if pointed else ()),
    ]
    keys = paired(np.array(features, dtype=np.uint64).T, np.arange(len(features)))
    return Windows(keys, keys[:, : len(around)])


def _lemma_keys(contest: Contest) -> np.ndarray:
    """[distinct entries, LEMMA_KEYS]"""
    return paired(np.array([contest.keys[k] for k in LEMMA_KEYS]).T, np.arange(len(LEMMA_KEYS)))


@dataclass
class ContextNetwork:
    features: Index = stored("features")
    embeddings: np.ndarray = stored("embeddings", half=True)  # [features + 1, HIDDEN]
    lemma_keys: Index = stored("lemma_keys")
    lemma_vectors: np.ndarray = stored("lemma_vectors", half=True)  # [lemma_keys + 1, HIDDEN]
    tag_vectors: list[np.ndarray] = stored("tag_vectors", half=True)  # [HIDDEN, tags] by level

    def __call__(
        self, contest: Contest, windows: np.ndarray
    ) -> tuple[np.ndarray, list[np.ndarray]]:
        """The rows' scores, and for each level the tokens' probabilities of its tags."""
        hidden = self._hidden(windows)
        lemmas = embed(self.lemma_vectors, self.lemma_keys.find(_lemma_keys(contest)))
        scores = np.einsum("rh,rh->r", hidden[contest.owners], lemmas[contest.distinct])
        return scores, self._tags(hidden)

    def tags(self, windows: np.ndarray) -> list[np.ndarray]:
        return self._tags(self._hidden(windows))

    def _hidden(self, windows: np.ndarray) -> np.ndarray:
        return np.maximum(embed(self.embeddings, self.features.find(windows)), 0)

    def _tags(self, hidden: np.ndarray) -> list[np.ndarray]:
        return [softmax(hidden @ vectors) for vectors in self.tag_vectors]

    @classmethod
    def learn(
        cls,
        contest: Contest,
        windows: np.ndarray,
        prior: np.ndarray,
        right: np.ndarray,
        tags: Sequence[tuple[np.ndarray, int]],
        rng: np.random.Generator,
    ) -> Self:
        """The network adds to `prior` [rows] toward `right` [rows]. `tags` has, for each level,
        the tokens' numbers and how many there are."""
        features = Index.of(most_common(windows, MAX_FEATURES, above=1))[0]
        sizes = np.bincount(contest.owners, minlength=len(windows))
        contested = (sizes > 1) & (np.bincount(contest.owners, right, len(sizes)) > 0)
        keys = _lemma_keys(contest)[contest.distinct]
        lemma_keys = Index.of(
            most_common(keys[contested[contest.owners]], MAX_LEMMA_KEYS, above=2)
        )[0]
        table = new_embeddings(len(features), HIDDEN, 0.05, rng)
        vectors = np.zeros((len(lemma_keys) + 1, HIDDEN), dtype=np.float32)
        tag_vectors = [random_weights((HIDDEN, count), 0.1, rng) for _, count in tags]
        inputs, lemmas, starts = (
            features.find(windows),
            lemma_keys.find(keys),
            sizes.cumsum() - sizes,
        )

        useful = np.arange(len(sizes)) if tags else np.flatnonzero(contested)
        batches = []
        for tokens in shuffled_batches(useful, BATCH, MAX_STEPS, rng):
            rows, owners = ranges(starts[tokens], (sizes * contested)[tokens])
            window = SparseBatch.of(inputs[tokens])
            batches.append((tokens, window, rows, owners, SparseBatch.of(lemmas[rows])))
        steps = min(max(EPOCHS * len(batches), MIN_STEPS), MAX_STEPS)
        embedding_steps = RowAdagrad(table, EMBEDDING_RATE, 1e-3)
        lemma_steps, tag_steps = (
            RowAdagrad(vectors, LEMMA_RATE, 0.1),
            Adam(tag_vectors, TAG_RATE, steps),
        )
        for number in shuffled_epochs(len(batches), steps, rng):
            tokens, window, rows, owners, lemma = batches[number]
            seen = window.dropped(INPUT_DROPOUT, rng)
            hidden = seen @ table[window.used]
            gate = (hidden > 0) * dropout_mask(hidden.shape, HIDDEN_DROPOUT, rng)
            hidden *= gate
            gradient, tag_gradients = np.zeros_like(hidden), []
            for (numbers, _), output in zip(tags, tag_vectors):
                errors, gold = softmax(hidden @ output), numbers[tokens]
                errors[np.arange(len(gold)), gold] -= 1
                errors *= (gold != UNTAGGED)[:, None]
                gradient += errors @ output.T
                tag_gradients.append(hidden.T @ errors)
            tag_steps.step(*tag_gradients)
            if len(rows):
                known = lemma.dropped(INPUT_DROPOUT, rng)
                own = known @ vectors[lemma.used]
                scores = prior[rows] + np.einsum("rh,rh->r", hidden[owners], own)
                errors = (softmax_within(scores, owners) - right[rows]).astype(np.float32)[:, None]
                firsts = starts_of(owners)
                gradient[owners[firsts]] += np.add.reduceat(errors * own, firsts)
                lemma_steps.step(lemma.used, known.T @ (errors * hidden[owners]))
            embedding_steps.step(window.used, seen.T @ (gradient * gate))
        return cls(
            features, halved(table), lemma_keys, halved(vectors), list(map(halved, tag_vectors))
        )
