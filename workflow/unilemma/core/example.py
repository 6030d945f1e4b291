"""The record that sampling hands to every system."""

from collections.abc import Sequence
from typing import NamedTuple

MAX_WORD_LENGTH = 200  # anything longer is not a word: it is not learned from, and is copied


class Example(NamedTuple):
    """A token in its sentence. The tokens of a sentence share one tuple, so context is free."""

    sentence: tuple[str, ...]
    position: int
    lemma: str = ""
    tags: str = ""  # the part of speech, then any features, joined by "|"

    @classmethod
    def of(
        cls, form: str, lemma: str = "", left: Sequence[str] = (), right: Sequence[str] = ()
    ) -> "Example":
        return cls((*left, form, *right), len(left), lemma)

    @property
    def form(self) -> str:
        return self.sentence[self.position]

    @property
    def left(self) -> tuple[str, ...]:
        return self.sentence[: self.position]

    @property
    def right(self) -> tuple[str, ...]:
        return self.sentence[self.position + 1 :]

    @property
    def part_of_speech(self) -> str:
        return self.tags.partition("|")[0]

    @property
    def is_overlong(self) -> bool:
        return max(len(self.form), len(self.lemma)) > MAX_WORD_LENGTH

    def unlabelled(self) -> "Example":
        return Example(self.sentence, self.position)
