"""The tables that every study has: each run, each pair of systems, and what the systems were."""

import itertools
import json

from unilemma.study.analysis.differences import Difference, difference
from unilemma.study.analysis.measure import SPLITS, Measure, gain
from unilemma.study.analysis.names import label
from unilemma.study.report import difference_columns
from unilemma.study.report.accuracy_table import Columns, Row, accuracy_table
from unilemma.study.report.results import Results
from unilemma.study.report.table import Table

_PARTS = {
    "": {},
    " unseen": {"subset": "unseen"},
    " ambig.": {"subset": "ambiguous"},
    " tokens": {"level": "token"},
}
COLUMNS: Columns = {
    split.title() + name: {"split": split, **fields}
    for split in SPLITS
    for name, fields in _PARTS.items()
}
_MEASURES = "on all types, on unseen and on ambiguous ones, and on all tokens"


def runs(results: Results) -> Table:
    rows = (
        Row(condition, label(system), system, condition, languages)
        for condition, systems in results.planned.items()
        for system, languages in systems.items()
    )
    caption = f"Every system on every training set: mean accuracy {_MEASURES}."
    table = Table("All runs", caption, ["Training data", "System"])
    return accuracy_table(results, table, COLUMNS, rows, paper=False)


def runs_by_language(results: Results) -> Table:
    rows = (
        Row(f"{language}, {condition}", label(system), system, condition, [code])
        for code, language in results.names.items()
        for condition, systems in results.planned.items()
        for system in systems
    )
    table = Table("All runs by language", f"Accuracy {_MEASURES}.", ["Language", "System"])
    return accuracy_table(results, table, COLUMNS, rows, paper=False)


def pairs(results: Results) -> Table:
    table = Table(
        "Any two systems",
        "How many points of type accuracy the first system is ahead of the second, on the same "
        f"training data. The one that leads on {results.split} is named first. ",
        ["Training data", "System", "Against", *difference_columns.COLUMNS, "Languages"],
        layout="grouped",
        notes=["Among many pairs, about one 95% interval in twenty misses the true difference."],
    )
    shown: list[Difference] = []
    for condition, systems in results.planned.items():
        for first, second in itertools.combinations(ranking(results, condition), 2):
            measured = _compare(results, condition, first, second)
            if results.split not in measured:  # no language in common
                continue
            if measured[results.split].value < 0:  # the ranking's means may be over others too
                first, second = second, first
                measured = _compare(results, condition, first, second)
            shown += measured.values()
            planned = [code for code in systems[first] if code in systems[second]]
            covered = results.languages_cell(measured[results.split].languages, planned)
            cells = difference_columns.cells(measured, {})
            table.rows.append([condition, label(first), label(second), *cells, covered])
    table.caption += difference_columns.explain(shown)
    if results.split != "dev":
        table.notes.append("Dev is over those of the languages that have a dev set.")
    return table.drop_empty_columns()


def _compare(results: Results, condition: str, first: str, second: str) -> dict[str, Difference]:
    measured = {}
    for split in SPLITS:
        contrast = gain(*(Measure(system, condition, split=split) for system in (first, second)))
        if found := difference(results.scores, contrast, results.languages):
            measured[split] = found._replace(p=None)  # one-sided, and the side is chosen afterwards
    return measured


def ranking(results: Results, condition: str) -> dict[str, float]:
    """The mean accuracy of the systems that have run on a condition, best first."""
    means = {
        system: mean.value
        for system, languages in results.planned[condition].items()
        if (mean := results.scores.mean(Measure(system, condition, split=results.split), languages))
    }
    return dict(sorted(means.items(), key=lambda item: -item[1]))


def systems(results: Results) -> Table:
    table = Table(
        "Systems",
        "Each system under its name in the config, with the settings that the study changes.",
        ["Name", "System", "Changed settings", "Runs"],
    )
    for name, system in results.outline.systems.items():
        kind = label(system.base) if system.base else "An outside system"
        changes = ", ".join(
            f"{key}: {value if isinstance(value, str) else json.dumps(value)}"
            for key, value in system.changes.items()
        )
        finished = sum(run.system == name for run in results.runs)
        variant = "A variant of " * (system.base not in (None, name))
        table.rows.append([name, variant + kind, changes, finished])
    return table.drop_empty_columns()
