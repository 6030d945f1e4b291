"""The ranker on whole treebanks, on raw text and from 1,000 types, beside UDPipe 2."""

import math
import statistics
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from unilemma.study.analysis import udpipe2
from unilemma.study.analysis.intervals import Noise, interval
from unilemma.study.analysis.measure import Measure
from unilemma.study.report import plotting
from unilemma.study.report.contents import RANKER, WHOLE_TREEBANK
from unilemma.study.report.plotting import GREEN, GREY, Picture, Series
from unilemma.study.report.results import Results
from unilemma.study.report.table import Content, Number, Table
from unilemma.study.report.wording import counted, coverage, signed


class Column(NamedTuple):
    heading: str
    phrase: str
    definition: str
    measure: Measure


COLUMNS = (
    Column(
        "Whole treebank",
        "Trained on the whole treebank, tables and text",
        "token accuracy with case on the gold tokens, which is the CoNLL 2018 scorer's Lemmas",
        Measure(*WHOLE_TREEBANK, "cased", "test", "token"),
    ),
    Column(
        "Raw text",
        "With the same training, on untokenized text",
        "that scorer's Lemmas F1, from the untokenized text",
        Measure(*WHOLE_TREEBANK, "raw_text", "test", "token"),
    ),
    Column(
        "1k types",
        "From 1,000 labelled types, tables and text",
        "type accuracy without case, from the first 1,000 labelled types",
        Measure(*RANKER, "all", "test", "type"),
    ),
)
# Apart from the three, because a user seldom has tags and UDPipe 2's figures are without them.
WITH_TAGS = Column(
    "With gold tags",
    "Shown the gold tags",
    "the first measure with the test file's tags shown to the ranker, so it compares with no other",
    Measure(*WHOLE_TREEBANK, "with_tags", "test", "token"),
)
CREDIT = (
    f"UDPipe 2's figures are those that its authors publish, in {udpipe2.SOURCE}. We did not run "
    "it. It uses a pretrained BERT and may train on a language's other treebanks, where the ranker "
    "has tables and text. A figure is shown only where the test file is the same."
)


def table(results: Results) -> Table:
    definitions = " ".join(
        f"{c.heading} is {c.definition}." for c in (*_planned(results), WITH_TAGS)
    )
    columns: dict[str, Mapping[str, float]] = {}
    rivals: dict[str, Mapping[str, float]] = {}  # what each column is compared with
    leads: dict[str, str] = {}
    for column in (*_planned(results), WITH_TAGS):
        ours, theirs = _scores(results, column)
        columns[column.heading] = ours
        if theirs:
            beside = f"{column.heading}, UDPipe 2"
            columns[beside] = theirs
            rivals |= {column.heading: theirs, beside: ours}
            leads[column.heading] = f"{_leads(ours, theirs)} of {len(theirs)}"
    found = Table(
        "The ranker on test",
        f"In percent. {definitions}",
        ["Language", *columns],
        notes=[CREDIT] * bool(leads),
        ruled={len(results.names)},
    )
    for code, name in results.names.items():
        cells: list[Content] = [name]
        for heading, values in columns.items():
            ahead = values.get(code, 0) > rivals.get(heading, {}).get(code, math.inf)
            cells.append(Number(values.get(code), best=ahead))
        found.rows.append(cells)
    # A row for each set of languages that a column has, so that a row's means can be compared.
    for languages in dict.fromkeys(tuple(values) for values in columns.values()):
        if len(languages) > 1:
            means = (Number(_mean(values, languages)) for values in columns.values())
            found.rows.append([f"Mean, {coverage(languages, results.languages)}", *means])
    if leads:
        found.rows.append(["Ahead of UDPipe 2 in", *(leads.get(name, "") for name in columns)])
    return found


def figure(results: Results) -> Picture:
    size = 3.1, 0.6 + 0.21 * len(results.languages)
    columns = _planned(results)
    picture, grid = plotting.panels(len(columns), len(columns), size)
    for axes, column in zip(grid, columns):
        ours, theirs = _scores(results, column)
        series = [Series("UDPipe 2", theirs, GREY, "x"), Series("Ranker", ours, GREEN, "D")]
        plotting.plot_by_language(axes, results.names, series)
        axes.set_title(column.heading)
    picture.supxlabel("On test (%)")
    plotting.add_legend(picture)
    return Picture(picture, "The ranker in each language.")


def sentences(results: Results) -> list[str]:
    found = []
    for column in COLUMNS:
        ours, theirs = _scores(results, column)
        if not ours:
            continue
        languages = theirs or ours
        mean = statistics.fmean(ours[code] for code in languages)
        text = (
            f"{column.phrase}, the ranker has {mean:.1f} over {counted(len(languages), 'language')}"
        )
        if theirs:
            text += f", and UDPipe 2's published mean is {statistics.fmean(theirs.values()):.1f}"
        if len(gaps := [ours[code] - theirs[code] for code in theirs]) > 1:
            gap = statistics.fmean(gaps)
            low, high = map(signed, interval(gap, Noise.of_mean(gaps)))
            text += (
                f". The ranker is ahead in {_leads(ours, theirs)} of them, and the difference is "
                f"{signed(gap)} points (95% interval {low} to {high})"
            )
        found.append(text + ".")
    return found


def _planned(results: Results) -> list[Column]:
    return [column for column in COLUMNS if results.planned_languages(*column.measure[:2])]


def _scores(results: Results, column: Column) -> tuple[dict[str, float], dict[str, float]]:
    """Ours by language, and UDPipe 2's for those of the languages that it has."""
    ours = results.scores.by_language(column.measure, results.languages)
    runs = (run for run in results.runs if (run.system, run.condition) == WHOLE_TREEBANK)
    theirs = udpipe2.udpipe2_scores(runs, column.measure.subset)
    return ours, {code: theirs[code] for code in ours if code in theirs}


def _mean(values: Mapping[str, float], languages: Sequence[str]) -> float | None:
    found = [values[code] for code in languages if code in values]
    return statistics.fmean(found) if values.keys() >= set(languages) else None


def _leads(ours: Mapping[str, float], theirs: Mapping[str, float]) -> int:
    return sum(ours[code] > value for code, value in theirs.items())
