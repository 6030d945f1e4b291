"""What the figures share: their style, a plot by language, and saving."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from unilemma.core.files import replacing
from unilemma.study.report.contents import FORMATS

# Importing matplotlib takes longer than writing a report that has no figure.
if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which are safe for colour blindness.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#d55e00",
    "#cc79a7",
    "#56b4e9",
)
BLACK, GREY, PALE = "#1c1c1c", "#777777", "#e5e5e5"
DOTS_PER_INCH = 150


class Picture(NamedTuple):
    figure: Figure
    caption: str


class Series(NamedTuple):
    label: str
    values: Mapping[str, float]  # by language
    colour: str
    marker: str


def save(draw: Callable[[], Picture], stem: Path) -> Picture:
    import matplotlib

    with matplotlib.rc_context(
        {
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.titlesize": 9,
            "figure.constrained_layout.use": True,
            "figure.dpi": DOTS_PER_INCH,
            "figure.labelsize": 9,
            "font.size": 9,
            "legend.frameon": False,
            "pdf.fonttype": 42,
            "text.parse_math": False,
        }
    ):
        picture = draw()
        for kind in FORMATS["figures"]:
            with replacing(stem.with_suffix(f".{kind}")) as draft:
                undated = {"CreationDate": None} if kind == "pdf" else None
                picture.figure.savefig(draft, metadata=undated)
            picture.figure.set_layout_engine("none")  # laying out is most of the work
    return picture


def line_styles() -> Iterator[tuple[str, str]]:
    """Colours and markers. Their counts share no factor, so 56 systems all look different."""
    colours = BLUE, ORANGE, GREEN, RED, PURPLE, SKY, BLACK
    return zip(itertools.cycle(colours), itertools.cycle("osD^vPX*"))


def panels(count: int, columns: int, size: tuple[float, float]) -> tuple[Figure, list[Axes]]:
    """A grid of `count` panels, each of this size in inches, with room for a legend."""
    from matplotlib.figure import Figure

    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure = Figure(figsize=(max(5, size[0] * columns), 0.7 + size[1] * rows))
    grid = list(figure.subplots(rows, columns, sharey=True, squeeze=False).flat)
    for axes in grid[count:]:
        axes.remove()
    return figure, grid[:count]


def plot_by_language(axes: Axes, names: Mapping[str, str], series: Sequence[Series]) -> None:
    """A row for each language, in which each series has a height of its own, so none is hidden."""
    drawn = [item for item in series if item.values]
    for index, (label, values, colour, marker) in enumerate(drawn):
        shift = 0.16 * (index - (len(drawn) - 1) / 2)
        heights = [row + shift for row in range(len(names))]
        points = [values.get(code, math.nan) for code in names]
        axes.plot(points, heights, marker, color=colour, label=label, markersize=5)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.set_yticks(range(len(names)), list(names.values()))
    axes.tick_params(axis="y", length=0)
    axes.hlines(
        [row + 0.5 for row in range(len(names) - 1)],
        0,
        1,
        transform=axes.get_yaxis_transform(),
        color=PALE,
        linewidth=0.8,
    )
    if not drawn:
        say_empty(axes)


def say_empty(axes: Axes) -> None:
    axes.text(0.5, 0.5, "not run yet", ha="center", color=GREY, transform=axes.transAxes)
    axes.tick_params(bottom=False, labelbottom=False)


def add_legend(figure: Figure, columns: int = 4) -> None:
    """One legend above all panels, with each label once."""
    entries = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels())
    }
    if entries:
        figure.legend(entries.values(), entries, loc="outside upper center", ncols=columns)
