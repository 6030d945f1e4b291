"""The words of the raw text: how often each occurs, how often with a capital, and its relatives."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from unilemma.core.running_text import BOUNDARY, RunningText
from unilemma.systems.ranker.hashing import Counts, Index, Words, numbered

MAX_WORDS = 400_000
CONTINUATIONS = 500
MAX_CONTINUATION = 8


@dataclass
class Vocabulary:
    words: list[str]  # the most frequent first
    counts: np.ndarray  # this and `capitals` end in the value for an unknown word
    capitals: np.ndarray  # the share of occurrences inside a sentence that have one
    endings: list[str] = field(default_factory=list)  # the rules' most common; set before any use

    @classmethod
    def learn(
        cls, text: RunningText, fold: Callable[[str], str]
    ) -> tuple[Self, np.ndarray, list[str]]:
        """Also returns the text in normal spelling: its tokens, and the words that they number."""
        numbers, distinct = pd.factorize(np.array(list(map(fold, text.words)), dtype=object))
        tokens = numbers[text.tokens]
        counts = np.bincount(tokens, minlength=len(distinct))
        capital = np.array([word[:1].isupper() for word in text.words])[text.tokens[1:]]
        opens = np.array([not word[-1:].isalnum() and word != "," for word in text.words])
        inside = ~opens[text.tokens[:-1]]
        seen = np.bincount(tokens[1:], inside, len(distinct))
        capitals = np.bincount(tokens[1:], inside & capital, len(distinct)) / np.where(
            seen, seen, np.nan
        )
        order = np.argsort(-counts, kind="stable")
        order = order[order != BOUNDARY][:MAX_WORDS]
        vocabulary = cls(
            distinct[order].tolist(),
            np.append(counts[order], 0).astype(np.float32),
            np.append(capitals[order], np.nan).astype(np.float32),
        )
        return vocabulary, tokens, distinct.tolist()

    @cached_property
    def hashed(self) -> Words:
        return Words(self.words, MAX_CONTINUATION)

    @cached_property
    def _index(self) -> tuple[Index, np.ndarray]:
        keys, first = np.unique(self.hashed.hashes, return_index=True)  # long words may coincide
        return Index(keys), np.append(first, -1)

    def find(self, hashes: np.ndarray) -> np.ndarray:
        index, rows = self._index
        return rows[index.find(hashes)]

    @cached_property
    def _families(self) -> tuple[Index, csr_array]:
        words = self.hashed
        rows, cuts = np.nonzero(np.arange(words.depth + 1) <= words.lengths[:, None] - 2)
        stems, suffixes = words.stems[rows, cuts], words.suffixes[rows, cuts]
        # An ending is productive if it follows many stems that other words have too.
        productive = Counts.of(
            suffixes, (Counts.of(stems)[stems] > 1) & (words.lengths[rows] - cuts > 3)
        )
        ranked = productive.most_common(CONTINUATIONS)
        known = pd.unique(np.concatenate([Words(self.endings).hashes, ranked]))
        columns = Index(known[:CONTINUATIONS]).find(suffixes)
        index, numbers = numbered(stems[columns >= 0])
        strengths = 1 + np.log(self.counts[rows[columns >= 0]]) / 4
        shape = len(index) + 1, CONTINUATIONS
        return index, csr_array((strengths, (numbers, columns[columns >= 0])), shape)

    def continuations(self, stems: np.ndarray) -> csr_array:
        """[stems, CONTINUATIONS]: the endings that the text has after each, `endings` first."""
        index, matrix = self._families
        return matrix[index.find(stems)]
