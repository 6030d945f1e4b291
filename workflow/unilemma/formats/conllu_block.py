"""Parses a passage of CoNLL-U, so that every byte can be written back as it came.

The cells are found with arrays, and only those in use become strings.
"""

import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from enum import IntEnum

import numpy as np

from unilemma.core.errors import InputError
from unilemma.core.reading import Lines
from unilemma.formats.conllu import (
    MAX_SENTENCE_LINES,
    STANDARD,
    Passage,
    Sentence,
    tag_of,
    too_long,
)

_REMEMBERED_TAGS = 50_000
_TAB, _LINE_FEED, _RETURN, _HASH, _ZERO, _UNDERSCORE = b"\t\n\r#0_"


class _Kind(IntEnum):
    WORD = 0
    FIRST_WORD = 1
    OTHER_ROW = 2  # a multiword token or an empty node
    COMMENT = 3
    BLANK = 4
    UNKNOWN = 5


class Block:
    """A parsed passage. Lists and arrays with an item for each word are in the file's order."""

    def __init__(self, passage: Passage) -> None:
        self._lines, self._path, self._columns = passage
        # A byte for each character, so that its positions are the text's.
        self._bytes = content = np.frombuffer(
            self._lines.text.encode("ascii", "replace") + b"\n", np.uint8
        )
        # Each of these has an item for each line. A line's end is before its ending.
        self._starts, self._ends = _line_bounds(content, "\r" in self._lines.text)
        self._tabs = np.append(np.flatnonzero(content == _TAB), len(content))
        self._first_tabs = self._tabs.searchsorted(self._starts)
        self._tab_counts = np.diff(self._first_tabs, append=len(self._tabs) - 1)
        self._kinds = self._classify()
        self._words = np.flatnonzero(self._kinds <= _Kind.FIRST_WORD)  # their lines
        # A sentence opens after a blank line, or at a word 1 if that line was lost in joining.
        blanks = np.cumsum(self._kinds == _Kind.BLANK)[self._words]
        opens = (np.diff(blanks, prepend=-1) > 0) | (self._kinds[self._words] == _Kind.FIRST_WORD)
        self._bounds = np.append(np.flatnonzero(opens), len(self._words))  # in words
        self.forms = self._slices(*self._place(self._words, "FORM"))
        self._check_words()

    def __len__(self) -> int:
        return len(self._bounds) - 1

    def by_sentence(self, items: list[str]) -> list[list[str]]:
        return [items[start:end] for start, end in itertools.pairwise(self._bounds.tolist())]

    def tags(self) -> list[str]:
        present = [self._columns.index(name) for name in ("UPOS", "FEATS") if name in self._columns]
        if "UPOS" not in self._columns:
            return [""] * len(self._words)
        if all(self._is_empty(self._columns[column]) for column in present):
            return [""] * len(self._words)
        # Few words differ in these cells, so they are cut as one string, which is looked up.
        columns = self._columns[min(present) : max(present) + 1]
        starts, ends = (
            self._place(self._words, columns[0])[0],
            self._place(self._words, columns[-1])[1],
        )
        return list(map(_tags_by_cells(columns).__getitem__, self._slices(starts, ends)))

    def with_lemmas(self, lemmas: Sequence[str]) -> str:
        if "LEMMA" not in self._columns:
            raise InputError.at(self._path, "global.columns names no LEMMA column to fill")
        starts, ends = self._place(self._words, "LEMMA")
        pieces = [""] * (2 * len(lemmas) + 1)
        pieces[::2] = self._slices(np.append(0, ends), np.append(starts, len(self._bytes)))
        pieces[1::2] = lemmas
        return "".join(pieces)

    def sentences(self) -> Iterator[Sentence]:
        lines = self._slices(self._starts, self._ends)
        places = [self._columns.index(n) if n in self._columns else None for n in STANDARD]
        kinds, cuts = self._kinds.tolist(), self._cuts().tolist()
        for start, end in itertools.pairwise(cuts):
            sentence = Sentence([], [], [])
            for line, kind in zip(lines[start:end], kinds[start:end]):
                if kind == _Kind.COMMENT:
                    sentence.comments.append(line.lstrip("\ufeff").strip())
                elif kind != _Kind.BLANK:
                    row = line.lstrip("\ufeff").split("\t")
                    if self._columns != STANDARD:
                        row = ["_" if place is None else row[place] for place in places]
                    (sentence.ranges if kind == _Kind.OTHER_ROW else sentence.words).append(row)
            yield sentence

    def part(self, start: int, end: int) -> Passage:
        """The passage of these sentences alone, counted from 0."""
        first, last = self._cuts()[[start, end]]
        bounds = np.append(self._starts, len(self._bytes) - 1)
        text = self._lines.text[bounds[first] : bounds[last]]
        lines = Lines(text, self._lines.line + int(first), self._lines.pause)
        return Passage(lines, self._path, self._columns)

    def _cuts(self) -> np.ndarray:
        """The line at which each sentence starts, with its comments, and where the last ends."""
        if not len(self):
            return np.zeros(1, dtype=np.intp)
        closing = np.flatnonzero((self._kinds <= _Kind.FIRST_WORD) | (self._kinds == _Kind.BLANK))
        later = self._words[self._bounds[1:-1]]
        return np.concatenate(
            [[0], closing[closing.searchsorted(later) - 1] + 1, [len(self._kinds)]]
        )

    def _classify(self) -> np.ndarray:
        width = len(self._columns)
        kinds = np.full(len(self._starts), _Kind.UNKNOWN, np.int8)
        full = np.flatnonzero(self._tab_counts == width - 1)
        # Nearly every line has all its cells and a number of one or two digits. The rest is odd.
        starts, ends = self._place(full, "ID")
        first, last = self._bytes[starts], self._bytes[ends - 1]
        is_number = (first - _ZERO < 10) & (last - _ZERO < 10) & (ends - starts <= 2)
        is_one = (first == _ZERO + 1) & (ends - starts == 1)
        kinds[full[is_number]] = np.where(is_one, _Kind.FIRST_WORD, _Kind.WORD)[is_number]
        kinds[self._starts == self._ends] = _Kind.BLANK
        if self._columns[0] == "ID":
            kinds[self._bytes[self._starts] == _HASH] = _Kind.COMMENT
        odd = np.flatnonzero(kinds == _Kind.UNKNOWN)
        for index, line in zip(odd.tolist(), self._slices(self._starts[odd], self._ends[odd])):
            kinds[index] = self._kind_of_odd_line(line.lstrip("\ufeff"), index)
        return kinds

    def _kind_of_odd_line(self, line: str, index: int) -> _Kind:
        cells, width, at = line.split("\t"), len(self._columns), self._columns.index("ID")
        kind = _kind_of_id(cells[at] if at < len(cells) else "")
        if kind == _Kind.UNKNOWN:
            if line.lstrip()[:1] in ("", "#"):
                return _Kind.COMMENT if line.strip() else _Kind.BLANK
            expected = "a word number and a tab, a comment or a blank line"
            raise self._error(f"expected {expected}, not {line.strip()[:40]!r}", index)
        if len(cells) < width or "".join(cells[width:]).strip():
            raise self._error(f"CoNLL-U has {width} tab-separated columns, not {len(cells)}", index)
        return kind

    def _check_words(self) -> None:
        if not all(map(str.strip, self.forms)):
            empty = next(i for i, form in enumerate(self.forms) if not form.strip())
            raise self._error("the FORM column is empty", self._words[empty])
        if (is_long := np.diff(self._bounds) > MAX_SENTENCE_LINES).any():
            start = self._words[self._bounds[is_long.argmax()]]
            raise too_long(self._path, self._lines.line + int(start))

    def _error(self, cause: str, index: int) -> InputError:
        return InputError.at(self._path, cause, self._lines.line + int(index))

    def _place(self, lines: np.ndarray, name: str) -> tuple[np.ndarray, np.ndarray]:
        """Where a column's cell starts and ends in each of the lines."""
        column = self._columns.index(name)
        closing = self._first_tabs[lines] + column
        starts = self._tabs[closing - 1] + 1 if column else self._starts[lines]
        return starts, np.minimum(self._tabs[closing], self._ends[lines])

    def _is_empty(self, name: str) -> bool:
        starts, ends = self._place(self._words, name)
        return bool(((ends - starts == 1) & (self._bytes[starts] == _UNDERSCORE)).all())

    def _slices(self, starts: np.ndarray, ends: np.ndarray) -> list[str]:
        text = self._lines.text
        return [text[start:end] for start, end in zip(starts.tolist(), ends.tolist())]


