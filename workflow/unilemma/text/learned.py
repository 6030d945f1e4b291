"""The tokenizer of users' models: Unicode's rules, and whatever labels have taught it."""

import functools
import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Generic, Self, TypeVar

import regex

from unilemma.text import sentences
from unilemma.text.marks import Marks, is_plain
from unilemma.text.sentences import END, LOWER, SURELY_CLOSING, TERMINAL, UNCAPITALISED
from unilemma.text.tokens import CONTROLS, UNSPACED, Stored, Token, Tokenizer
from unilemma.text.words import Words, key_of, written_words

_REMEMBERED = 1 << 19  # chunks
_MAX_REMEMBERED_LENGTH = 100
_CORE = regex.compile(r"\w(?:.*\w)?")
_ZERO_WIDTH_SPACE = "\u200b"

Item = TypeVar("Item", str, Token)
Key = TypeVar("Key")
Value = TypeVar("Value")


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
        return self._word_reader.read(paragraph)

    def tokens(self, paragraph: str) -> list[list[Token]]:
        return self._token_reader.read(paragraph)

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
    def _word_reader(self) -> "_Reader[str]":
        return _Reader(self, self.words_of)

    @functools.cached_property
    def _token_reader(self) -> "_Reader[Token]":
        return _Reader(self, self.tokens_of, _spaced)

    @functools.cached_property
    def _other_terminals(self) -> frozenset[str]:
        learned = (situation[0] for situation, ends in self.ends.items() if ends)
        return frozenset({";", "\N{GREEK QUESTION MARK}", *learned})

    def key(self, token: str) -> str:
        return key_of(self.spelling, token)

    def core(self, chunk: str) -> str:
        """The key of a chunk without the marks around it."""
        found = None if chunk.isalpha() else _CORE.search(chunk)
        return self.key(found[0] if found else chunk)

    def may_end_sentence(self, chunk: str) -> bool:
        return bool(TERMINAL.search(chunk)) or not self._other_terminals.isdisjoint(chunk)

    def neighbours(self, before: str, chunk: str, after: str) -> list[str]:
        """The features that choose between two ways of splitting the chunk's token."""
        key = self.core(chunk)
        left = self.core(before) if before[-1:].isalnum() else ""
        right = self.core(after) if chunk[-1].isalnum() else ""
        return [
            key,
            f"{left} [{key}]",
            f"-{left[-2:]} [{key}]",
            f"[{key}] {right}",
            f"[{key}] {right[:2]}-",
            f"[{key}] -{right[-2:]}",
            f"[{key}] capitals {chunk[0].isupper()} {after[:1].isupper()}",
        ]

    def forms(self, chunk: str, following: str) -> list[str]:
        """The chunk's tokens, before any is split into words."""
        parts = [chunk]
        if _ZERO_WIDTH_SPACE in chunk and UNSPACED.search(chunk):
            parts = chunk.split(_ZERO_WIDTH_SPACE)
        forms = []
        for part in parts:
            if part := self.spelling.clean(CONTROLS.sub("", part)):
                forms += self.marks.cut(part, following, self.key)
        return forms

    def by_sentence(self, forms: list[str], following: str) -> list[list[str]]:
        """A chunk's forms, with a new list wherever a sentence has ended."""
        if not forms:
            return [[]]
        parts = sentences.split_unspaced(forms) if len(forms) > 2 or len(forms[0]) == 1 else [forms]
        situation, by_rule = self.ending(forms, following)
        return [*parts, []] if self.ends.get(situation, by_rule) else parts

    def ending(self, forms: Sequence[str], following: str) -> tuple[str, bool]:
        """The situation at the end of a chunk, and whether a sentence ends there by rule."""
        last, word, closed = sentences.ending(forms)
        mark, abbreviated = last[-1], False
        if mark == "." and last.strip("."):
            abbreviated = True
        elif last == "." and word[-1:].isalnum() and following != LOWER:
            abbreviated = self.marks.is_abbreviation(word, following)
        return (
            sentences.situation(mark, abbreviated, closed, following),
            sentences.ends_by_rule(mark, word, abbreviated, following),
        )

    def words_of(self, form: str, rival: bool = False) -> Sequence[str]:
        words = self.words
        if form.isalpha() and not (
            words.splits
            or words.rivals
            or (not form.isascii() and (UNSPACED.match(form) or "ʼ" in form))
        ):
            return (form,)
        key = self.key(form)
        split = (
            words.rivals[key]
            if rival and key in words.rivals
            else words.split(key, form[0].isupper())
        )
        return written_words(self.spelling, form, key, split) if split else (form,)

    def tokens_of(self, form: str, rival: bool = False) -> Sequence[Token]:
        words = self.words_of(form, rival)
        if self.words.multiword or "".join(words) != form:
            return [Token(form, tuple(words))]
        return [Token(word, (word,)) for word in words]


