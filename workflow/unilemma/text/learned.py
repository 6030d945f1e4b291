"""The tokenizer of users' models: Unicode's rules, and whatever labels have taught it."""

import functools
import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Generic, Self, TypeVar

from unilemma.text import sentences
from unilemma.text.marks import UNSPACED, Marks, atoms_of, gaps_of
from unilemma.text.sentences import END, LOWER, SURELY_CLOSING, TERMINAL, UNCAPITALISED
from unilemma.text.tokens import CONTROLS, Stored, Token, Tokenizer
from unilemma.text.words import Words, key_of, written_words

_REMEMBERED = 1 << 19  # chunks
_MAX_REMEMBERED_LENGTH = 100
_ZERO_WIDTH_SPACE = "\u200b"

Item = TypeVar("Item", str, Token)
Reading = Sequence[Token | None]  # None stands after a sentence


@dataclass
class LearnedTokenizer(Tokenizer):
    language: str
    marks: Marks = field(default_factory=Marks)
    words: Words = field(default_factory=Words)
    ends: dict[str, bool] = field(default_factory=dict)  # by situation, where labels overrule

    def __reduce__(self) -> tuple[Callable[[Stored], Self], tuple[Stored]]:
        return self.load, (self.stored(),)  # without what it remembers

    def stored(self) -> Stored:
        return {
            "kind": "learned",
            "language": self.language,
            "marks": self.marks.stored(),
            "words": self.words.stored(),
            "ends": self.ends,
        }

    @classmethod
    def load(cls, stored: Stored) -> Self:
        marks, words = Marks.load(stored["marks"]), Words.load(stored["words"])
        return cls(stored["language"], marks, words, stored["ends"])

    def split(self, paragraph: str) -> list[list[str]]:
        return self._words.read(paragraph)

    def tokens(self, paragraph: str) -> list[list[Token]]:
        return self._tokens.read(paragraph)

    def sentences(self, paragraph: str) -> list[str]:
        texts, end = [], 0
        paragraph = CONTROLS.sub("", paragraph)
        for tokens in self.tokens(paragraph):
            start = end
            for token in tokens:
                end = paragraph.find(token.form, end) + len(token.form)
            texts.append(paragraph[start:end].strip())
        return texts

    def most_sentences(self, text: str) -> int:
        return 1 + len(TERMINAL.findall(text)) + sum(map(text.count, self._other_terminals))

    @functools.cached_property
    def _words(self) -> "_Reader[str]":
        return _Reader(self, lambda token: token.words)

    @functools.cached_property
    def _tokens(self) -> "_Reader[Token]":
        return _Reader(self, lambda token: (token,))

    @functools.cached_property
    def _other_terminals(self) -> frozenset[str]:
        return frozenset({";", *(situation[0] for situation, ends in self.ends.items() if ends)})

    def key(self, token: str) -> str:
        return key_of(self.spelling, token)

    def depends_on_context(self, chunk: str) -> bool:
        """Whether a sentence might end within or after the chunk."""
        return not chunk.isalpha() and bool(
            TERMINAL.search(chunk) or not self._other_terminals.isdisjoint(chunk)
        )

    def read(self, chunk: str, following: str) -> Reading:
        """`following` is how the next chunk begins, or nothing if no sentence can end here."""
        forms = self.forms(chunk, following)
        if not following:
            return [token for form in forms for token in self._tokens_of(form)]
        reading: list[Token | None] = []
        pending = False
        for index, form in enumerate(forms):
            if pending and not (SURELY_CLOSING.match(form) or TERMINAL.match(form)):
                reading.append(None)
                pending = False
            reading += self._tokens_of(form)
            # Only the marks of other scripts need no space after them.
            pending = pending or bool(
                TERMINAL.fullmatch(form)
                and index + 1 < len(forms)
                and not sentences.CLOSING.fullmatch(forms[-1] if index + 2 == len(forms) else "")
                and (form not in ".?!…" or UNSPACED.match(forms[index + 1]))
            )
        if forms:
            situation, by_rule = self.ending(forms, following)
            if self.ends.get(situation, by_rule):
                reading.append(None)
        return reading

    def forms(self, chunk: str, following: str) -> list[str]:
        if chunk.isalpha() and "ʼ" not in chunk:
            return [self.spelling.clean(chunk)]
        parts = chunk.split(_ZERO_WIDTH_SPACE) if UNSPACED.search(chunk) else [chunk]
        cleaned = (self.spelling.clean(CONTROLS.sub("", part)) for part in parts)
        return [
            form for part in cleaned if part for form in self.marks.cut(part, following, self.key)
        ]

    def ending(self, forms: Sequence[str], following: str) -> tuple[str, bool]:
        """The situation at the end of a chunk, and whether a sentence ends there by rule."""
        last, word, closed = sentences.ending(forms)
        mark, abbreviated = last[-1], False
        if mark == "." and last.strip("."):
            abbreviated = True
        elif last == "." and word and following != LOWER:
            *_, gap = gaps_of(atoms_of(word + last), following)
            abbreviated = self.marks.is_abbreviation(gap.before, gap.left, following)
        return (
            sentences.situation(mark, abbreviated, closed, following),
            sentences.ends_by_rule(mark, word, abbreviated, following),
        )

    def _tokens_of(self, form: str) -> list[Token]:
        key = self.key(form)
        split = self.words.split(key, form[0].isupper())
        if not split:
            return [Token(form, (form,))]
        words = written_words(self.spelling, form, key, split)
        if not self.words.multiword and "".join(words) == form:
            return [Token(word, (word,)) for word in words]
        return [Token(form, tuple(words))]


