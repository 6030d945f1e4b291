"""The tables that every study has: each run, each pair of systems, and what the systems were."""

import itertools
import json

from unilemma.study.analysis.differences import difference, gain
from unilemma.study.analysis.names import label
from unilemma.study.analysis.scores import SPLITS, Measure
from unilemma.study.report import difference_columns
from unilemma.study.report.accuracy_table import Columns, Row, accuracy_table
from unilemma.study.report.results import Results
from unilemma.study.report.table import Table
from unilemma.study.report.wording import coverage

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
    shown = []
    for condition, systems in results.planned.items():
        for pair in itertools.combinations(ranking(results, condition), 2):
            languages = [code for code in systems[pair[0]] if code in systems[pair[1]]]
            measured = {}
            for first, second in (pair, pair[::-1]):
                for split in SPLITS:
                    contrast = gain(*(Measure(s, condition, split=split) for s in (first, second)))
                    if found := difference(results.scores, contrast, languages):
                        measured[split] = found
                # Over the languages that both have, the order may not be the ranking's.
                if results.split not in measured or measured[results.split].value >= 0:
                    break
            if results.split in measured:
                shown += measured.values()
                cells = difference_columns.cells(measured, {})
                covered = coverage(measured[results.split].languages, languages)
                table.rows.append([condition, label(first), label(second), *cells, covered])
                if len({len(found.languages) for found in measured.values()}) > 1:
                    table.notes[1:] = ["Dev is over those of the languages that have a dev set."]
    table.caption += difference_columns.explain(shown)
    return table.drop_empty_columns()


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
