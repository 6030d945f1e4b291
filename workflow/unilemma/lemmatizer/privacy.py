"""Keeps a text's addresses and numbers out of a model, which its owner may well publish.

Each gives way to a placeholder, so that the words around it keep their context. In use they are
copied, so nothing is lost by not knowing them.
"""

import re
from collections.abc import Collection, Container

import numpy as np

from unilemma.core.running_text import RunningText
from unilemma.text.tokens import Token

ADDRESS_PLACEHOLDER, NUMBER_PLACEHOLDER = "@", "0"
_MAY_HAVE_ADDRESS = re.compile(r"[.@/:]\w")
_ADDRESS = re.compile(
    r"://|(?i:www\.|mailto:)|@[\w-]{1,63}\.\w|^\W?@\w|\w{3}\.[a-z]{2,4}\b|\w\.\w{2,9}/"
)
_CLOSING = ".,;:!?)]\"'»”’"
_THREE_DIGITS = re.compile(r"\d\D*+\d\D*+\d")
# Where tones are written as digits, a syllable has up to three.
_MORE_THAN_A_TONE = re.compile(r"\d{4}|\d\W+\d|^\d\d")
_TONAL_SHARE = 0.05


def without_addresses(paragraph: str) -> str:
    """Before tokenizing, which might cut an address into pieces that look like words."""
    if not _MAY_HAVE_ADDRESS.search(paragraph):
        return paragraph
    return " ".join(
        ADDRESS_PLACEHOLDER + chunk[len(chunk.rstrip(_CLOSING)) :]
        if not chunk.isalpha() and _ADDRESS.search(chunk)
        else chunk
        for chunk in paragraph.split(" ")
    )


class Redactor:
    """The labelled forms are the user's own choice, and stay."""

    def __init__(self, labelled: Container[str], forms: Collection[str]) -> None:
        """`forms` show whether the spelling has digits for letters or tones."""
        mixed = (f for f in forms if not f.isalpha() and f[0].isalpha() and re.search(r"\d", f))
        is_tonal = sum(1 for _ in mixed) > _TONAL_SHARE * len(forms)
        self._labelled, self._number = labelled, _MORE_THAN_A_TONE if is_tonal else _THREE_DIGITS

    def word(self, word: str) -> str:
        if word.isalpha() or word in self._labelled:
            return word
        if _ADDRESS.search(word):
            return ADDRESS_PLACEHOLDER
        has_letters = any(map(str.isalpha, word))
        is_number = self._number.search(word) if has_letters else any(map(str.isdigit, word))
        return NUMBER_PLACEHOLDER if is_number else word

    def sentence(self, sentence: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(self.word, sentence))

    def tokens(self, sentence: list[Token]) -> list[Token]:
        return [Token(self.word(t.form), self.sentence(t.words), t.space_after) for t in sentence]

    def text(self, text: RunningText) -> RunningText:
        numbers: dict[str, int] = {}
        renumbered = [numbers.setdefault(self.word(word), len(numbers)) for word in text.words]
        return RunningText(list(numbers), np.array(renumbered, dtype=np.int32)[text.tokens])
