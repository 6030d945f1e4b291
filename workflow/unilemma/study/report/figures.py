"""The paper's two figures, and an overview of the paper, the reproduction and the ranker."""

import math
from collections.abc import Sequence
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from unilemma.core.files import replacing
from unilemma.study.analysis.scores import Measure
from unilemma.study.report.contents import (
    FORMATS,
    LABELS,
    LEMATUS,
    LOW_RESOURCE,
    MORE_CONTEXTS,
    TABLES_ONLY,
)
from unilemma.study.report.published import published
from unilemma.study.report.results import Results

BLUE, ORANGE, GREEN, GREY = "#0072b2", "#e69f00", "#009e73", "#888888"  # safe for colour blindness
STYLE = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "font.size": 9,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "text.parse_math": False,
}
CAPTIONS = {
    "overview": "Type accuracy on dev from 1,000 labelled types, tables and text.",
    "figure1": "Figure 1. Tables and text only: mean type accuracy on unseen dev words.",
    "figure2": "Figure 2. Lematus 20-ch on 1k UDT types plus UM types: type accuracy on dev.",
}


def write_figures(results: Results, folder: Path) -> None:
    with matplotlib.rc_context(STYLE):  # type: ignore[arg-type]
        for name, draw in {"overview": _overview, "figure1": _figure1, "figure2": _figure2}.items():
            figure = draw(results)
            for kind in FORMATS["figures"]:
                with replacing(folder / f"{name}.{kind}") as draft:
                    figure.savefig(
                        draft, dpi=150, metadata={"CreationDate": None} if kind == "pdf" else None
                    )


def _ours(results: Results, measure: Measure, languages: Sequence[str]) -> float:
    mean = results.scores.mean(measure, languages)
    return mean.value if mean else math.nan


def _papers(measure: Measure, language: str) -> float:
    found = published(measure, [language])
    return found.value if found else math.nan


def _say_empty(axes: Axes) -> None:
    axes.text(0.5, 0.5, "not run yet", ha="center", color=GREY, transform=axes.transAxes)
    axes.set_yticks([])


def _figure1(results: Results) -> Figure:
    figure = Figure(figsize=(7, 3), layout="constrained")
    panels = (
        (TABLES_ONLY, [1, 2, 5], "Thousands of UM types, one context each"),
        ((TABLES_ONLY[-1], *MORE_CONTEXTS), [1, 2, 3, 5], "Contexts for each of 5k UM types"),
    )
    measures = [Measure(s, c, "unseen") for s in LEMATUS for c in TABLES_ONLY + MORE_CONTEXTS]
    covered = [set(results.scores.by_language(m, results.development)) for m in measures]
    # Points over different languages could not be compared, so all use those that every one has.
    languages = sorted(set.intersection(*filter(None, covered))) if any(covered) else []
    for axes, (conditions, sizes, label) in zip(figure.subplots(1, 2, sharey=True), panels):
        for system, colour, marker in zip(LEMATUS, (ORANGE, BLUE), "so"):
            values = [_ours(results, Measure(system, c, "unseen"), languages) for c in conditions]
            axes.plot(sizes, values, marker=marker, color=colour, label=LABELS[system])
        axes.set(xlabel=label, xticks=sizes, xlim=(0.7, 5.3))
        if not languages:
            _say_empty(axes)
    figure.axes[0].set_ylabel("Unseen type accuracy (%)")
    figure.axes[0].set_title(
        f"Mean over {' '.join(languages)}" if languages else "", loc="left", fontsize=9
    )
    figure.axes[0].legend()
    return figure


def _figure2(results: Results) -> Figure:
    columns = min(5, len(results.languages))
    rows = math.ceil(len(results.languages) / columns)
    figure = Figure(figsize=(max(4.5, 1.7 * columns), 1.2 + 1.7 * rows), layout="constrained")
    grid = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False)
    sizes, measures = [0, 1, 5, 10], [Measure("lematus20", c) for c in LOW_RESOURCE]
    for axes, code in zip(grid.flat, results.languages):
        papers = [_papers(measure, code) for measure in measures]
        if not math.isnan(papers[0]):
            axes.plot(sizes, papers, "--", marker="x", color=GREY, label="Paper")
        axes.plot(
            sizes,
            [_ours(results, m, [code]) for m in measures],
            marker="o",
            color=BLUE,
            label="This study",
        )
        axes.set(title=results.names[code], xticks=sizes, xlim=(-0.7, 10.7))
    for axes in grid.flat[len(results.languages) :]:
        axes.set_visible(False)
    figure.supxlabel("Thousands of UM types added", fontsize=9)
    figure.supylabel("Type accuracy (%)", fontsize=9)
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
    return figure


def _overview(results: Results) -> Figure:
    codes, best = results.languages, Measure("lematus20", LOW_RESOURCE[-1])
    figure = Figure(figsize=(7, 1.3 + 0.25 * len(codes)), layout="constrained")
    axes = figure.subplots()
    series = (
        ("Lematus 20-ch, paper", [_papers(best, c) for c in codes], GREY, "x"),
        ("Lematus 20-ch, this study", [_ours(results, best, [c]) for c in codes], BLUE, "o"),
        (
            "Ranker (whole tables and text)",
            [_ours(results, Measure("ranker", "types1k+all"), [c]) for c in codes],
            GREEN,
            "D",
        ),
    )
    for label, values, colour, marker in series:
        if not all(map(math.isnan, values)):
            axes.plot(values, range(len(codes)), marker, color=colour, label=label)
    axes.set(xlabel="Type accuracy on dev (%)", ylim=(len(codes) - 0.5, -0.5))
    axes.set_yticks(range(len(codes)), [results.names[code] for code in codes])
    axes.grid(axis="y", color="#e5e5e5")
    if axes.lines:
        figure.legend(loc="outside upper center", ncols=3)
    else:
        _say_empty(axes)
    return figure
