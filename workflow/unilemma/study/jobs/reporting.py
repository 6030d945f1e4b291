"""The job that writes scores.csv, the tables, the figures and the report."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from unilemma.core.files import read_json, write_text
from unilemma.formats.sheets import format_rows
from unilemma.study.analysis.names import label
from unilemma.study.outline import Outline
from unilemma.study.records import AnyRecord, RunRecord, load_record
from unilemma.study.report import contents, plotting
from unilemma.study.report.page import Image, Mistake, Mistakes, render_page
from unilemma.study.report.parts import FIGURES, TABLES
from unilemma.study.report.results import Results
from unilemma.study.report.summary import verdicts_markdown

COLUMNS = "language", "system", "condition", "seed", "split", "level", "subset", "accuracy", "n"


def write_report(results: Path, outline: Outline, records: Sequence[Path]) -> None:
    by_path = {path: load_record(path) for path in records}
    found = Results(outline, by_path.values())
    _remove_earlier_parts(results)
    write_text(results / "scores.csv", _scores(found.runs))
    if found.findings:
        write_text(results / "verdicts.md", verdicts_markdown(found))
    tables = {name: TABLES[name](found) for name in contents.tables(outline)}
    for name, table in tables.items():
        for kind, text in {"csv": table.csv, "md": table.markdown, "tex": table.latex}.items():
            write_text(results / "tables" / f"{name}.{kind}", text())
    images = {}
    for name in contents.figures(outline):
        stem = results / "figures" / name
        picture = plotting.save(partial(FIGURES[name], found), stem)
        images[name] = Image.of(picture, stem.with_suffix(".png"))
    mistakes = _mistakes(results, outline, by_path) if outline.error_samples else {}
    write_text(results / "report.html", render_page(found, tables, images, mistakes))


def _remove_earlier_parts(results: Path) -> None:
    """A table that the config no longer plans would otherwise stay, with its old figures."""
    (results / "verdicts.md").unlink(missing_ok=True)
    for folder, names in {"tables": TABLES, "figures": FIGURES}.items():
        for name in names:
            for kind in contents.FORMATS[folder]:
                (results / folder / f"{name}.{kind}").unlink(missing_ok=True)


def _scores(runs: Sequence[RunRecord]) -> str:
    rows = sorted(
        (r.language, r.system, r.condition, r.seed, s.split, s.level, s.subset, s.accuracy, s.n)
        for r in runs
        for s in r.scores
    )
    return format_rows([COLUMNS, *rows], ",")


def _mistakes(results: Path, outline: Outline, records: Mapping[Path, AnyRecord]) -> Mistakes:
    mistakes: dict[str, dict[str, list[Mistake]]] = defaultdict(dict)
    for path, run in records.items():
        sample = results / "work" / run.language / "errors" / path.name
        if isinstance(run, RunRecord) and sample.exists():
            name = f"{label(run.system)}, {run.condition}, seed {run.seed}"
            rows = [Mistake(*row) for row in read_json(sample)]
            mistakes[outline.languages[run.language]][name] = rows
    return mistakes
