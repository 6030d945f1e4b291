"""The cells of .xlsx, .xls and .ods workbooks, and writing .xlsx."""

import io
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from unilemma.core.errors import InputError
from unilemma.formats.delimited import Row
from unilemma.formats.inputs import Input

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

MAX_ROWS = 1 << 20
MAX_CELLS = 20_000_000  # between the first cell and the last, empty or not
_WIDEST_COLUMN = 60


class Converted(str):
    """A cell that the spreadsheet took for a date or a decimal, so that its spelling is lost."""


def workbook_rows(file: Input) -> Iterator[Row]:
    """Formulas give the values that the workbook has stored for them."""
    from python_calamine import CalamineError

    try:
        sheet = _filled_sheet(file)
        if sheet is None or sheet.start is None:
            return
        if sheet.height * sheet.width > MAX_CELLS:
            raise InputError.at(file.path, f"its filled area has over {MAX_CELLS:,} cells")
        values: list[list[object]] = [[*row] for row in sheet.to_python(preserve_errors=True)]
        merged = _merged_ranges(sheet)
    except CalamineError as error:
        cause = f"not an .xlsx, .xls or .ods workbook, or a damaged or locked one ({error})"
        raise InputError.at(file.path, cause) from None
    top, left = sheet.start
    for (first, column), (last, _) in merged:  # a lemma beside its forms
        if first >= top and 0 <= column - left < sheet.width:
            for row in values[first - top + 1 : last - top + 1]:
                row[column - left] = values[first - top][column - left]
    for number, row in enumerate(values, top + 1):
        if any(cells := list(map(_text, row))):
            yield Row(number, cells)


def _filled_sheet(file: Input) -> "CalamineSheet | None":
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    content = b"".join(file.content())
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    merges = b"opendocument" not in content[:200]  # calamine cannot tell those of .ods
    wanted = file.options.get("sheet")
    if wanted and wanted not in book.sheet_names:
        raise InputError.at(file.path, f"its sheets are {', '.join(book.sheet_names)}")
    shown = (
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    )
    sheets = [
        book.get_sheet_by_name(name, load_merged_cells=merges)
        for name in ([wanted] if wanted else shown)
    ]
    filled = [sheet for sheet in sheets if sheet.height]
    if len(filled) > 1:
        raise InputError.at(
            file.path,
            f"several sheets are filled ({', '.join(sheet.name for sheet in filled)}); "
            f"choose one by adding to its name, as in '#sheet={filled[0].name}'",
        )
    return filled[0] if filled else None


def _merged_ranges(sheet: "CalamineSheet") -> list[tuple[tuple[int, int], tuple[int, int]]]:
    from python_calamine import MergedCellsNotLoaded, MergedCellsNotSupported

    try:
        return sheet.merged_cell_ranges or []
    except (MergedCellsNotLoaded, MergedCellsNotSupported):
        return []


def _text(value: object) -> str:
    from python_calamine import CellError

    if isinstance(value, str):
        return " ".join(value.split())
    if isinstance(value, bool):  # what a spreadsheet makes of the English words
        return str(value).lower()
    if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
        return str(int(value))
    return str(value) if isinstance(value, CellError) else Converted(value)


def format_workbook(rows: Iterable[Sequence[str]]) -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    book = xlsxwriter.Workbook(content, {"in_memory": True})
    sheet = book.add_worksheet()
    as_text = book.add_format({"num_format": "@"})  # also when a cell is retyped
    widths: dict[int, int] = {}
    for number, row in enumerate(rows):
        if number >= MAX_ROWS:
            raise InputError(f"A workbook holds {MAX_ROWS:,} rows; write .csv instead.")
        for column, cell in enumerate(row):
            if cell:
                sheet.write_string(number, column, cell, as_text)
            widths[column] = max(widths.get(column, 0), len(cell))
    for column, width in widths.items():
        sheet.set_column(column, column, min(_WIDEST_COLUMN, width + 2), as_text)
    sheet.freeze_panes(1, 0)
    book.close()
    return content.getvalue()
