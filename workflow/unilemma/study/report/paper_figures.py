"""The paper's two figures, and an overview of the paper, the reproduction and the ranker."""

import math
from collections.abc import Sequence

from unilemma.study.analysis.measure import Measure
from unilemma.study.analysis.names import LOW_RESOURCE, label
from unilemma.study.analysis.published import published
from unilemma.study.report import plotting
from unilemma.study.report.contents import LEMATUS, MORE_CONTEXTS, PAPERS_BEST, RANKER, TABLES_ONLY
from unilemma.study.report.plotting import BLUE, GREEN, GREY, ORANGE, Picture, Series
from unilemma.study.report.results import Results
from unilemma.study.report.wording import listed


def figure1(results: Results) -> Picture:
    figure, grid = plotting.panels(2, 2, (3.5, 2.4))
    axes_of = (
        (TABLES_ONLY, [1, 2, 5], "Thousands of UM types, one context each"),
        ((TABLES_ONLY[-1], *MORE_CONTEXTS), [1, 2, 3, 5], "Contexts for each of 5k UM types"),
    )
    measures = [Measure(s, c, "unseen") for s in LEMATUS for c in TABLES_ONLY + MORE_CONTEXTS]
    languages = results.shared_languages(measures, results.outline.development)
    for axes, (conditions, sizes, name) in zip(grid, axes_of):
        for system, colour, marker in zip(LEMATUS, (ORANGE, BLUE), "so"):
            values = [_ours(results, Measure(system, c, "unseen"), languages) for c in conditions]
            axes.plot(sizes, values, marker=marker, color=colour, label=label(system))
        axes.set(xlabel=name, xticks=sizes, xlim=(0.7, 5.3))
        if not languages:
            plotting.say_empty(axes)
    grid[0].set_ylabel("Unseen type accuracy (%)")
    plotting.add_legend(figure)
    over = f", over {listed(map(results.names.__getitem__, languages))}" if languages else ""
    caption = f"Figure 1. Tables and text only: mean type accuracy on unseen dev words{over}."
    return Picture(figure, caption)


def figure2(results: Results) -> Picture:
    figure, grid = plotting.panels(len(results.languages), 5, (1.7, 2))
    sizes, measures = [0, 1, 5, 10], [Measure("lematus20", c) for c in LOW_RESOURCE]
    for axes, code in zip(grid, results.languages):
        papers = [_papers(measure, code) for measure in measures]
        ours = [_ours(results, measure, [code]) for measure in measures]
        for values, style, colour, name in (
            (papers, "x--", GREY, "Paper"),
            (ours, "o-", BLUE, "Here"),
        ):
            if points := [point for point in zip(sizes, values) if not math.isnan(point[1])]:
                axes.plot(*zip(*points), style, color=colour, label=name, markersize=5)
        axes.set(title=results.names[code], xticks=sizes, xlim=(-0.7, 10.7))
    figure.supxlabel("Thousands of UM types added")
    figure.supylabel("Type accuracy (%)")
    plotting.add_legend(figure)
    caption = "Figure 2. Lematus 20-ch on 1k UDT types plus UM types: type accuracy on dev."
    return Picture(figure, caption)


def overview(results: Results) -> Picture:
    codes, best = results.languages, Measure(*PAPERS_BEST)
    figure, [axes] = plotting.panels(1, 1, (7, 0.5 + 0.27 * len(codes)))
    papers = {code: value for code in codes if not math.isnan(value := _papers(best, code))}
    ranker = results.scores.by_language(Measure(*RANKER), codes)
    series = [
        Series("Lematus 20-ch, paper", papers, GREY, "x"),
        Series("Lematus 20-ch, here", results.scores.by_language(best, codes), BLUE, "o"),
        Series("Ranker (whole tables and text)", ranker, GREEN, "D"),
    ]
    plotting.plot_by_language(axes, results.names, series)
    axes.set_xlabel("Type accuracy on dev (%)")
    plotting.add_legend(figure)
    return Picture(figure, "Type accuracy on dev from 1,000 labelled types, tables and text.")


def _ours(results: Results, measure: Measure, languages: Sequence[str]) -> float:
    mean = results.scores.mean(measure, languages)
    return mean.value if mean else math.nan


def _papers(measure: Measure, language: str) -> float:
    found = published(measure, [language])
    return found.value if found and not found.misprinted else math.nan
