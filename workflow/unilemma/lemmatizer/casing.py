"""Gives lemmas their capitals back, since the systems work in lower case."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Self

from unilemma.core.example import Example
from unilemma.core.grouping import count_lemmas
from unilemma.formats.tables import Tables
from unilemma.text.spelling import Spelling

if TYPE_CHECKING:
    from unilemma.core.running_text import RunningText

# A form without a capital, or where in the sentence it has one.
LOWER, OPENING, INSIDE = "lower", "opening", "inside"
_CLOSERS = frozenset(",;)]%")


def opens(previous: str | None) -> bool:
    """Whether any word might be capitalised after this token."""
    return not previous or not (
        previous[-1].isalnum() or previous[0].isalnum() or previous in _CLOSERS
    )


def _place(form: str, opening: bool) -> str:
    return LOWER if form == form.lower() else OPENING if opening else INSIDE


@dataclass
class Casing:
    labelled: dict[str, str] = field(default_factory=dict)  # "place lemma" -> as it was written
    names: dict[str, str] = field(default_factory=dict)  # words that usually have capitals
    common: list[str] = field(default_factory=list)  # words that usually do not
    keeps_capitals: bool = True  # false where the labels write even names' lemmas in lower case

    @classmethod
    def learn(
        cls,
        labelled: Sequence[Example],
        tables: Tables,
        text: "RunningText | None",
        spelling: Spelling,
    ) -> Self:
        places = [
            _place(e.form, opens(e.sentence[e.position - 1] if e.position else None))
            for e in labelled
        ]
        written = count_lemmas(
            (f"{p} {spelling.fold(e.lemma)}", e.lemma) for p, e in zip(places, labelled)
        )
        inside = [e.lemma != e.lemma.lower() for p, e in zip(places, labelled) if p == INSIDE]
        usual = {
            lemma: tables.written.get(lemma, lemma) for ls in tables.lemmas.values() for lemma in ls
        }
        usual |= _usual_spellings(text, spelling) if text else {}
        return cls(
            {key: counts.most_common(1)[0][0] for key, counts in written.items()},
            {word: spelled for word, spelled in usual.items() if spelled != word},
            [word for word, spelled in usual.items() if spelled == word],
            len(inside) < 20 or sum(inside) > len(inside) / 10,
        )

    @cached_property
    def _common(self) -> frozenset[str]:
        return frozenset(self.common)

    def is_acronym(self, form: str, word: str) -> bool:
        """Written in capitals here and usually, so that its last letters are no ending."""
        return len(form) > 1 and form.isupper() and self.names.get(word) == form

    def restore(self, form: str, lemma: str, opening: bool, spelling: Spelling) -> str:
        place = _place(form, opening)
        if known := self.labelled.get(f"{place} {lemma}"):
            return known
        if place == LOWER or not self.keeps_capitals:
            return lemma
        elsewhere = (LOWER, INSIDE) if place == OPENING else (OPENING,)
        for known in filter(None, (self.labelled.get(f"{other} {lemma}") for other in elsewhere)):
            if place == OPENING or known != lemma:
                return known
        word = spelling.fold(form)
        for key in (word, lemma):
            if key in self.names:
                return self.names.get(lemma) or _with_capitals_of(self.names[key], lemma, spelling)
            if key in self._common:
                return lemma
        # An unknown word that inflects regularly is an ordinary one if its capital is explained.
        ordinary = opening and form[1:] == word[1:] and lemma != word
        return lemma if ordinary else _with_capitals_of(form, lemma, spelling)


def _usual_spellings(text: "RunningText", spelling: Spelling) -> Mapping[str, str]:
    """Each word's most frequent spelling. A capital where a sentence opens shows nothing."""
    import numpy as np

    opening = np.array([opens(word) for word in text.words])[text.tokens[:-1]]
    lower = np.array([word == word.lower() for word in text.words])[text.tokens[1:]]
    counts = np.bincount(text.tokens[1:][lower | ~opening], minlength=len(text.words))
    ranked = Counter(dict(zip(text.words, counts.tolist()))).most_common()
    return {
        spelling.fold(word): word
        for word, count in reversed(ranked)
        if count and word.lower() != word.upper()
    }


def _with_capitals_of(form: str, lemma: str, spelling: Spelling) -> str:
    """Copy the case letter by letter while the two agree, passing over compound marks."""
    letters, place = [], 0
    for index, letter in enumerate(lemma):
        if spelling.fold(form[place : place + 1]) == letter:
            letters.append(form[place])
            place += 1
        elif letter.isalnum():
            rest = lemma[index:]
            if not letters and form[0].isupper():
                rest = spelling.upper(rest[0]) + rest[1:]
            return "".join(letters) + (
                spelling.upper(rest) if form.isupper() and len(form) > 1 else rest
            )
        else:
            letters.append(letter)
            place += form[place : place + 1] == "-"
    return "".join(letters)
