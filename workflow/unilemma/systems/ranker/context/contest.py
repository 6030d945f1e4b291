"""Tokens beside their shortlisted lemmas, with the values that the models of context share."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from unilemma.core.token_batch import TokenBatch, for_types
from unilemma.systems.ranker.context.neighbours import NeighbourKinds, around
from unilemma.systems.ranker.groups import best_within, ranges
from unilemma.systems.ranker.hashing import Words, hashes, paired
from unilemma.systems.ranker.letters import decomposed
from unilemma.systems.ranker.shortlists import Shortlists
from unilemma.text.sentences import opens

# What a token's capitals show. Any word has them where a sentence opens.
LOWER, CAPITAL, UNTELLING = range(3)
_FIRST_ACCENT_CLASS = 200  # Unicode gives vowel points lower combining classes than accents


def _initials(words: Words, count: int) -> np.ndarray:
    """[count, words]: the hashes of their first letter, their first two, and so on."""
    rows, keys = np.arange(len(words)), [np.zeros(len(words), dtype=np.uint64)]
    for k in range(1, count + 1):
        keys.append(paired(keys[-1], words.codes[rows, np.maximum(words.lengths - k, 0)]))
    return np.array(keys[1:])


@dataclass
class Passage:
    """Some sentences, and the shortlist of each of their types."""

    batch: TokenBatch
    forms: Sequence[str]  # [types]: in the ranker's letters
    shortlists: Shortlists
    kinds: NeighbourKinds | None

    @cached_property
    def words(self) -> Words:
        return Words(self.forms, 4)

    @cached_property
    def initials(self) -> np.ndarray:
        return _initials(self.words, 3)

    @cached_property
    def shapes(self) -> np.ndarray:
        """[types]: 0 without capitals, 1 with some, and 2 with nothing else."""
        written, shapes = self.batch.written, np.zeros(len(self.forms), dtype=np.int64)
        rows = (~np.fromiter(map(str.islower, written), bool, len(written))).nonzero()[0]
        words = map(written.__getitem__, rows.tolist())
        shapes[rows] = [(w != w.lower()) * (1 + (len(w) > 1 and w.isupper())) for w in words]
        return shapes

    @cached_property
    def cases(self) -> np.ndarray:
        """[tokens]"""
        batch = self.batch
        shapes = self.shapes[batch.types]
        cases, capitals = np.where(shapes > 0, CAPITAL, LOWER), (shapes == 1).nonzero()[0]
        before = batch.text[batch.places[capitals] - 1]
        cases[capitals[for_types(opens, batch.written, before)]] = UNTELLING
        return cases

    @cached_property
    def likeliest_classes(self) -> np.ndarray:
        """[2, types]: those of the scorer's best lemma. A labelled one would give a label away."""
        lists = self.shortlists
        best = best_within(lists.all_owners, lists.fields["probability"], 1)
        return (lists.fields["classes"][best].T + 1).astype(np.uint64)

    @cached_property
    def points(self) -> np.ndarray:
        """Hashes [4, types] with the vowel points that the ranker's letters leave out: the whole
        word, its end, its points alone, and the first two of them."""
        pointed = [
            "".join(c for c in decomposed(form) if unicodedata.combining(c) < _FIRST_ACCENT_CLASS)
            for form in self.batch.forms
        ]
        words = Words(pointed, 3)
        patterns = ["".join(filter(unicodedata.combining, word)) for word in pointed]
        others = hashes(patterns), hashes([pattern[:2] for pattern in patterns])
        return np.array([words.hashes, words.suffixes[:, 3], *others])

    @cached_property
    def type_kinds(self) -> np.ndarray:
        assert self.kinds
        return self.kinds(self.words)


@dataclass
class Contest:
    """A row for each shortlisted lemma of some of a passage's tokens."""

    passage: Passage
    tokens: np.ndarray  # which of the passage's
    owners: np.ndarray  # [rows]: which of `tokens`
    entries: np.ndarray  # [rows]: where among the shortlists
    labels: np.ndarray  # [rows, 2]: see `shortlists.FIELDS`

    @classmethod
    def of(cls, passage: Passage, tokens: np.ndarray) -> Self:
        lists, types = passage.shortlists, passage.batch.types[tokens]
        entries, owners = ranges(lists.starts[types], lists.sizes[types])
        labels = lists.fields.take(entries)["labels"].astype(np.float32)
        return cls(passage, tokens, owners, entries, labels)

    def of_rows(self, chosen: np.ndarray) -> "Contest":
        kept, owners = np.unique(self.owners[chosen], return_inverse=True)
        return Contest(
            self.passage, self.tokens[kept], owners, self.entries[chosen], self.labels[chosen]
        )

    def field(self, name: str) -> np.ndarray:
        return self.passage.shortlists.fields.take(self.entries)[name]

    @cached_property
    def types(self) -> np.ndarray:
        """[tokens]"""
        return self.passage.batch.types[self.tokens]

    @cached_property
    def cases(self) -> np.ndarray:
        """[tokens]"""
        return self.passage.cases[self.tokens]

    @cached_property
    def neighbours(self) -> np.ndarray:
        """[tokens, OFFSETS]: their types, or BOUNDARY."""
        return around(self.passage.batch.text, self.passage.batch.places[self.tokens])

    @cached_property
    def neighbour_kinds(self) -> np.ndarray:
        """[rows, OFFSETS]"""
        return self.passage.type_kinds.take(self.neighbours).take(self.owners, axis=0)

    @cached_property
    def _distinct(self) -> tuple[np.ndarray, np.ndarray, Words]:
        """Each row's number among the distinct entries, and those entries' types and lemmas."""
        lists = self.passage.shortlists
        distinct, numbers = lists.distinct(self.entries)
        lemmas = Words([lists.lemmas[i] for i in distinct.tolist()], 3)
        return numbers, lists.owners(distinct), lemmas

    @property
    def distinct(self) -> np.ndarray:
        """[rows]: which row of `keys` each has."""
        return self._distinct[0]

    @cached_property
    def word_keys(self) -> dict[str, np.ndarray]:
        """Those of `keys` that take the form and the lemma whole, which is all most models need."""
        _, types, lemmas = self._distinct
        forms = self.passage.words.hashes[types]
        return {
            "unchanged": (forms == lemmas.hashes).astype(np.uint64),
            "lemma": lemmas.hashes,
            "pair": paired(forms, lemmas.hashes),
        }

    @cached_property
    def keys(self) -> dict[str, np.ndarray]:
        """Hashes [distinct entries] that say what a lemma is to its form."""
        _, types, lemmas = self._distinct
        forms, initials = self.passage.words, self.passage.initials[1, types]
        unchanged, lemma_initials = self.word_keys["unchanged"], _initials(lemmas, 2)[1]
        growth = np.clip(lemmas.lengths - forms.lengths[types], -6, 6) + 6
        beginning = paired(initials, lemma_initials) * (initials != lemma_initials)
        return {
            **self.word_keys,
            "ending": paired(lemmas.suffixes[:, 2], unchanged),
            "beginning": paired(beginning, unchanged),
            "change": paired(paired(forms.suffixes[types, 2], lemmas.suffixes[:, 1]), growth),
            "long change": paired(paired(forms.suffixes[types, 3], lemmas.suffixes[:, 2]), growth),
        }