class _Tags(dict[str, str]):
    """By the text of the cells that they are in. A dictionary is quicker than a cached function."""

    def __init__(self, columns: tuple[str, ...]) -> None:
        self._columns = columns

    def __missing__(self, cells: str) -> str:
        if len(self) >= _REMEMBERED_TAGS:
            self.clear()
        named = dict(zip(self._columns, cells.split("\t")))
        return self.setdefault(cells, tag_of(named["UPOS"], named.get("FEATS", "_")))


_tags_by_cells = functools.lru_cache(1)(_Tags)


def _line_bounds(content: np.ndarray, has_returns: bool) -> tuple[np.ndarray, np.ndarray]:
    endings = content == _LINE_FEED
    if not has_returns:
        ends = np.flatnonzero(endings)
        return np.append(0, ends[:-1] + 1), ends
    returns = content == _RETURN
    paired = np.append(returns[:-1] & endings[1:], False)
    lasts = np.flatnonzero(endings | (returns & ~paired))
    return np.append(0, lasts[:-1] + 1), lasts - paired[lasts - 1]


@functools.lru_cache(1 << 12)
def _kind_of_id(cell: str) -> _Kind:
    cell = cell.lstrip("\ufeff").strip()
    if cell.isdecimal():
        return _Kind.FIRST_WORD if cell == "1" else _Kind.WORD
    return _Kind.OTHER_ROW if re.fullmatch(r"\d+[-.]\d+", cell) else _Kind.UNKNOWN
