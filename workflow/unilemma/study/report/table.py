"""A table, and its forms as CSV, Markdown and LaTeX. Every cell is escaped as text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from unilemma.formats.sheets import format_rows
from unilemma.study.analysis.differences import Difference
from unilemma.study.analysis.intervals import Interval
from unilemma.study.report.wording import MISSING, signed

_LATEX = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": r"$\ast$",
    "†": r"\dag{}",
    "‡": r"\ddag{}",
    "±": r"$\pm$",
    "–": "--",
}
_LONG_TABLE = 45  # rows that fit on a page


class Number(NamedTuple):
    """Our figure, with the paper's."""

    value: float | None
    paper: float | None = None
    spread: float | None = None
    interval: Interval | None = None
    best: bool = False
    marks: str = ""
    is_difference: bool = False

    @classmethod
    def of(cls, found: Difference | None, paper: float | None = None) -> "Number":
        value, interval = (found.value, found.interval) if found else (None, None)
        return cls(value, paper, interval=interval, is_difference=True)

    def _digits(self, value: float) -> str:
        return signed(value) if self.is_difference else f"{value:.1f}"

    @property
    def ours(self) -> str:
        if self.value is None:
            return MISSING
        return self._digits(self.value) + ("" if self.spread is None else f" ± {self.spread:.1f}")

    @property
    def bounds(self) -> str:
        return f"[{', '.join(map(self._digits, self.interval))}]" if self.interval else ""

    @property
    def theirs(self) -> str:
        return "" if self.paper is None else f"({self._digits(self.paper)})"


Content = str | int | Number


class ShownColumn(NamedTuple):
    heading: str
    numeric: bool
    annotated: bool  # some of its figures have marks, an interval or the paper's figure


class ShownRow(NamedTuple):
    cells: Sequence[Content]
    starts_group: bool = False
    style: Literal["", "heading", "part"] = ""


@dataclass
class Table:
    title: str
    caption: str
    columns: Sequence[str]
    rows: list[list[Content]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # The first column names a group of rows. If nested, the first two columns are shown as one,
    # and a row whose second cell is empty is the group's heading.
    layout: Literal["plain", "grouped", "nested"] = "plain"
    ruled: set[int] = field(default_factory=set)  # rows with a line above them, such as means

    def drop_empty_columns(self) -> "Table":
        def is_empty(cell: Content) -> bool:
            return (
                cell.value is None and cell.paper is None
                if isinstance(cell, Number)
                else cell == ""
            )

        if self.rows:
            kept = [i for i, cells in enumerate(zip(*self.rows)) if not all(map(is_empty, cells))]
            self.columns = [self.columns[i] for i in kept]
            self.rows = [[row[i] for i in kept] for row in self.rows]
        return self

    def shown_columns(self) -> list[ShownColumn]:
        return [
            ShownColumn(
                heading,
                any(not isinstance(cell, str) for cell in cells),
                any(isinstance(c, Number) and (c.marks or c.bounds or c.theirs) for c in cells),
            )
            for index, heading in enumerate(self.columns)
            for cells in [[row[index] for row in self.rows]]
            if (self.layout, index) != ("nested", 1)
        ]

    def shown_rows(self) -> Iterator[ShownRow]:
        for index, row in enumerate(self.rows):
            continues = index > 0 and row[0] == self.rows[index - 1][0]
            new_group = self.layout != "plain" and not continues
            starts_group = index > 0 and (new_group or index in self.ruled)
            if self.layout == "nested":
                cells = [row[1] or row[0], *row[2:]]
                yield ShownRow(cells, starts_group, "part" if row[1] else "heading")
            elif self.layout == "grouped":
                yield ShownRow(["", *row[1:]] if continues else row, starts_group)
            else:
                yield ShownRow(row, starts_group)

    def csv(self) -> str:
        """A figure's parts get a column each, so that numbers stay numbers."""
        lines: list[list[str | float]] = [[] for _ in range(len(self.rows) + 1)]
        for index, heading in enumerate(self.columns):
            cells = [row[index] for row in self.rows]
            numbers = [cell for cell in cells if isinstance(cell, Number)]
            suffixes = ["", " spread", " marks", " paper"] if numbers else [""]
            suffixes += [" low", " high"] * any(number.interval for number in numbers)
            lines[0] += [heading + suffix for suffix in suffixes]
            for line, cell in zip(lines[1:], cells):
                line += [*_parts(cell), *[""] * len(suffixes)][: len(suffixes)]
        return format_rows(lines, ",")

    def markdown(self) -> str:
        def show(cell: Content, bold: bool) -> str:
            if not isinstance(cell, Number):
                text = markdown_text(_plain(cell))
                return f"**{text}**" if bold and text else text
            ours = f"**{cell.ours}**" if cell.best else cell.ours
            rest = map(markdown_text, (cell.marks, cell.bounds))
            return " ".join(filter(None, [ours, *rest, cell.theirs]))

        columns = self.shown_columns()
        rows = [
            [markdown_text(column.heading) for column in columns],
            ["--:" if column.numeric else "---" for column in columns],
            *([show(c, row.style == "heading") for c in row.cells] for row in self.shown_rows()),
        ]
        title = f"**{markdown_text(self.title)}.** {markdown_text(self.caption)}"
        grid = "\n".join(f"| {' | '.join(row)} |" for row in rows)
        return "\n\n".join([title, grid, *map(markdown_text, self.notes)]) + "\n"

    def latex(self) -> str:
        def text(value: str) -> str:
            return "".join(_LATEX.get(sign, sign) for sign in " ".join(value.split()))

        def show(cell: Content, bold: bool) -> str:
            if not isinstance(cell, Number):
                return rf"\textbf{{{text(_plain(cell))}}}" if bold and cell else text(_plain(cell))
            ours = show(cell.ours, cell.best)
            marks = rf"\textsuperscript{{{text(cell.marks)}}}" if cell.marks else ""
            return " ".join(filter(None, [ours + marks, text(cell.bounds), cell.theirs]))

        columns = self.shown_columns()
        layout = "".join("r" if column.numeric else "l" for column in columns)
        body = [r"\toprule", " & ".join(text(c.heading) for c in columns) + r" \\", r"\midrule"]
        for row in self.shown_rows():
            line = " & ".join(show(cell, row.style == "heading") for cell in row.cells)
            body += [r"\midrule"] * row.starts_group
            body.append((r"\quad " if row.style == "part" else "") + line + r" \\")
        body.append(r"\bottomrule")
        caption = rf"\caption{{{text(' '.join([self.caption, *self.notes]))}}}"
        if len(self.rows) > _LONG_TABLE:
            lines = [
                "% Needs booktabs and longtable.",
                rf"{{\small\begin{{longtable}}{{{layout}}}",
                *body,
                caption,
                r"\end{longtable}}",
            ]
        else:
            lines = [
                "% Needs booktabs.",
                r"\begin{table*}\centering\small",
                rf"\begin{{tabular}}{{{layout}}}",
                *body,
                r"\end{tabular}",
                caption,
                r"\end{table*}",
            ]
        return "\n".join(lines) + "\n"


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", " ".join(text.split()))


def _plain(cell: str | int) -> str:
    return f"{cell:,}" if isinstance(cell, int) else cell


def _parts(cell: Content) -> list[str | float]:
    if not isinstance(cell, Number):
        return [cell]
    values = cell.value, cell.spread, cell.marks, cell.paper, *(cell.interval or ())
    # Adding zero turns -0.0, whose sign may differ from machine to machine, into 0.0.
    return ["" if v is None else v if isinstance(v, str) else round(v, 2) + 0.0 for v in values]