class _Reader(dict[str, tuple[Item, ...] | None], Generic[Item]):
    """Each distinct chunk is decided once. One that depends on its context is held as None."""

    def __init__(
        self, tokenizer: LearnedTokenizer, items: Callable[[Token], Iterable[Item]]
    ) -> None:
        self.tokenizer, self.items_of = tokenizer, items
        self.in_context: dict[tuple[str, str], list[list[Item]]] = {}

    def __missing__(self, chunk: str) -> tuple[Item, ...] | None:
        found = None
        if not self.tokenizer.depends_on_context(chunk):
            found = tuple(self._parts(chunk, "")[0])
        if len(self) >= _REMEMBERED:
            self.clear()
        if len(chunk) <= _MAX_REMEMBERED_LENGTH:
            self[chunk] = found
        return found

    def _parts(self, chunk: str, following: str) -> list[list[Item]]:
        """The chunk's items, with a new list wherever a sentence has ended."""
        parts: list[list[Item]] = [[]]
        for token in self.tokenizer.read(chunk, following):
            if token:
                parts[-1] += self.items_of(token)
            else:
                parts.append([])
        return parts

    def _parts_before(self, chunk: str, following: str) -> list[list[Item]]:
        parts = self.in_context.get((chunk, following))
        if parts is None:
            parts = self._parts(chunk, following)
            if len(self.in_context) >= _REMEMBERED:
                self.in_context.clear()
            if len(chunk) <= _MAX_REMEMBERED_LENGTH:
                self.in_context[chunk, following] = parts
        return parts

    def read(self, paragraph: str) -> list[list[Item]]:
        chunks = paragraph.split()
        known = list(map(self.__getitem__, chunks))
        known.append(None)
        flat = itertools.chain.from_iterable
        result: list[list[Item]] = [[]]
        done, small = 0, ""
        while (index := known.index(None, done)) < len(chunks):
            result[-1] += flat(known[done:index])  # type: ignore[arg-type]
            done = index + 1
            while done < len(chunks) and known[done] and SURELY_CLOSING.fullmatch(chunks[done]):
                done += 1
            following = sentences.beginning(chunks[done]) if done < len(chunks) else END
            if following == LOWER:
                following = small = small or (UNCAPITALISED if paragraph.islower() else LOWER)
            first, *others = self._parts_before(chunks[index], following)
            result[-1] += first
            result += map(list, others)
            if done > index + 1:  # quotes that close after a space
                (result[-1] or result[len(result) - 2]).extend(flat(known[index + 1 : done]))  # type: ignore[arg-type]
        result[-1] += flat(known[done:index])  # type: ignore[arg-type]
        return list(filter(None, result))
