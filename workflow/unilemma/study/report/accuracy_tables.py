"""The paper's Tables 2 to 9, and the ranker's tables."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from unilemma.sampling.conditions import parse_condition
from unilemma.study.analysis.scores import Measure
from unilemma.study.analysis.significance import LEVEL
from unilemma.study.config import is_applicable
from unilemma.study.report import contents
from unilemma.study.report.contents import LABELS, LOW_RESOURCE, MEDIUM_RESOURCE
from unilemma.study.report.published import published
from unilemma.study.report.results import Results
from unilemma.study.report.table import MISSING, Cell, Figure, Table

Columns = Mapping[str, Mapping[str, str]]  # heading -> the fields of its measure
SUBSETS: Columns = {"Ambig.": {"subset": "ambiguous"}, "Unseen": {"subset": "unseen"}, "All": {}}
TEST: Columns = {"Test": {"split": "test"}}
OUTSIDE: Columns = {"Outside tables": {"subset": "outside_tables"}}
MARKS = {"hmam": "*", "lematus0": "†", "lematus20": "‡"}
BRACKETS = " The paper's figures are in brackets."


class Row(NamedTuple):
    group: str
    label: str
    system: str
    condition: str
    languages: Sequence[str]


def describe(condition: str) -> str:
    labels, augmentation, _ = parse_condition(condition)
    parts = [f"{(labels.size or 0) // 1000}k UDT {labels.unit}"] if labels else []
    return " + ".join(parts + ([f"{augmentation.types // 1000}k UM types"] if augmentation else []))


def accuracy_tables(results: Results) -> dict[str, Table]:
    everyone, names = results.languages, results.names
    augmented = [
        (s, c) for c in LOW_RESOURCE for s in contents.AUGMENTED_SYSTEMS if is_applicable(s, c)
    ]
    medium = LOW_RESOURCE[-1], *MEDIUM_RESOURCE
    levels: Columns = {
        f"{level.title()} {heading.lower()}": {**fields, "level": level}
        for level in ("type", "token")
        for heading, fields in SUBSETS.items()
    }
    tables = {
        "table2": _table(
            results,
            "Table 2",
            "Types against tokens: mean type accuracy on dev over the development languages.",
            ("Training data", "System"),
            SUBSETS,
            (
                Row(describe(c), LABELS[s], s, c, results.development)
                for c in ("tokens1k", "types1k")
                for s in contents.UNAUGMENTED_SYSTEMS
            ),
        ),
        "table3": _table(
            results,
            "Table 3",
            "Augmentation: mean type accuracy on dev, and on all test types. *, † and ‡ mark a "
            f"significant gain (p < {LEVEL}) over HMAM, Lematus 0-ch and Lematus 20-ch.",
            ("Training data", "System"),
            {**SUBSETS, **TEST},
            (Row(describe(c), LABELS[s], s, c, everyone) for s, c in augmented),
            marked=True,
        ),
        "table4": _table(
            results,
            "Table 4",
            "Medium resources: mean type and token accuracy on dev.",
            ("System", "Training data"),
            levels,
            (Row(LABELS["lematus20"], describe(c), "lematus20", c, everyone) for c in medium),
        ),
    }
    for number, condition in enumerate(LOW_RESOURCE, 5):
        tables[f"table{number}"] = _table(
            results,
            f"Table {number}",
            f"Type accuracy on dev by language, with {describe(condition)}.",
            ("Language", "System"),
            SUBSETS,
            (
                Row(names[code], LABELS[s], s, c, [code])
                for code in everyone
                for s, c in augmented
                if c == condition
            ),
        )
    tables["table9"] = _table(
        results,
        "Table 9",
        "Lematus 20-ch with medium resources: type and token accuracy on dev by language.",
        ("Language", "Training data"),
        levels,
        (
            Row(names[code], describe(c), "lematus20", c, [code])
            for code in everyone
            for c in MEDIUM_RESOURCE
        ),
    )
    best = "lematus20", LOW_RESOURCE[-1]
    tables["ranker"] = _table(
        results,
        "The ranker",
        "Not in the paper. The ranker uses the whole tables and text, where the paper's systems "
        "use 10k table forms. Mean type accuracy on dev, and on all test types.",
        ("System", "Training data"),
        {**SUBSETS, **OUTSIDE, **TEST},
        [
            Row(LABELS[best[0]], describe(best[1]), *best, everyone),
            *(
                Row("Ranker", label, *cell, everyone)
                for cell, label in contents.RANKER_ROWS.items()
            ),
        ],
        bold=False,
    )
    pair = best, next(iter(contents.RANKER_ROWS))
    tables["ranker_languages"] = _table(
        results,
        "The ranker by language",
        "The ranker, with the whole tables and text, beside the paper's best system on 1k UDT "
        "types + 10k UM types. Type accuracy on dev, and on all test types.",
        ("Language", "System"),
        {**SUBSETS, **OUTSIDE, **TEST},
        (Row(names[code], LABELS[s], s, c, [code]) for code in everyone for s, c in pair),
    )
    return tables


def _table(
    results: Results,
    title: str,
    caption: str,
    headings: tuple[str, str],
    columns: Columns,
    rows: Iterable[Row],
    marked: bool = False,
    bold: bool = True,
) -> Table:
    rows = list(rows)
    averaged = headings[0] != "Language"
    table = Table(
        title, caption + BRACKETS, [*headings, *columns, *["Languages"] * averaged], grouped=True
    )
    notes: list[str] = []
    for row in rows:
        cells: list[Cell] = [row.group, row.label]
        covered = results.scores.by_language(Measure(row.system, row.condition), row.languages)
        for heading, fields in columns.items():
            measure = Measure(row.system, row.condition, **fields)
            mean = results.scores.mean(measure, row.languages)
            paper = published(measure, mean.languages if mean else row.languages)
            notes += [f"An error in the paper: {note}" for note in paper.errata] if paper else []
            if mean and len(mean.languages) < len(covered):
                notes.append(f"{heading}: only {' '.join(mean.languages)} have such words.")
            figure = Figure(mean and mean.value, paper and paper.value, mean and mean.spread)
            if mean and marked:
                figure = figure._replace(marks=_marks(results, measure, row.languages))
            cells.append(figure if is_applicable(row.system, row.condition) else "N/A")
        table.rows.append(cells + [languages_cell(list(covered), row.languages)] * averaged)
    if bold:
        _embolden(table, len(columns))
    table.notes = list(dict.fromkeys(notes + _shortfalls(results, rows)))
    return table


def languages_cell(covered: Sequence[str], wanted: Sequence[str]) -> str:
    return (
        f"all {len(covered)}" if len(covered) == len(wanted) > 2 else " ".join(covered) or MISSING
    )


def _marks(results: Results, measure: Measure, languages: Sequence[str]) -> str:
    others = {mark: measure._replace(system=s) for s, mark in MARKS.items() if s != measure.system}
    gains = {
        mark: results.scores.difference(measure, other, languages) for mark, other in others.items()
    }
    return "".join(mark for mark, gain in gains.items() if gain and gain.p < LEVEL)


def _embolden(table: Table, columns: int) -> None:
    """The best of each group, where there is a choice and all are over the same languages."""
    for group in {row[0] for row in table.rows}:
        for column in range(2, 2 + columns):
            cells = [(row, row[column]) for row in table.rows if row[0] == group]
            scored = [
                (row, c, c.value)
                for row, c in cells
                if isinstance(c, Figure) and c.value is not None
            ]
            if len(scored) > 1 and len({tuple(row[2 + columns :]) for row, *_ in scored}) == 1:
                top = max(value for *_, value in scored)
                for row, figure, value in scored:
                    row[column] = figure._replace(best=value == top)


def _shortfalls(results: Results, rows: Sequence[Row]) -> list[str]:
    shown = {(row.condition, code) for row in rows for code in row.languages}
    short: dict[str, dict[str, str]] = {}
    for run in results.runs:
        if (run["condition"], run["language"]) in shown:
            labels, augmentation, _ = parse_condition(run["condition"])
            asked = [(labels.size or 0, "labelled", f"UDT {labels.unit}")] if labels else []
            asked += [(augmentation.types, "augmented_types", "UM types")] if augmentation else []
            for size, field, unit in asked:
                if run["data"][field] < size:
                    code, count = run["language"], run["data"][field]
                    short.setdefault(f"{size:,} {unit}", {})[code] = f"{code} ({count:,})"
    return [
        f"The data has fewer than {wanted} for {', '.join(found.values())}."
        for wanted, found in short.items()
    ]
