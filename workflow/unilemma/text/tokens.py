"""Tokens, and what every tokenizer provides."""

import functools
import itertools
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import regex

from unilemma.text.spelling import Spelling

MAIL_ADDRESS = r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"
_SITE = r"[a-z]{2,12}://|www\.|(?<![\w.-])(?:[a-z\d-]{1,63}\.){1,4}[a-z]{2,6}/"
ADDRESS = regex.compile(rf"(?:{_SITE})\S*[\w/]|{MAIL_ADDRESS}", regex.I)
# The letters of scripts that are written without spaces between words.
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Yi}\p{Line_Break=Complex_Context}]")
CONTROLS = re.compile(r"[\0-\x08\x0e-\x1b\x7f]")

Stored = dict[str, Any]  # a JSON object


class Token(NamedTuple):
    """What is written as one: a word, or a multiword token such as `zum` for `zu dem`."""

    form: str
    words: tuple[str, ...]
    space_after: bool = True


def spaced_as(text: str, tokens: Iterable[Token]) -> list[Token]:
    """The tokens with the spacing of their sentence's text; unchanged if that is another text."""
    tokens, spaced, end = list(tokens), [], 0
    text = " ".join(text.split())
    for token in tokens:
        if not text.startswith(token.form, end):
            return tokens
        end += len(token.form)
        space = text.startswith(" ", end)
        spaced.append(token._replace(space_after=space) if end < len(text) else token)
        end += space
    return spaced


class Tokenizer(ABC):
    """Takes text as it was written, and gives words as `Spelling.clean` writes them."""

    language: str

    @functools.cached_property
    def spelling(self) -> Spelling:
        return Spelling(self.language)

    @abstractmethod
    def split(self, paragraph: str) -> list[list[str]]:
        """Sentences of words."""

    @abstractmethod
    def sentences(self, paragraph: str) -> list[str]:
        """The text of each sentence of a cleaned paragraph."""

    @abstractmethod
    def most_sentences(self, text: str) -> int:
        """An upper bound that is much cheaper than splitting."""

    @abstractmethod
    def stored(self) -> Stored:
        """What `load_tokenizer` takes."""

    def split_lines(self, text: str) -> Iterator[list[str]]:
        """The same, where a line break always ends a sentence."""
        return itertools.chain.from_iterable(map(self.split, text.splitlines()))

    def __call__(self, sentence: str) -> list[str]:
        """The words of one sentence."""
        return [word for words in self.split(sentence) for word in words]

    def tokens(self, paragraph: str) -> list[list[Token]]:
        """Sentences of tokens. Their spacing holds if cleaning leaves the paragraph as it is."""
        sentences = self.split(paragraph)
        # Places count every character but spaces.
        spaces = set(itertools.accumulate(map(len, paragraph.split())))
        ends = itertools.accumulate(map(len, itertools.chain.from_iterable(sentences)))
        return [[Token(w, (w,), next(ends) in spaces) for w in words] for words in sentences]


@dataclass(frozen=True)
class SpaceTokenizer(Tokenizer):
    """For text that has a sentence a line and spaces between its words."""

    language: str

    def split(self, paragraph: str) -> list[list[str]]:
        words = self.spelling.clean(paragraph).split()
        return [words] if words else []

    def sentences(self, paragraph: str) -> list[str]:
        return [paragraph]

    def most_sentences(self, text: str) -> int:
        return 1

    def stored(self) -> Stored:
        return {"kind": "spaces", "language": self.language}
