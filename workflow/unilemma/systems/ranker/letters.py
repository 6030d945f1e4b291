"""The letters that the ranker works on, where they are not the written characters."""

import functools
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np

from unilemma.systems.ranker.storage import stored
from unilemma.text.spelling import CharacterTable

RARE_SHARE = 0.05  # a mark belongs to one side if the other has it less than this much as often
POINTED_SHARE = 0.3  # a side is pointed if this many of its words have marks of their own
_SYLLABLES = re.compile("[가-힣]+")  # Hangul's are the only ones that Unicode takes apart


def decomposed(word: str) -> str:
    return unicodedata.normalize("NFD", word)


def composed(word: str) -> str:
    return unicodedata.normalize("NFC", word)


def without_points(word: str, kept: str = "") -> str:
    """Without the marks that take no space, such as vowel points and accents."""
    return composed(decomposed(word).translate(_point_remover(kept))) or word


@functools.cache
def _point_remover(kept: str) -> CharacterTable:
    return CharacterTable(lambda c: c if c in kept or unicodedata.category(c) != "Mn" else "")


@dataclass
class Letters:
    split_syllables: bool = stored("split_syllables")
    pointed_forms: bool = stored("pointed_forms")  # as in the Hebrew Bible; the points are dropped
    pointed_lemmas: bool = stored("pointed_lemmas")  # as in Arabic dictionaries
    shared_marks: str = stored("shared_marks")  # those that forms and lemmas both have
    separators: str = stored("separators")  # the signs between the morphemes of most lemmas

    @classmethod
    def as_written(cls) -> Self:
        return cls(False, False, False, "", "")

    @classmethod
    def learn(cls, pairs: Sequence[tuple[str, str]]) -> Self:
        sides = [[_marks(pair[side]) for pair in pairs] for side in (0, 1)]
        forms, lemmas = (Counter(mark for marks in side for mark in marks) for side in sides)
        shared = {m for m, n in (forms & lemmas).items() if n >= RARE_SHARE * (forms | lemmas)[m]}
        pointed = (
            sum(bool(marks - shared) for marks in side) > POINTED_SHARE * max(len(pairs), 20)
            for side in sides
        )
        return cls(True, next(pointed), next(pointed), "".join(sorted(shared)), "")

    def of(self, word: str) -> str:
        if word.isascii():
            return word
        return self.recomposed(self.unpointed(word)) if self.pointed_forms else self.split(word)

    def unpointed(self, word: str) -> str:
        return without_points(word, self.shared_marks)

    def recomposed(self, word: str) -> str:
        """Accents joined to their letters again, but not letters into syllables."""
        return self.split(composed(word))

    def morphemes(self, lemmas: Sequence[str]) -> tuple[np.ndarray, list[str]]:
        """Whose each morpheme is, and the morphemes. All but the first keep their separator."""
        seam = re.compile(f"(?=[{re.escape(self.separators)}])")
        found = list(map(seam.split, lemmas))
        return np.arange(len(found)).repeat(list(map(len, found))), list(chain.from_iterable(found))

    def spelled(self, lemma: str) -> str:
        return composed(lemma) if self.split_syllables else lemma

    def split(self, word: str) -> str:
        if self.split_syllables and _SYLLABLES.search(word):
            return _SYLLABLES.sub(lambda run: decomposed(run[0]), word)
        return word


def _marks(word: str) -> set[str]:
    return {c for c in decomposed(word) if unicodedata.category(c) == "Mn"}
