"""Cuts a chunk (what stands between two spaces) into tokens, at punctuation and digits."""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import regex

from unilemma.text.sentences import DIGIT, END, LOWER, MARK, UNCAPITALISED, UPPER, beginning
from unilemma.text.spelling import plain_marks
from unilemma.text.tokens import ADDRESS, UNSPACED, Stored

RULE_WEIGHT = 2.0  # the log odds that labels must overcome: one clear example does not, three do
LETTERS, DIGITS, LINK, EDGE = "a", "0", "link", ""  # any other atom's kind is its own mark
_MAX_ATOMS_OF_A_FORM = 12
_MAX_ADDRESS = 2000
_LONG_WORD = 5  # from here on, length says no more about whether a word is abbreviated
# Whole grapheme clusters. The modifier apostrophe is a letter, but is typed for the mark too.
_LETTER_RUN = r"(?:(?!ʼ)(?=[\p{L}\p{M}\p{Word_Break=ALetter}])\X)+"
# \X would count back to the first of a row of flags each time.
_FLAG = r"\p{Regional_Indicator}{2}[\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}]*"
_ATOM = regex.compile(rf"({_LETTER_RUN})|((?:(?=\p{{N}})\X)+)|({_FLAG}|\X)")
_WITHIN_WORDS = regex.compile(r"[-'_\p{Word_Break=MidLetter}\p{Word_Break=ExtendNumLet}]")
_WITHIN_NUMBERS = regex.compile(r"[-.:'\p{Word_Break=MidNum}\p{Word_Break=MidNumLet}]")
_HEBREW = regex.compile(r"\p{Word_Break=Hebrew_Letter}")
_WORDLIKE = LETTERS, DIGITS
_COMMON_MARKS = ",.:?!)"  # not ";", which is a question mark after Greek words


class Atom(NamedTuple):
    """A run of letters, a run of digits, an address, or one mark. No token begins within one."""

    text: str
    kind: str


_EDGE = Atom("", EDGE)


def is_plain(text: str) -> bool:
    """A quick test that most words pass, and only what is one run of letters."""
    return text.isalpha() and "ʼ" not in text


def atoms_of(chunk: str) -> list[Atom]:
    hopeful = len(chunk) <= _MAX_ADDRESS and ("@" in chunk or "/" in chunk or "w." in chunk.lower())
    if hopeful and (link := ADDRESS.search(chunk)):
        before, after = chunk[: link.start()], chunk[link.end() :]
        return [*_atoms(before), Atom(link[0], LINK), *atoms_of(after)]
    return _atoms(chunk)


def _atoms(text: str) -> list[Atom]:
    return [
        Atom(letters, LETTERS) if letters else Atom(digits, DIGITS) if digits else _mark(mark)
        for letters, digits, mark in _ATOM.findall(text)
    ]


@functools.lru_cache(1 << 10)
def _mark(text: str) -> Atom:
    return Atom(text, plain_marks(text))


class Gap(NamedTuple):
    """A place between two atoms, with one more atom on each side."""

    before: Atom
    left: Atom
    right: Atom
    after: Atom
    following: str  # how the text after `right` begins, where that is a full stop

    @property
    def kind(self) -> str:
        return f"{self.left.kind} {self.right.kind}"

    def features(self, cut_before: bool) -> list[str]:
        before, left, right, after = atoms = self[:4]
        kinds = [atom.kind for atom in atoms]
        shapes = [_shape(a.text) if a.kind == LETTERS else a.kind for a in atoms]
        gap = self.kind
        features = [
            gap,
            f"{gap} before {kinds[0]} {cut_before}",
            f"{gap} after {kinds[3]} {self.following}",
            f"{gap} between {kinds[0]} {kinds[3]} {cut_before}",
            f"{gap} shapes {shapes[0]} {shapes[1]} {shapes[2]} {shapes[3]} {self.following}",
        ]
        for place, atom in enumerate(atoms):
            if atom.kind in _WORDLIKE:
                features += (
                    f"{gap} shape {place} {shapes[place]}",
                    f"{gap} length {place} {min(len(atom.text), _LONG_WORD)}",
                )
            if atom.kind not in (DIGITS, LINK, EDGE):
                features.append(f"{gap} text {place} {atom.text.lower()}")
        first, second = (left, after) if left.kind == LETTERS else (before, right)
        if first.kind == LETTERS and first.text.lower()[-3:] in second.text.lower():
            features.append(f"{gap} reduplicated")
        return features


