"""Lists of words as people keep them: TSV, CSV or a spreadsheet."""

import csv
import io
import itertools
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from unilemma.core.errors import InputError
from unilemma.core.files import StrPath, read_lines, replacing

MAX_CELL_LINES = 10
MAX_WORKBOOK_ROWS = 1 << 20
HEAD_LINES = 50  # where the delimiter and any header are looked for
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")
_QUOTED = re.compile(r'"((?:[^"]|"")+)"')
# A spreadsheet would compute these. They are written after an apostrophe, which reading removes.
_FORMULA = re.compile(r"'*[=+\-@].", re.DOTALL)
_HEADINGS = {
    "form": {"form", "forms", "word", "wordform", "word form", "inflected form", "token"},
    "lemma": {"lemma", "lemmas", "headword", "citation form", "dictionary form"},
    "left": {"left", "left context"},
    "right": {"right", "right context"},
    "tags": {"tags", "tag", "features"},
}


class Row(NamedTuple):
    line: int
    cells: list[str]  # in the order of the columns asked for; a missing one is empty


def read_sheet(
    path: StrPath,
    columns: Sequence[str],
    encoding: str = "utf-8",
    lines: Iterable[str] | None = None,
) -> Iterator[Row]:
    """Rows by the header if there is one, and else by position. Titles and blanks are left out."""
    if is_workbook(path):
        rows = _workbook_rows(path)
    else:
        rows = _text_rows(read_lines(path, encoding) if lines is None else lines, path)
    head = list(itertools.islice(rows, HEAD_LINES))
    for index, (_, cells) in enumerate(head):
        if header := _header(cells):
            places, head = [header.get(column, -1) for column in columns], head[index + 1 :]
            break
    else:
        # Rows before the first with two cells are titles, unless no row has two.
        head = list(itertools.dropwhile(lambda row: sum(map(bool, row.cells)) < 2, head)) or head
        margin = min((next(i for i, c in enumerate(row.cells) if c) for row in head), default=0)
        places = list(range(margin, margin + len(columns)))
    for line, cells in itertools.chain(head, rows):
        if not (len(cells[0]) > 1 and cells[0].startswith("# ")) and not _header(cells):
            yield Row(line, [cells[i] if 0 <= i < len(cells) else "" for i in places])


def is_workbook(path: StrPath) -> bool:
    return Path(path).suffix.lower() == ".xlsx"


def _header(cells: Sequence[str]) -> Mapping[str, int]:
    names = [cell.lower().replace("_", " ") for cell in cells]
    if _HEADINGS["lemma"].isdisjoint(names):
        return {}
    places = {
        column: next(i for i, name in enumerate(names) if name in headings)
        for column, headings in _HEADINGS.items()
        if not headings.isdisjoint(names)
    }
    return places if "form" in places else {}


def _text_rows(lines: Iterable[str], path: StrPath) -> Iterator[Row]:
    lines = (line.lstrip("\ufeff") for line in lines)
    head = list(itertools.islice(lines, HEAD_LINES))
    delimiter = _delimiter(head)
    for number, line in _whole_rows(itertools.chain(head, lines), delimiter):
        # Line by line, so that a word that is a quotation mark cannot swallow the rows after it.
        if '"' not in line:
            cells = line.split(delimiter)
        elif delimiter == "\t":
            cells = [_unquoted(cell.strip()) for cell in line.split("\t")]
        else:
            try:
                cells = next(
                    csv.reader(
                        [line.strip()], delimiter=delimiter, skipinitialspace=True, strict=True
                    )
                )
            except csv.Error as error:
                raise InputError.at(
                    path, f"a quoted cell is not closed ({error})", number
                ) from None
        cells = [_unguarded(" ".join(cell.split())) for cell in cells]
        if any(cells):
            yield Row(number, cells)


