"""A table, and its forms as CSV, Markdown and LaTeX. Every cell is escaped as text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from unilemma.formats.sheets import format_rows

MISSING = "–"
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
_LONG_TABLE = 45


class Figure(NamedTuple):
    """Our number, with the paper's."""

    value: float | None
    paper: float | None = None
    spread: float | None = None
    best: bool = False
    marks: str = ""
    signed: bool = False

    def number(self, value: float | None) -> str:
        return MISSING if value is None else f"{value:{'+' if self.signed else ''}.1f}"

    @property
    def ours(self) -> str:
        return self.number(self.value) + ("" if self.spread is None else f" ± {self.spread:.1f}")

    @property
    def theirs(self) -> str:
        return "" if self.paper is None else f"({self.number(self.paper)})"


Cell = str | int | Figure


@dataclass
class Table:
    title: str
    caption: str
    columns: Sequence[str]
    rows: list[list[Cell]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    grouped: bool = False  # the first column names a group of rows

    def is_numeric(self, column: int) -> bool:
        return any(not isinstance(row[column], str) for row in self.rows)

    def shown_rows(self) -> list[tuple[bool, list[Cell]]]:
        """Each row with whether it starts a group. A group's name is shown once."""
        shown = []
        for index, row in enumerate(self.rows):
            continues = self.grouped and index > 0 and row[0] == self.rows[index - 1][0]
            shown.append(
                (self.grouped and index > 0 and not continues, ["", *row[1:]] if continues else row)
            )
        return shown

    def csv(self) -> str:
        """A figure's parts get a column each, so that numbers stay numbers."""
        wide = [
            any(isinstance(row[i], Figure) for row in self.rows) for i in range(len(self.columns))
        ]
        parts = "", " spread", " marks", " paper"
        lines: list[list[str | float]] = [
            [c + p for c, w in zip(self.columns, wide) for p in parts[: 4 if w else 1]]
        ]
        for row in self.rows:
            lines.append([])
            for cell, is_wide in zip(row, wide):
                if isinstance(cell, Figure):
                    values = cell.value, cell.spread, cell.marks, cell.paper
                    lines[-1] += [
                        "" if v is None else v if isinstance(v, str) else round(v, 2)
                        for v in values
                    ]
                else:
                    lines[-1] += [cell, "", "", ""] if is_wide else [cell]
        return format_rows(lines, ",")

    def markdown(self) -> str:
        def text(value: str) -> str:
            return re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", " ".join(value.split()))

        def show(cell: Cell) -> str:
            if not isinstance(cell, Figure):
                return _plain(cell) if isinstance(cell, int) else text(cell)
            ours = f"**{cell.ours}**" if cell.best else cell.ours
            return " ".join(filter(None, [ours, text(cell.marks), cell.theirs]))

        rule = ["--:" if self.is_numeric(i) else "---" for i in range(len(self.columns))]
        rows = [map(text, self.columns), rule, *(map(show, row) for _, row in self.shown_rows())]
        grid = "\n".join(f"| {' | '.join(row)} |" for row in rows)
        return (
            "\n\n".join(
                [f"**{text(self.title)}.** {text(self.caption)}", grid, *map(text, self.notes)]
            )
            + "\n"
        )

    def latex(self) -> str:
        def text(value: str) -> str:
            return "".join(_LATEX.get(sign, sign) for sign in " ".join(value.split()))

        def show(cell: Cell) -> str:
            if not isinstance(cell, Figure):
                return text(_plain(cell))
            ours = rf"\textbf{{{text(cell.ours)}}}" if cell.best else text(cell.ours)
            marks = rf"\textsuperscript{{{text(cell.marks)}}}" if cell.marks else ""
            return f"{ours}{marks} {cell.theirs}".strip()

        layout = "".join("r" if self.is_numeric(i) else "l" for i in range(len(self.columns)))
        body = [r"\toprule", " & ".join(map(text, self.columns)) + r" \\", r"\midrule"]
        for starts_group, row in self.shown_rows():
            body += [r"\midrule"] * starts_group + [" & ".join(map(show, row)) + r" \\"]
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


def _plain(cell: str | int) -> str:
    return cell if isinstance(cell, str) else f"{cell:,}"
