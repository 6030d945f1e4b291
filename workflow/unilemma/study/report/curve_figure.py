"""Learning curves, for every set of conditions that differ only in size."""

from __future__ import annotations

import statistics
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from unilemma.study.analysis.curves import Curves, planned_curves
from unilemma.study.analysis.measure import Measure
from unilemma.study.analysis.names import label
from unilemma.study.report import plotting
from unilemma.study.report.plotting import Picture
from unilemma.study.report.results import Results
from unilemma.study.report.wording import counted

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def curves(results: Results) -> Picture:
    families = planned_curves(results.outline)
    size = (4.2, 2.8) if len(families) > 1 else (6.5, 3.4)
    figure, grid = plotting.panels(len(families), 2, size)
    systems = dict.fromkeys(system for family in families for system in family.systems)
    styles = dict(zip(systems, plotting.line_styles()))
    for axes, family in zip(grid, families):
        _draw(axes, results, family, styles)
    figure.supylabel(f"Type accuracy on {results.split} (%)")
    plotting.add_legend(figure, columns=4 if len(families) > 1 else 3)
    caption = "Learning curves. Each panel's means are over the languages that all its points have."
    if len(results.outline.seeds) > 1:
        caption += " Bars are one standard deviation over seeds."
    return Picture(figure, caption)


def _draw(
    axes: Axes, results: Results, family: Curves, styles: Mapping[str, tuple[str, str]]
) -> None:
    measures = [Measure(s, c, split=results.split) for s in family.systems for c in family.sizes]
    languages = results.shared_languages(measures, results.languages)
    axes.set_xlabel(family.axis)
    if not languages:
        plotting.say_empty(axes)
        return
    sizes = {
        condition: _labelled(results, condition, languages) if size is None else size
        for condition, size in family.sizes.items()
    }
    ticks: dict[float, str] = {}
    for system in family.systems:
        points = sorted(
            (sizes[measure.condition], mean.value, mean.spread or 0, measure.condition)
            for measure in measures
            if measure.system == system and (mean := results.scores.mean(measure, languages))
        )
        if points:
            (x, y, spread, conditions), (colour, marker) = zip(*points), styles[system]
            axes.errorbar(x, y, spread, color=colour, marker=marker, ms=4, label=label(system))
            ticks |= dict(zip(x, conditions))
    if min(ticks) > 0:
        axes.set_xscale("log")
        axes.minorticks_off()
    names = [_short(size) if family.sizes[c] is not None else "all" for size, c in ticks.items()]
    axes.set_xticks(list(ticks), names)
    ends = " to ".join(dict.fromkeys(ticks[size] for size in (min(ticks), max(ticks))))
    where = counted(len(languages), "language") if languages[1:] else results.names[languages[0]]
    axes.set_title(f"{ends}, {where}")


def _labelled(results: Results, condition: str, languages: Sequence[str]) -> float:
    """The mean size of the whole treebanks."""
    runs = [run for run in results.runs if run.condition == condition and run.language in languages]
    return statistics.fmean([run.data.labelled for run in runs] or [0])


def _short(size: float) -> str:
    return f"{size / 1000:g}k" if size >= 1000 else f"{size:g}"