def _whole_rows(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, str]]:
    """Number the lines, and join those that a line break inside a quoted cell has parted."""
    inside = '(?:[^"\t]|"")*'
    opens = re.compile(f'(?:^|{delimiter})"[^\\s"{delimiter}]{inside}$')
    closes = re.compile(f'{inside}"(?:{delimiter}|\\s*$)')
    waiting: list[tuple[int, str]] = []
    for number, line in enumerate(lines, 1):
        if waiting and closes.match(line):
            number, line = waiting[0][0], " ".join([*(text.strip() for _, text in waiting), line])
            waiting = []
        elif 0 < len(waiting) < MAX_CELL_LINES and '"' not in line and "\t" not in line:
            waiting.append((number, line))
            continue
        yield from waiting
        waiting = [(number, line)] if '"' in line and opens.search(line) else []
        if not waiting:
            yield number, line
    yield from waiting


def _delimiter(head: Sequence[str]) -> str:
    """Words hold commas, and tags semicolons, so the one that ends the first cell most often."""
    filled = [line for line in head if line.strip()]
    if 2 * sum("\t" in line.strip() for line in filled) >= len(filled):
        return "\t"
    firsts = [re.search("[\t,;]", _QUOTED.sub("x", line)[1:]) for line in filled]
    return max("\t,;", key=[match[0] for match in firsts if match].count)


def _unquoted(cell: str) -> str:
    match = _QUOTED.fullmatch(cell)
    return match[1].replace('""', '"') if match else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def _workbook_rows(path: StrPath) -> Iterator[Row]:
    import openpyxl

    try:
        book = openpyxl.load_workbook(path, read_only=True)
    except (zipfile.BadZipFile, KeyError):
        raise InputError.at(path, "not an .xlsx workbook, or a damaged one") from None
    try:
        sheets = [s for s in book.worksheets if any(map(any, s.iter_rows(values_only=True)))]
        if len(sheets) > 1:
            names = ", ".join(sheet.title for sheet in sheets)
            raise InputError.at(path, f"several sheets are filled ({names}); keep only one")
        for number, values in enumerate(sheets[0].iter_rows(values_only=True) if sheets else (), 1):
            if not all(value is None or isinstance(value, str | int) for value in values):
                cause = "a cell holds a date or a decimal number; format it as text and retype it"
                raise InputError.at(path, cause, number)
            cells = ["" if value is None else " ".join(str(value).split()) for value in values]
            if any(cells):
                yield Row(number, cells)
    finally:
        book.close()


def guarded(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def format_rows(rows: Iterable[Sequence[str | float]], delimiter: str = "\t") -> str:
    """Text that a spreadsheet shows as it is, and that `read_sheet` reads back."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerows([guarded(c) if isinstance(c, str) else c for c in row] for row in rows)
    return text.getvalue()


def write_sheet(path: StrPath, rows: Iterable[Sequence[str]]) -> None:
    """As .xlsx, .csv or TSV, by the name."""
    with replacing(path) as draft:
        if is_workbook(path):
            _write_workbook(draft, rows)
        elif draft.suffix.lower() == ".csv":
            # Excel reads a CSV file as UTF-8 only if it starts with a byte-order mark.
            draft.write_text(format_rows(rows, ","), encoding="utf-8-sig", newline="")
        else:
            draft.write_text(format_rows(rows), encoding="utf-8", newline="")


def _write_workbook(path: Path, rows: Iterable[Sequence[str]]) -> None:
    import openpyxl

    book = openpyxl.Workbook()
    sheet = book.active
    for number, row in enumerate(rows, 1):
        if number > MAX_WORKBOOK_ROWS:
            raise InputError(f"A workbook holds {MAX_WORKBOOK_ROWS:,} rows; write .csv instead.")
        sheet.append([_NOT_IN_XML.sub("\ufffd", cell) for cell in row])
    for column in sheet.columns:
        for cell in column:
            cell.data_type, cell.number_format = "s", "@"  # text now, and when it is retyped
        longest = max(len(cell.value or "") for cell in column)
        sheet.column_dimensions[column[0].column_letter].width = min(60, longest + 2)
    sheet.freeze_panes = "A2"
    book.save(path)
