"""Which neighbours go with which kind of rule, learned from the self-labelled text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from unilemma.core.example import Example
from unilemma.systems.ranker.candidates import Candidates
from unilemma.systems.ranker.edits import CUTS
from unilemma.systems.ranker.hashing import (
    DEPTH,
    Counts,
    Index,
    Words,
    hashes,
    paired,
    ranks_within,
)
from unilemma.systems.ranker.vocabulary import Vocabulary

OFFSETS = -2, -1, 1, 2
FUNCTION_WORDS = 200  # neighbours known by their whole form; the rest are known by their ending
KINDS = 512  # of neighbour. The last one means that there is no occurrence
CLASSES = 800
OCCURRENCES = 12  # kept for each word of the text
SMOOTHING = 300
LABELLED_SMOOTHING = 3
NEARNESS = np.array([0.4, 0.8, 0.8, 0.4])  # neighbours are not independent, so each counts for less


def classes_of(candidates: Candidates) -> np.ndarray:
    """[2, candidates]: the change with the form's ending, and the lemma's ending."""
    owners, forms, lemmas, rules, _ = candidates
    removed = forms.suffixes[owners, (rules % CUTS).clip(1, DEPTH)]
    return np.stack([paired(removed, rules), paired(lemmas.suffixes[:, 2], rules == 0)])


@dataclass
class Neighbours:
    whole: Index
    endings: Index
    seen: np.ndarray  # [words + 1, OCCURRENCES, offsets]: the kinds around each word of the text

    @classmethod
    def learn(
        cls, vocabulary: Vocabulary, tokens: np.ndarray, words: list[str], rng: np.random.Generator
    ) -> Self:
        endings = Counts.of(vocabulary.hashed.suffixes[:, 2], vocabulary.counts[:-1].clip(max=100))
        common = endings.most_common(KINDS - FUNCTION_WORDS - 3)
        whole = np.unique(Words(["", *vocabulary.words[:FUNCTION_WORDS]]).hashes)
        shape = len(vocabulary.words) + 1, OCCURRENCES, len(OFFSETS)
        neighbours = cls(Index(whole), Index(common), np.full(shape, KINDS - 1, np.int16))
        spelled = Words(words, 2)
        kinds = np.pad(neighbours.kinds(spelled)[tokens], 2)  # kind 0 is the sentence's edge
        places = rng.permutation(len(tokens)).astype(np.int32)
        rows = vocabulary.find(spelled.hashes).astype(np.int32)[tokens[places]]
        order = np.argsort(rows, kind="stable")
        order = order[rows[order] >= 0]
        ranks = ranks_within(rows[order])
        chosen = order[ranks < OCCURRENCES]
        neighbours.seen[rows[chosen], ranks[ranks < OCCURRENCES]] = _around(
            kinds, places[chosen] + 2
        )
        return neighbours

    def kinds(self, words: Words) -> np.ndarray:
        whole, ending = self.whole.find(words.hashes), self.endings.find(words.suffixes[:, 2])
        return np.where(whole >= 0, whole, FUNCTION_WORDS + 2 + ending).astype(np.int16)

    def around(self, tokens: Sequence[Example]) -> np.ndarray:
        """[tokens, offsets]"""
        words, places, sentence, start = ["", ""], [], None, 0
        for token in tokens:
            if token.sentence is not sentence:
                sentence, start = token.sentence, len(words)
                words += *sentence, "", ""
            places.append(start + token.position)
        numbers = {word: number for number, word in enumerate(dict.fromkeys(words))}
        kinds = self.kinds(Words(list(numbers), 2))[list(map(numbers.__getitem__, words))]
        return _around(kinds, np.array(places))


def _around(kinds: np.ndarray, places: np.ndarray) -> np.ndarray:
    around = kinds[places[:, None] + np.array(OFFSETS)]
    around[:, [0, 3]] *= around[:, [1, 2]] != 0  # nothing lies beyond the sentence's edge
    return around


@dataclass
class Context:
    neighbours: Neighbours
    classes: list[Index]
    lifts: np.ndarray  # [2, classes + 1, offsets, kinds]: log P(kind | class) / P(kind)

    @classmethod
    def learn(
        cls, neighbours: Neighbours, rows: np.ndarray, classes: np.ndarray, weights: np.ndarray
    ) -> Self:
        """The text's words `rows` have the `classes` [2, words] with probabilities `weights`."""
        seen = neighbours.seen[rows].astype(np.int64) + KINDS * np.arange(len(OFFSETS))
        shape = CLASSES + 1, len(OFFSETS), KINDS
        indexes, lifts = [], np.zeros((len(classes), *shape), dtype=np.float16)
        for keys, lift in zip(classes, lifts):
            indexes.append(Index(Counts.of(keys, weights).most_common(CLASSES)))
            cells = (indexes[-1].find(keys) % shape[0])[:, None, None] * shape[1] * KINDS + seen
            counts = np.bincount(
                cells.ravel(), weights.repeat(OCCURRENCES * len(OFFSETS)), lift.size
            )
            counts = counts.reshape(shape)[..., :-1]
            overall = (counts.sum(0) + 1) / (counts.sum(0) + 1).sum(1, keepdims=True)
            likely = (counts + SMOOTHING * overall) / (counts.sum(2, keepdims=True) + SMOOTHING)
            lift[:-1, :, :-1] = np.log(likely / overall)[:-1]
        return cls(neighbours, indexes, lifts)

    def find(self, classes: np.ndarray) -> np.ndarray:
        return np.stack([index.find(keys) for index, keys in zip(self.classes, classes)])

    def fit(self, classes: np.ndarray, kinds: np.ndarray) -> np.ndarray:
        """Classes [2, N] and kinds [N, ..., offsets] -> lifts [2, N, ..., offsets]."""
        starts = (
            (classes.astype(np.int64) % (CLASSES + 1) + (CLASSES + 1) * np.arange(2)[:, None])
            * len(OFFSETS)
            * KINDS
        )
        cells = starts.reshape(2, -1, *[1] * (kinds.ndim - 1)) + KINDS * np.arange(len(OFFSETS))
        return self._lifts[cells + kinds]

    @cached_property
    def _lifts(self) -> np.ndarray:
        return self.lifts.astype(np.float32).ravel()

    def describe(self, candidates: Candidates, vocabulary: Vocabulary) -> dict[str, np.ndarray]:
        """How well each candidate suits the places where the text has its form."""
        rows = vocabulary.find(candidates.forms.hashes)[candidates.owners]
        lifts = self.fit(self.find(classes_of(candidates)), self.neighbours.seen[rows]).sum((2, 3))
        lifts /= np.sqrt(vocabulary.counts[rows].clip(1, OCCURRENCES))
        return {"rule context": lifts[0], "lemma context": lifts[1]}


