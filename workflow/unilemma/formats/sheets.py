"""Lists of words as people keep them: TSV, CSV or a workbook."""

import csv
import io
import itertools
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from unilemma.core.errors import InputError
from unilemma.core.files import StrPath
from unilemma.core.outputs import ending, open_output, write_chunks
from unilemma.formats.columns import (
    SAMPLE_ROWS,
    Layout,
    Sheet,
    by_header,
    find_layout,
    heads_again,
    names_both,
)
from unilemma.formats.delimited import Row, delimited_rows, guarded
from unilemma.formats.inputs import Format, Input, Readable, Role, open_input
from unilemma.formats.workbooks import Converted, format_workbook, workbook_rows

SPREADSHEET_ENDINGS = ".csv", ".xlsx"
_UNWRITTEN_ENDINGS = ".xls", ".xlsm", ".ods", ".doc", ".docx", ".odt", ".pdf", ".xml", ".zip"
_ERROR_VALUE = re.compile(r"#(N/A|NAME\?|(REF|VALUE|NULL|NUM|DIV/0|SPILL|ERROR)!)")
_ROWS_AT_A_TIME = 10_000


def read_sheet(path: Readable, columns: Sequence[str], encoding: str = "utf-8") -> Iterator[Row]:
    """A sheet whose forms need not look like their lemmas."""
    with open_input(path, Role.SHEET, encoding) as file:
        yield from sheet_rows(file, Sheet(tuple(columns), regular=False), columns)


def sheet_rows(file: Input, sheet: Sheet, wanted: Sequence[str]) -> Iterator[Row]:
    """The wanted cells of each row, a missing one empty. A paradigm gives a row for each form."""
    if file.format is Format.WORKBOOK:
        delimiter, rows = "\t", workbook_rows(file)
    else:
        delimiter, rows = delimited_rows(file.lines(), file.path)
    pick_by = partial(_Picker, wanted=wanted, path=file.path, may_cut_words=delimiter != "\t")
    rows = (row for row in rows if not row.cells[0].startswith("# ") or names_both(row.cells))
    head = list(itertools.islice(rows, SAMPLE_ROWS))
    layout, start = find_layout([row.cells for row in head], sheet, file.path)
    picker = pick_by(layout)
    for row in itertools.chain(head[start:], rows):
        if row.cells == layout.header[-len(row.cells) :] and len(row.cells) > 1:
            picker = pick_by(layout)  # the header again, as in joined files
        elif heads_again(row.cells):
            picker = pick_by(by_header(row.cells, [], sheet, file.path))
        elif picker.layout.paradigm:
            yield from picker.paradigm(row)
        else:
            yield picker.pick(row)


class _Picker:
    def __init__(
        self, layout: Layout, wanted: Sequence[str], path: StrPath, may_cut_words: bool
    ) -> None:
        self.layout, self.wanted, self.path = layout, wanted, path
        places = layout.places
        self.places = [places.get(role, -1) for role in wanted]  # -1 is an added empty cell
        self.words = [places[r] for r in ("form", "lemma") if r in places] + [*layout.paradigm]
        self.padding = [""] * (2 + max([0, *places.values(), *layout.paradigm]))
        # After a last column of words, an extra cell may be the rest of a word with a comma.
        is_closed = may_cut_words and len(wanted) > 1 and len(layout.header) - 1 in self.words
        self.most = len(layout.header) if is_closed else sys.maxsize
        self.features = places.get("features") if "tags" in wanted else None

    def pick(self, row: Row) -> Row:
        if len(row.cells) > self.most and any(row.cells[self.most :]):
            cause = "this row has more cells than the header; quote the cell or name the column"
            raise InputError.at(self.path, cause, row.line)
        cells = row.cells + self.padding
        for place in self.words:
            if (cell := cells[place])[:1] == "#" or type(cell) is Converted:
                self._check(cell, row.line)
        picked = [cells[place] for place in self.places]
        if self.features is not None:
            at = self.wanted.index("tags")
            picked[at] = "|".join(t for t in (picked[at], cells[self.features]) if t.strip("_"))
        return Row(row.line, picked)

    def paradigm(self, row: Row) -> Iterator[Row]:
        shared = dict(zip(self.wanted, self.pick(row).cells))
        for place, name in self.layout.paradigm.items():
            tags = ";".join(filter(None, (shared.get("tags"), name)))
            cell = row.cells[place] if place < len(row.cells) else ""
            for form in filter(None, (form.strip(" -–—") for form in re.split("[,/]", cell))):
                own = {**shared, "form": form, "tags": tags}
                yield Row(row.line, [own[role] for role in self.wanted])

    def _check(self, cell: str, line: int) -> None:
        if isinstance(cell, Converted):
            cause = (
                f"a word has become a date or a decimal ({cell}); format it as text and retype it"
            )
            raise InputError.at(self.path, cause, line)
        if _ERROR_VALUE.fullmatch(cell):
            raise InputError.at(self.path, f"a formula has failed ({cell}); retype the word", line)


def format_rows(rows: Iterable[Sequence[str | float]], delimiter: str = "\t") -> str:
    """Text that a spreadsheet shows as it is, and that `read_sheet` reads back."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerows([guarded(c) if isinstance(c, str) else c for c in row] for row in rows)
    return text.getvalue()


def check_sheet_name(path: StrPath) -> None:
    """A file must not claim a format that it does not have."""
    if ending(path) in (*_UNWRITTEN_ENDINGS, ".conllu", ".json", ".jsonl"):
        raise InputError.at(path, f"this output cannot be {ending(path)}; use .xlsx, .csv or .tsv")


def write_sheet(path: StrPath, rows: Iterable[Sequence[str]]) -> None:
    """As .xlsx, .csv or TSV, by the name."""
    if ending(path) == ".xlsx":
        content = format_workbook(rows)
        with open_output(path) as file:
            file.write(content)
        return
    # Excel reads a CSV file as UTF-8 only if it starts with a byte-order mark.
    delimiter, encoding = (",", "utf-8-sig") if ending(path) == ".csv" else ("\t", "utf-8")
    rest = iter(rows)
    chunks = iter(lambda: format_rows(itertools.islice(rest, _ROWS_AT_A_TIME), delimiter), "")
    write_chunks(path, chunks, encoding)