def _shape(word: str) -> str:
    return "capitals" if word.isupper() else beginning(word)


def _gaps(atoms: Sequence[Atom], following: str) -> Iterator[Gap]:
    padded = [_EDGE, *atoms, _EDGE]
    for index in range(1, len(atoms)):
        coming = ""
        if atoms[index].kind == ".":
            rest = "".join(atom.text for atom in atoms[index + 1 : index + 4])
            coming = beginning(rest) if rest else MARK
            coming = following if coming == MARK else coming
        yield Gap(padded[index - 1], padded[index], padded[index + 1], padded[index + 2], coming)


@dataclass
class Marks:
    """Unicode's rules, what the known forms add to them, and what labelled sentences correct."""

    inner: str = ""  # marks that belong to a word in each of these places
    initial: str = ""
    final: str = ""
    forms: frozenset[str] = frozenset()  # known forms that have several atoms, as keys
    abbreviations: frozenset[str] = frozenset()  # as written, without their full stop
    disputed: frozenset[str] = frozenset()  # the kinds of gap where labels depart from the rules
    weights: dict[str, float] = field(default_factory=dict)  # for a cut, by feature

    def stored(self) -> Stored:
        return {
            "inner": self.inner,
            "initial": self.initial,
            "final": self.final,
            "forms": sorted(self.forms),
            "abbreviations": sorted(self.abbreviations),
            "disputed": sorted(self.disputed),
            "weights": self.weights,
        }

    @classmethod
    def load(cls, stored: Stored) -> Self:
        return cls(
            stored["inner"],
            stored["initial"],
            stored["final"],
            frozenset(stored["forms"]),
            frozenset(stored["abbreviations"]),
            frozenset(stored["disputed"]),
            stored["weights"],
        )

    @functools.cached_property
    def _named(self) -> frozenset[str]:
        """The words that a known form, an abbreviation or a weight singles out."""
        names = (name.rpartition(" ")[2] for name in self.weights)
        forms = (form[:-1] for form in self.forms)
        return frozenset([*names, *forms, *map(str.lower, self.abbreviations)])

    def shape_of(self, word: str, mark: str, key: str) -> tuple[str, str, int] | None:
        """For a plain word with a common mark after it. Chunks of one shape are cut alike, and
        end a sentence alike."""
        if mark not in _COMMON_MARKS or key in self._named:
            return None
        return mark, _shape(word), min(len(word), _LONG_WORD)

    def cut(self, chunk: str, following: str, key: Callable[[str], str]) -> list[str]:
        atoms = atoms_of(chunk)
        if len(atoms) == 1:
            return [chunk]
        cuts = [True]
        for gap, cut in self.by_rule(atoms, following):
            if gap.kind in self.disputed:
                evidence = sum(self.weights.get(name, 0) for name in gap.features(cuts[-1]))
                cut = evidence + (RULE_WEIGHT if cut else -RULE_WEIGHT) > 0
            cuts.append(cut)
        offsets = itertools.accumulate((len(atom.text) for atom in atoms), initial=0)
        bounds = itertools.compress(offsets, [*cuts, True])
        tokens = [chunk[start:end] for start, end in itertools.pairwise(bounds)]
        return self._rejoined(tokens, key) if self.forms and len(tokens) > 1 else tokens

    def _rejoined(self, tokens: list[str], key: Callable[[str], str]) -> list[str]:
        """A known form is never cut."""
        joined, start = [], 0
        while start < len(tokens):
            end = min(len(tokens), start + _MAX_ATOMS_OF_A_FORM)
            while end > start + 1 and key("".join(tokens[start:end])) not in self.forms:
                end -= 1
            joined.append("".join(tokens[start:end]))
            start = end
        return joined

    def by_rule(self, atoms: Sequence[Atom], following: str) -> Iterator[tuple[Gap, bool]]:
        """Each gap, and whether it is cut."""
        quoted = atoms[0].kind == "'" and "'" not in self.initial
        for index, gap in enumerate(_gaps(atoms, following)):
            before, left, right, after, _ = gap
            if left.kind in _WORDLIKE and right.kind in _WORDLIKE:
                joined = not UNSPACED.match(left.text[-1]) and not UNSPACED.match(right.text)
            elif left.kind in _WORDLIKE:
                if after.kind in _WORDLIKE:
                    joined = self._is_inner(left, right, after)
                elif right.kind == ".":
                    dotted = before.kind == "." and left.kind == LETTERS and len(left.text) <= 2
                    joined = after.kind != "." and (
                        dotted or self.is_abbreviation(left.text, gap.following)
                    )
                else:
                    joined = self._is_final(atoms[index - 2] if index > 1 else _EDGE, gap, quoted)
            elif right.kind in _WORDLIKE:
                if before.kind in _WORDLIKE:
                    joined = self._is_inner(before, left, right)
                else:
                    joined = self._is_initial(before, left, right)
            else:
                joined = left.kind == right.kind and left.kind in (".", "-", *self.inner)
            yield gap, not joined

    def is_abbreviation(self, word: str, following: str) -> bool:
        """Whether a full stop after the word belongs to it."""
        if word[-1].isdigit():
            return following in (LOWER, UNCAPITALISED)  # an ordinal
        is_initial = len(word) == 1 and word.isupper() and following == UPPER
        is_short = len(word) < _LONG_WORD and following == LOWER
        return is_short or is_initial or (word in self.abbreviations and following != END)

    def _is_inner(self, left: Atom, mark: Atom, right: Atom) -> bool:
        if left.kind == right.kind == DIGITS:
            return mark.kind != ";" and bool(_WITHIN_NUMBERS.fullmatch(mark.kind))
        if mark.kind in self.inner:
            return True
        if UNSPACED.match(left.text[-1]) or UNSPACED.match(right.text):
            return False
        if mark.kind == ".":  # but for a space left out between two sentences
            return len(left.text) <= 3 or not (left.text.islower() and right.text.istitle())
        if mark.kind == '"':
            return bool(_HEBREW.match(left.text) and _HEBREW.match(right.text))
        if mark.kind == ":" and beginning(right.text) == DIGIT:
            return False
        return bool(_WITHIN_WORDS.fullmatch(mark.kind))

    def _is_initial(self, before: Atom, mark: Atom, word: Atom) -> bool:
        if mark.kind == "-":  # a sign or an elided compound, and no dash
            return before.kind != "-" and beginning(word.text) in (LOWER, DIGIT)
        return word.kind == LETTERS and (mark.text.isalpha() or mark.kind in self.initial)

    def _is_final(self, earlier: Atom, gap: Gap, quoted: bool) -> bool:
        before, word, mark, after, _ = gap
        if mark.kind == "-":
            return after.kind != "-"
        if word.kind != LETTERS:
            return False
        if mark.kind != "'" or mark.text.isalpha():
            return mark.kind in self.final or mark.text.isalpha()
        # In k'iche', the first apostrophe shows that the last is a letter.
        has_another = before.kind == "'" and earlier.kind == LETTERS
        return not quoted and ("'" in self.final or has_another or bool(_HEBREW.match(word.text)))