@dataclass
class LabelledContexts:
    """The neighbours of each lemma of the forms that the labels themselves show to be ambiguous."""

    forms: list[str]
    counts: Counts

    @classmethod
    def learn(cls, examples: Sequence[Example], neighbours: Neighbours) -> Self:
        forms, lemmas = [e.form for e in examples], [e.lemma for e in examples]
        keys = _neighbour_keys(hashes(forms), hashes(lemmas), neighbours.around(examples))
        return cls(sorted(set(forms)), Counts.of(keys.ravel()))

    def fit(self, forms: Sequence[str], lemmas: np.ndarray, kinds: np.ndarray) -> np.ndarray:
        """Lemmas [tokens, K] and kinds [tokens x K, offsets] -> lifts [tokens, K]."""
        ambiguous = set(self.forms)
        rows = np.flatnonzero([form in ambiguous for form in forms])
        width = lemmas.shape[1]
        form_hashes = hashes([forms[i] for i in rows.tolist()]).repeat(width)
        around = kinds.reshape(len(forms), width, -1)[rows].reshape(-1, len(OFFSETS))
        counts = self.counts[
            _neighbour_keys(form_hashes, hashes(lemmas[rows].ravel().tolist()), around)
        ]
        counts = counts.reshape(len(rows), width, 1 + len(OFFSETS))
        totals, seen = counts[..., :1], counts[..., 1:]
        overall = (seen.sum(1, keepdims=True) + 0.5) / (
            totals.sum(1, keepdims=True) + LABELLED_SMOOTHING
        )
        likely = (seen + LABELLED_SMOOTHING * overall) / (totals + LABELLED_SMOOTHING)
        lifts = np.zeros(lemmas.shape)
        lifts[rows] = np.log(likely / overall) @ NEARNESS
        return lifts


def _neighbour_keys(forms: np.ndarray, lemmas: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """[tokens, 1 + offsets]: the pair alone, then with each neighbour."""
    slots = np.pad(1 + kinds + KINDS * np.arange(len(OFFSETS)), ((0, 0), (1, 0)))
    return paired(paired(forms, lemmas)[:, None], slots)