class _Reader(dict[str, tuple[Item, ...] | None], Generic[Item]):
    """Each distinct chunk is decided once. One that depends on its context is held as None."""

    def __init__(
        self,
        tokenizer: LearnedTokenizer,
        items_of: Callable[[str, bool], Iterable[Item]],
        spaced: Callable[[list[list[Item]]], list[list[Item]]] = lambda parts: parts,
    ) -> None:
        self.tokenizer = tokenizer
        self.items_of: Callable[[str, bool], Iterable[Item]] = items_of
        self.spaced: Callable[[list[list[Item]]], list[list[Item]]] = spaced
        self.ambiguous: set[str] = set()
        self.in_context: dict[tuple[str, str, bool], list[list[Item]]] = {}
        # By a shape and what follows: all but the word's own items, if the mark is cut off
        self.after_word: dict[tuple[object, str | None], list[list[Item]]] = {}

    def __missing__(self, chunk: str) -> tuple[Item, ...] | None:
        tokenizer, found = self.tokenizer, None
        if tokenizer.words.rivals and tokenizer.core(chunk) in tokenizer.words.rivals:
            self.ambiguous.add(chunk)
        elif is_plain(chunk):
            found = tuple(self.items_of(tokenizer.spelling.clean(chunk), False))
            if len(found) > 1:
                found = tuple(self.spaced([list(found)])[0])
        elif not tokenizer.may_end_sentence(chunk):
            found = tuple(self._decide(chunk, None, False)[0])
        _remember(self, chunk, found, len(chunk))
        return found

    def _items(self, forms: Iterable[str], rival: bool) -> list[Item]:
        items: list[Item] = []
        for form in forms:
            items += self.items_of(form, rival)
        return items

    def _decide(self, chunk: str, following: str | None, rival: bool) -> list[list[Item]]:
        """As `_parts`. `following` is None for a chunk that cannot end a sentence."""
        tokenizer, word, mark = self.tokenizer, chunk[:-1], chunk[-1]
        # Most chunks that are not plain are a word and a mark.
        is_word = is_plain(word) and tokenizer.spelling.clean(word) == word and self[word]
        shape = tokenizer.marks.shape_of(word, mark, tokenizer.key(word)) if is_word else None
        if (shape, following) in self.after_word:
            first, *others = self.after_word[shape, following]
            return self.spaced([list(self[word] or ()) + first, *others])
        forms = tokenizer.forms(chunk, following or "")
        parts: list[list[str]] = (
            [forms] if following is None else tokenizer.by_sentence(forms, following)
        )
        if shape and forms == [word, mark]:
            self.after_word[shape, following] = [
                self._items(p, rival) for p in ([mark], *parts[1:])
            ]
        return self.spaced([self._items(part, rival) for part in parts])

    def _parts(self, chunks: Sequence[str], index: int, following: str) -> list[list[Item]]:
        """A chunk's items, with a new list wherever a sentence has ended."""
        tokenizer, chunk, rival = self.tokenizer, chunks[index], False
        if chunk in self.ambiguous:
            before = chunks[index - 1] if index else ""
            after = chunks[index + 1] if index + 1 < len(chunks) else ""
            features = tokenizer.neighbours(before, chunk, after)
            rival = sum(tokenizer.words.rival_weights.get(name, 0) for name in features) > 0
        parts = self.in_context.get((chunk, following, rival))
        if parts is None:
            parts = self._decide(chunk, following, rival)
            _remember(self.in_context, (chunk, following, rival), parts, len(chunk))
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
            parts = self._parts(chunks, index, following)
            result[-1] += parts[0]
            for part in parts[1:]:
                result.append(part.copy())
            if done > index + 1:  # quotes that close after a space
                (result[-1] or result[len(result) - 2]).extend(flat(known[index + 1 : done]))  # type: ignore[arg-type]
        result[-1] += flat(known[done:index])  # type: ignore[arg-type]
        return list(filter(None, result))


def _spaced(parts: list[list[Token]]) -> list[list[Token]]:
    """Of a chunk's tokens, only the last has a space after it."""
    spaced = [[Token(form, words, False) for form, words, _ in part] for part in parts]
    for part, given in zip(reversed(spaced), reversed(parts)):
        if part:
            part[-1] = given[-1]
            break
    return spaced


def _remember(memory: dict[Key, Value], key: Key, value: Value, length: int) -> None:
    if len(memory) >= _REMEMBERED:
        memory.clear()
    if length <= _MAX_REMEMBERED_LENGTH:
        memory[key] = value
