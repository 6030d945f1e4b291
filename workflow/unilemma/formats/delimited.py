"""The cells of TSV and CSV files."""

import csv
import itertools
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from unilemma.core.errors import InputError
from unilemma.core.files import StrPath
from unilemma.formats.columns import HEAD_ROWS, names_both, names_one

# A spreadsheet would compute these. They are written after an apostrophe, which reading removes.
_FORMULA = re.compile(r"'*[=+\-@].", re.DOTALL)
_QUOTED = re.compile(r'"(?:[^"]|"")++"')
_JUDGED_LENGTH = 10_000  # of a line, in choosing the delimiter
_DELIMITERS = "\t,;"
_DELIMITERS_IF_NAMED = "| "  # too common in words and phrases to be taken without a header


class Row(NamedTuple):
    line: int
    cells: list[str]


def guarded(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def delimited_rows(lines: Iterable[str], path: StrPath) -> tuple[str, Iterator[Row]]:
    """The delimiter, and the rows that are not empty. White space in a cell becomes one space."""
    lines = (line.lstrip("\ufeff") for line in lines)
    head = list(itertools.islice(lines, HEAD_ROWS))
    delimiter = _delimiter([line.strip() for line in head if line.strip()])
    source = _Lines(itertools.chain(head, lines))
    return delimiter, _rows(source, delimiter, _width(head, delimiter), path)


def _rows(source: "_Lines", delimiter: str, width: int, path: StrPath) -> Iterator[Row]:
    number = 0
    for line in source:
        number += 1
        first = number
        if '"' not in line:
            cells = line.split(delimiter)
        else:
            cells, spanned = _quoted_row(line, source, delimiter, width)
            if not cells:
                raise InputError.at(path, "a quoted cell is not closed where it ends", number)
            number += spanned - 1
        cells = [" ".join(cell.split()) for cell in cells]
        if "'" in line:
            cells = [c[1:] if c[:1] == "'" and _FORMULA.match(c) else c for c in cells]
        if any(cells):
            yield Row(first, cells)


class _Lines:
    """Lines that can be given back."""

    def __init__(self, lines: Iterator[str]) -> None:
        self.lines, self.returned = lines, deque[str]()

    def __iter__(self) -> Iterator[str]:
        while True:
            while self.returned:
                yield self.returned.popleft()
            if (line := next(self.lines, None)) is None:
                return
            yield line


def _quoted_row(line: str, source: _Lines, delimiter: str, width: int) -> tuple[list[str], int]:
    """The row's cells, or none if its quotes are wrong, and the number of its lines.

    Spreadsheets quote cells in TSV too, but other programs write a word that is a quotation mark
    as it is. Such a mark must not swallow the cells and rows after it.
    """
    taken: list[str] = []
    is_tsv = delimiter == "\t"

    def feed() -> Iterator[str]:
        for text in itertools.chain([line], source):
            taken.append(text)
            yield text.strip(" \r\n") + "\n"

    try:
        cells = next(
            csv.reader(feed(), delimiter=delimiter, skipinitialspace=not is_tsv, strict=True)
        )
    except csv.Error:
        cells = []
    if not is_tsv:
        swallows = len(taken) > 1 and any("\n" in cell and delimiter in cell for cell in cells[:2])
        return ([] if swallows else cells), len(taken)
    joins = len(taken) > 1 or len(cells) <= line.count("\t")
    are_rows = all(text.count("\t") + 1 == width for text in taken if text.strip())
    if cells and not (joins and (are_rows or len(cells) != width)):
        return cells, len(taken)
    source.returned.extendleft(reversed(taken[1:]))
    return line.split("\t"), 1


def _width(head: Sequence[str], delimiter: str) -> int:
    """How many cells a row has: as many as the header, or as most lines."""
    rows = [_rough_cells(line.strip("\r\n"), delimiter) for line in head if delimiter in line]
    widths = Counter(map(len, list(filter(names_both, rows)) or rows))
    return max(widths, key=widths.__getitem__, default=1)


def _rough_cells(line: str, delimiter: str) -> list[str]:
    return [cell.strip('" ') for cell in line[:_JUDGED_LENGTH].split(delimiter)]


def _delimiter(head: Sequence[str]) -> str:
    for line, delimiter in itertools.product(head, _DELIMITERS):
        if names_both(_rough_cells(line, delimiter)):
            return delimiter
    if 2 * sum("\t" in line for line in head) >= len(head):
        return "\t"
    for delimiter in _DELIMITERS:
        if delimiter in head[0] and names_one(_rough_cells(head[0], delimiter)):
            return delimiter
    # Words hold commas, and tags semicolons, so the one that most rows have, and have first.
    bare = [_QUOTED.sub("x", line[:_JUDGED_LENGTH])[1:] for line in head]
    firsts = [match[0] for line in bare if (match := re.search(f"[{_DELIMITERS}]", line))]
    for delimiter in _DELIMITERS_IF_NAMED:
        if (
            not re.search(f"[{_DELIMITERS}]", head[0])
            and names_both(_rough_cells(head[0], delimiter))
            and all(delimiter in line for line in head)
        ):
            return delimiter
    return max(_DELIMITERS, key=lambda d: (sum(d in line for line in bare), firsts.count(d)))
