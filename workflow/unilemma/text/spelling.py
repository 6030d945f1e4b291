"""One spelling for words from every source, so that they can be matched."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import regex

# Soft hyphens, zero-width spaces, direction marks and byte-order marks. Joiners (U+200C, U+200D)
# stay, because they are part of spelling in Persian and in Indic scripts.
_INVISIBLE = re.compile("[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_REPLACEMENTS = {
    "bg": {"\u0301": ""},
    "ru": {"\u0301": ""},
    "ro": {"ş": "ș", "ţ": "ț", "Ş": "Ș", "Ţ": "Ț"},
}
# Here, unlike in `re`, a vowel sign is part of a word.
_COMPOUND_MARK = regex.compile(r"(?<=\w)[#_=+|](?=\w)")
# Characters that people type for one another, each with the one that stands for them all.
_LOOK_ALIKES = {
    "'": "’‘ʼʻʽʹ`´′＇᾽᾿׳ꞌ",
    '"': "״″ʺ＂",
    "-": "‐‑﹣－",
    "·": "‧∙⋅・",
}
_PLAIN_MARKS = str.maketrans({c: plain for plain, alike in _LOOK_ALIKES.items() for c in alike})
_LOOK_ALIKE = re.compile(f"[{''.join(_LOOK_ALIKES.values())}]")
_PILE_OF_MARKS = regex.compile(r"(\p{M}{32})")
_ACCENT = regex.compile(r"\P{Canonical_Combining_Class=0}")
_DOTLESS_I = {"az", "tr"}
_TWO_LETTER_CODES = {
    "aze": "az",
    "bul": "bg",
    "ces": "cs",
    "eng": "en",
    "est": "et",
    "fin": "fi",
    "lav": "lv",
    "pol": "pl",
    "ron": "ro",
    "rus": "ru",
    "swe": "sv",
    "tur": "tr",
}


class CharacterTable(dict[int, str | None]):
    """A table for `str.translate` that is filled as characters are met."""

    def __init__(self, replace: Callable[[str], str]) -> None:
        self.replace = replace

    def __missing__(self, code: int) -> str | None:
        self[code] = self.replace(chr(code)) or None
        return self[code]


def base_language(code: str) -> str:
    """`tr`, `TR`, `tr-TR`, `tr_imst` and UniMorph's `tur` all get the rules of `tr`."""
    base = re.split("[-_]", code.lower())[0]
    return _TWO_LETTER_CODES.get(base, base)


def without_compound_marks(lemma: str) -> str:
    """`kirja#kauppa` and `kirjakauppa` are one lemma in two notations."""
    return _COMPOUND_MARK.sub("", lemma)


def normalized(form: Literal["NFC", "NFD"], text: str) -> str:
    """In linear time: sorting marks is quadratic, so an absurd pile of them is sorted in parts."""
    if unicodedata.is_normalized(form, text):
        return text
    return "".join([unicodedata.normalize(form, part) for part in _PILE_OF_MARKS.split(text)])


def as_capitals(text: str) -> str:
    """Capitals often go without accents, and in Greek nearly always."""
    upper = text.upper()
    return upper if upper.isascii() else _ACCENT.sub("", normalized("NFD", upper))


def plain_marks(text: str) -> str:
    """One apostrophe for all that look like it, and so on. The length stays the same."""
    return text.translate(_PLAIN_MARKS) if _LOOK_ALIKE.search(text) else text


@dataclass(frozen=True)
class Spelling:
    language: str
    keep_case: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "language", base_language(self.language))

    def __call__(self, text: str) -> str:
        return self.fold(self.clean(text))

    def clean(self, text: str) -> str:
        """Normalise everything but case."""
        if text.isascii():
            return text
        text = normalized("NFC", text if text.isalpha() else _INVISIBLE.sub("", text))
        for old, new in _REPLACEMENTS.get(self.language, {}).items():
            text = text.replace(old, new)
        return text

    def fold(self, text: str) -> str:
        if self.keep_case:
            return text
        if self.language in _DOTLESS_I:
            text = text.replace("I", "ı")
        return text.replace("İ", "i").lower()

    def upper(self, text: str) -> str:
        return (text.replace("i", "İ") if self.language in _DOTLESS_I else text).upper()
