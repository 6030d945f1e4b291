"""The job that writes scores.csv, the tables, the figures and the report."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from unilemma.core.files import read_json, write_json, write_text
from unilemma.formats.sheets import format_rows
from unilemma.study.analysis.scores import COLUMNS
from unilemma.study.records import read_record
from unilemma.study.report.accuracy_tables import accuracy_tables
from unilemma.study.report.claim_tables import claims_table, comparisons_table
from unilemma.study.report.data_tables import data_tables
from unilemma.study.report.figures import write_figures
from unilemma.study.report.page import render_page
from unilemma.study.report.results import Results


def write_report(output: Path, results: str, outline: Mapping[str, Any], keys: str) -> None:
    folder = Path(results)
    by_key = {path.name.split(".")[-2]: path for path in folder.glob("records/*/*.*.json")}
    records = {by_key[key]: read_record(by_key[key]) for key in keys.split()}
    found = Results(outline, records.values())
    tables = {
        "claims": claims_table(found),
        "comparisons": comparisons_table(found),
        **accuracy_tables(found),
        **data_tables(found),
    }
    errors = {}
    for path, run in records.items():
        sample = folder / "work" / run["language"] / "errors" / path.name
        if outline["error_samples"] and sample.exists():
            label = f"{run['system']}, {run['condition']}, seed {run['seed']}"
            errors[run["language"], label] = read_json(sample)

    rows = sorted(tuple(row.values()) for row in found.scores.rows)
    write_text(folder / "scores.csv", format_rows([COLUMNS, *rows], ","))
    for name, table in tables.items():
        for kind, text in {
            "csv": table.csv(),
            "md": table.markdown(),
            "tex": table.latex(),
        }.items():
            write_text(folder / "tables" / f"{name}.{kind}", text)
    write_figures(found, folder / "figures")
    write_text(folder / "report.html", render_page(found, tables, folder / "figures", errors))
    write_json(output, [str(path) for path in records], indent=1)
