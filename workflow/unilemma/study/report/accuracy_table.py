"""A table of mean accuracies, with a system and a training set in each row."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from unilemma.sampling.conditions import parse_condition
from unilemma.study.analysis.differences import difference
from unilemma.study.analysis.measure import Measure, gain
from unilemma.study.analysis.published import published
from unilemma.study.analysis.significance import LEVEL
from unilemma.study.report.results import Results
from unilemma.study.report.table import Content, Number, Table
from unilemma.study.report.wording import listed

Columns = Mapping[str, Mapping[str, str]]  # heading -> the fields of its measure
PARENTHESES = " The paper's figures are in parentheses."
UNSEEN_NOTE = (
    "Unseen words here are those in none of the training sets, as the paper's text says. The "
    "paper's own figures imply a larger set, so the two Unseen figures are not for the same words."
)
ESTONIAN_NOTE = (
    "The paper's Estonian looks like UD 2.1, although it names UD 2.2. Its Estonian figures are "
    "probably for another dev set."
)


class Row(NamedTuple):
    group: str
    label: str
    system: str
    condition: str
    languages: Sequence[str]


def accuracy_table(
    results: Results,
    table: Table,
    columns: Columns,
    rows: Iterable[Row],
    *,
    paper: bool = True,
    marks: Mapping[str, str] | None = None,
    bold: bool = True,
) -> Table:
    """Fill a table that has its first two headings. Rows that the study never planned are left out.

    `marks` has the sign that shows a significant gain over each system.
    """
    averaged = table.columns[0] != "Language"
    table.columns = [*table.columns, *columns, "Languages"]
    table.layout = "grouped"
    planned = [
        row._replace(languages=codes)
        for row in rows
        for wanted in [results.planned_languages(row.system, row.condition)]
        if (codes := [code for code in row.languages if code in wanted])
    ]
    notes: list[str] = []
    fewer: dict[str, dict[str, None]] = {}  # the headings that only some languages have
    for row in planned:
        measures = {name: Measure(row.system, row.condition, **f) for name, f in columns.items()}
        means = {name: results.scores.mean(m, row.languages) for name, m in measures.items()}
        covered = max((mean.languages for mean in means.values() if mean), key=len, default=())
        cells: list[Content] = [row.group, row.label]
        for heading, measure in measures.items():
            mean = means[heading]
            number = Number(mean.value, spread=mean.spread) if mean else Number(None)
            languages = mean.languages if mean else row.languages
            if mean and len(languages) < len(covered):
                fewer.setdefault(", ".join(languages), {})[heading] = None
            if paper and (theirs := published(measure, languages)):
                number = number._replace(paper=theirs.value)
                notes += [f"An error in the paper: {note}" for note in theirs.errata]
                notes += paper_notes([measure], languages)
            cells.append(number._replace(marks=_marks(results, measure, languages, marks or {})))
        table.rows.append([*cells, results.languages_cell(covered, row.languages) * averaged])
    if bold:
        _embolden(table)
    if any(isinstance(c, Number) and c.paper is not None for row in table.rows for c in row):
        table.caption += PARENTHESES
    notes += [f"Only {some} have figures for {listed(names)}." for some, names in fewer.items()]
    table.notes = [*dict.fromkeys(notes), *_shortfalls(results, planned)]
    return table.drop_empty_columns()


def paper_notes(measures: Iterable[Measure], languages: Sequence[str]) -> list[str]:
    """Where the paper's figures for these measures are not for the words that ours are."""
    unseen = any(measure.subset == "unseen" for measure in measures)
    return [UNSEEN_NOTE] * unseen + [ESTONIAN_NOTE] * ("et" in languages)


def _marks(
    results: Results, measure: Measure, languages: Sequence[str], marks: Mapping[str, str]
) -> str:
    gains = {
        mark: difference(results.scores, gain(measure, measure._replace(system=system)), languages)
        for system, mark in marks.items()
        if system != measure.system
    }
    return "".join(mark for mark, found in gains.items() if found and (found.p or 1) < LEVEL)


def _embolden(table: Table) -> None:
    """The best of each group, where there is a choice and all are over the same languages."""
    for group in {row[0] for row in table.rows}:
        rows = [row for row in table.rows if row[0] == group]
        for column in range(2, len(table.columns) - 1):
            scored = [
                (row, cell, round(cell.value, 1))
                for row in rows
                if isinstance(cell := row[column], Number) and cell.value is not None
            ]
            if len(scored) > 1 and len({row[-1] for row, *_ in scored}) == 1:
                top = max(value for *_, value in scored)
                for row, number, value in scored:
                    row[column] = number._replace(best=value == top)


def _shortfalls(results: Results, rows: Sequence[Row]) -> list[str]:
    shown = {(row.condition, code) for row in rows for code in row.languages}
    short: dict[str, dict[str, int]] = {}
    for run in results.runs:
        if (run.condition, run.language) in shown:
            condition, sizes = parse_condition(run.condition), []
            if labels := condition.labels:
                sizes.append((labels.size or 0, run.data.labelled, f"labelled {labels.unit}"))
            if forms := condition.augmentation:
                unit = "table forms" + f" with {forms.contexts} contexts" * (forms.contexts > 1)
                sizes.append((forms.types, run.data.augmented_types, unit))
            for asked, found, unit in sizes:
                if found < asked:
                    short.setdefault(f"{asked:,} {unit}", {})[run.language] = found
    return [
        f"The data has fewer than {wanted} for "
        f"{', '.join(f'{code} ({count:,})' for code, count in found.items())}."
        for wanted, found in short.items()
    ]
