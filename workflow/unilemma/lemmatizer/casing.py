"""Gives lemmas their capitals back, since the systems work in lower case."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np

from unilemma.core.example import Example
from unilemma.core.grouping import count_lemmas
from unilemma.core.running_text import RunningText
from unilemma.text.sentences import opens
from unilemma.text.spelling import Spelling

# A form without a capital, or where in the sentence it has one.
LOWER, OPENING, INSIDE = "lower", "opening", "inside"
# What the text and the tables say of a word.
NAME, COMMON, FREQUENT, UNKNOWN = "name", "common", "frequent", "unknown"
LABELLED = "labelled"  # the labels have its lemma, from a form in lower case
MIN_FREQUENT = 3  # occurrences in a text without capitals
DEFAULT_WEIGHT = 3  # how many labels it takes to overturn a default
MIN_SHARED_STEM = 2


def _place(form: str, opening: bool) -> str:
    if form == form.lower():
        return LOWER
    return OPENING if opening and form[1:] == form[1:].lower() else INSIDE


def _keeps_by_default(place: str, evidence: str, inflected: bool) -> bool:
    if evidence in (NAME, COMMON, LABELLED):
        return evidence == NAME
    # An unknown word that inflects regularly is an ordinary one if its capital is explained.
    return place == INSIDE or (evidence == UNKNOWN and not inflected)


@dataclass
class Casing:
    labelled: dict[str, str] = field(default_factory=dict)  # "place lemma" -> as it was written
    names: dict[str, str] = field(default_factory=dict)  # words that usually have capitals
    common: str = ""  # lines of words that usually do not
    frequent: str = ""  # lines of words from a text that has no capitals at all
    # "place evidence inflected" -> whether a new lemma keeps its form's capital, by the labels
    keeps: dict[str, bool] = field(default_factory=dict)

    @classmethod
    def learn(
        cls,
        labelled: Sequence[Example],
        listed: Iterable[str],
        texts: Iterable[RunningText],
        spelling: Spelling,
    ) -> Self:
        """`listed` are the lemmas of the tables and the dictionary, in their own case."""
        usual = {spelling.fold(word): word for word in sorted(listed)}  # lower case comes last
        counts: Counter[str] = Counter()
        caseless: Counter[str] = Counter()
        for text in texts:
            (counts if text.has_capitals else caseless).update(_telling_counts(text))
        usual |= {spelling.fold(word): word for word, _ in reversed(counts.most_common())}
        places = [
            _place(e.form, opens(e.sentence[e.position - 1] if e.position else None))
            for e in labelled
        ]
        written = count_lemmas(
            (f"{p} {spelling.fold(e.lemma)}", e.lemma) for p, e in zip(places, labelled)
        )
        casing = cls(
            {key: found.most_common(1)[0][0] for key, found in written.items()},
            {word: spelled for word, spelled in usual.items() if spelled != word},
            "\n".join(word for word, spelled in usual.items() if spelled == word),
            "\n".join(
                w for w, count in caseless.items() if count >= MIN_FREQUENT and w not in usual
            ),
        )
        casing._learn_keeps(labelled, places, counts, spelling)
        return casing

    def _learn_keeps(
        self,
        labelled: Sequence[Example],
        places: list[str],
        counts: Counter[str],
        spelling: Spelling,
    ) -> None:
        """From the lemmas that have one label with a capital, which are the most like new ones."""
        lemmas = Counter((p == LOWER, spelling.fold(e.lemma)) for p, e in zip(places, labelled))
        votes: dict[tuple[str, str, bool], list[bool]] = {}
        for example, place in zip(labelled, places):
            word, lemma = spelling.fold(example.form), spelling.fold(example.lemma)
            if place != LOWER and lemmas[False, lemma] == 1:
                # Its own sentence is among the texts, as a new word's would not be.
                alone = place == INSIDE and counts[example.form] <= 1 and word in self.names
                evidence = self._evidence({word, lemma} - {word} if alone else (word, lemma))
                evidence = LABELLED if lemmas[True, lemma] else evidence
                votes.setdefault((place, evidence, word != lemma), []).append(
                    example.lemma != lemma
                )
        inside = [vote for (place, *_), found in votes.items() if place == INSIDE for vote in found]
        # Some treebanks write even the lemmas of names in lower case.
        lowers_all = len(inside) >= 10 and sum(inside) < len(inside) / 10
        for case in _CASES:
            found, default = votes.get(case, []), _keeps_by_default(*case) and not lowers_all
            self.keeps[_key(*case)] = (
                sum(found) + DEFAULT_WEIGHT * default > (len(found) + DEFAULT_WEIGHT) / 2
            )

    def stored(self) -> dict[str, Any]:
        return {
            "labelled": self.labelled,
            "names": self.names,
            "common": self.common,
            "frequent": self.frequent,
            "keeps": self.keeps,
        }

    @classmethod
    def load(cls, stored: dict[str, Any]) -> Self:
        if "keeps_capitals" in stored:  # format 1
            keeps = {} if stored["keeps_capitals"] else {_key(*case): False for case in _CASES}
            return cls(stored["labelled"], stored["names"], "\n".join(stored["common"]), "", keeps)
        return cls(*(stored[key] for key in ("labelled", "names", "common", "frequent", "keeps")))

    @cached_property
    def _common(self) -> frozenset[str]:
        return frozenset(self.common.split("\n"))

    @cached_property
    def _frequent(self) -> frozenset[str]:
        return frozenset(self.frequent.split("\n"))

    def _evidence(self, words: Iterable[str]) -> str:
        found = UNKNOWN
        for word in words:
            if word in self.names or word in self._common:
                return NAME if word in self.names else COMMON
            found = FREQUENT if word in self._frequent else found
        return found

    def is_acronym(self, form: str, word: str) -> bool:
        """Written in capitals here and usually, so that its last letters are no ending."""
        return len(form) > 1 and form.isupper() and self.names.get(word) == form

    def words(self) -> Iterable[str]:
        return *self.common.split("\n"), *self.frequent.split("\n"), *self.names

    def usual_spelling(self, word: str) -> str | None:
        """How a word is written inside a sentence, if the text or the tables show it."""
        return self.names.get(word) or (word if word in self._common else None)

    def labelled_spelling(self, word: str, lemma: str, spelling: Spelling) -> str:
        """The same for a labelled word, which otherwise has the capitals of its lemma."""
        known = (self.labelled.get(f"{place} {lemma}") for place in (LOWER, INSIDE, OPENING))
        written = next(filter(None, known), lemma)
        by_lemma = word if written == lemma else _with_capitals_of(written, word, spelling)
        return self.usual_spelling(word) or by_lemma

    def restore(self, form: str, lemma: str, opening: bool, spelling: Spelling) -> str:
        place = _place(form, opening)
        if known := self.labelled.get(f"{place} {lemma}"):
            return known
        if place == LOWER:
            return lemma
        elsewhere = (LOWER, INSIDE) if place == OPENING else (OPENING,)
        for known in filter(None, (self.labelled.get(f"{other} {lemma}") for other in elsewhere)):
            if place == OPENING or known != lemma:
                return known
        word = spelling.fold(form)
        evidence = (
            LABELLED if f"{LOWER} {lemma}" in self.labelled else self._evidence((word, lemma))
        )
        case = place, evidence, word != lemma
        if not self.keeps.get(_key(*case), _keeps_by_default(*case)):
            return lemma
        return self.names.get(lemma) or _with_capitals_of(
            self.names.get(word, form), lemma, spelling
        )


_CASES = [
    (place, evidence, inflected)
    for place in (OPENING, INSIDE)
    for evidence in (NAME, COMMON, FREQUENT, UNKNOWN, LABELLED)
    for inflected in (False, True)
]


def _key(place: str, evidence: str, inflected: bool) -> str:
    return f"{place} {evidence} {'inflected' if inflected else 'unchanged'}"


def _telling_counts(text: RunningText) -> dict[str, int]:
    """How often each spelling occurs. A capital where a sentence opens shows nothing."""
    opening = np.array([opens(word) for word in text.words])[text.tokens[:-1]]
    lower = np.array([word == word.lower() for word in text.words])[text.tokens[1:]]
    counts = np.bincount(text.tokens[1:][lower | ~opening], minlength=len(text.words))
    return {w: n for w, n in zip(text.words, counts.tolist()) if n and w.lower() != w.upper()}


def _with_capitals_of(form: str, lemma: str, spelling: Spelling) -> str:
    """Copy the case letter by letter while the two agree, passing over compound marks.

    The lemma may start inside the form, as `Themba` does in `uThemba`.
    """
    if form[1:].islower() and form[0].isupper() and spelling.fold(form[0]) == lemma[:1]:
        return form[0] + lemma[1:]  # the usual case, without the loop
    capital = next((i for i, letter in enumerate(form) if letter != letter.lower()), 0)
    starts_there = spelling.fold(form[capital:]).startswith(lemma[:MIN_SHARED_STEM])
    letters, place = [], capital if starts_there else 0
    for index, letter in enumerate(lemma):
        if spelling.fold(form[place : place + 1]) == letter:
            letters.append(form[place])
            place += 1
        elif letter.isalnum():
            rest = lemma[index:]
            if not letters:
                rest = spelling.upper(rest[0]) + rest[1:]
            return "".join(letters) + (
                spelling.upper(rest) if form.isupper() and len(form) > 1 else rest
            )
        else:
            letters.append(letter)
            place += form[place : place + 1] == "-"
    return "".join(letters)
