"""Each claim's interval against the paper's figure."""

from unilemma.study.analysis.claims import Expected
from unilemma.study.analysis.verdicts import MARGIN, Verdict
from unilemma.study.report import plotting
from unilemma.study.report.claim_tables import describe
from unilemma.study.report.plotting import BLACK, BLUE, GREY, PALE, SKY, Picture
from unilemma.study.report.results import Results

_INKS = {
    Verdict.REPRODUCED: "#00694c",
    Verdict.SMALLER: "#8a5a00",
    Verdict.NOT_REPRODUCED: "#b3261e",
}
_SPLITS = {"dev": (BLUE, -0.14), "test": (SKY, 0.14)}  # colour, and height within the row
_PLACE = 0.385, 0.82  # the plot's left and right edges, between the claims and their verdicts


def claims(results: Results) -> Picture:
    figure, [axes] = plotting.panels(1, 1, (9.4, 0.15 + 0.37 * len(results.findings)))
    # The labels are the claims' own, so their room is known, and nothing need be laid out.
    figure.set_layout_engine("none")
    inch = 1 / figure.get_figheight()
    axes.set_position((_PLACE[0], 0.5 * inch, _PLACE[1] - _PLACE[0], 1 - 0.85 * inch))
    for split, (colour, _) in _SPLITS.items():
        axes.plot([], "o-", color=colour, ms=4, label=f"Here, on {split}")
    beside = axes.get_yaxis_transform()
    for row, finding in enumerate(results.findings):
        item = finding.deciding
        axes.text(-0.02, row - 0.02, finding.claim.statement, ha="right", transform=beside)
        part = describe(results, finding, item)
        axes.text(-0.02, row + 0.34, part, ha="right", size=7.5, color=GREY, transform=beside)
        ink = _INKS.get(finding.verdict, GREY)
        axes.text(1.02, row, finding.verdict, va="center", color=ink, transform=beside)
        if finding.claim.expected in (Expected.NO_GAIN, Expected.NO_DIFFERENCE):
            low = -MARGIN if finding.claim.expected is Expected.NO_DIFFERENCE else 0
            axes.fill_between([low, MARGIN], row - 0.4, row + 0.4, color=PALE, label="Negligible")
        for split, (colour, shift) in _SPLITS.items():
            if found := item.ours.get(split):
                axes.plot(found.value, row + shift, "o", color=colour, ms=4)
                if found.interval:
                    axes.hlines(row + shift, *found.interval, color=colour)
            if split in item.paper:
                axes.plot(item.paper[split], row + shift, "x", color=BLACK, ms=5, label="Paper")
        axes.axhline(row + 0.5, color=PALE, linewidth=0.8)
    axes.axvline(0, color=GREY, linewidth=0.8)
    axes.set(xlabel="Difference in accuracy (points)", yticks=[])
    axes.set_ylim(len(results.findings) - 0.5, -0.5)
    axes.spines.left.set_visible(False)
    plotting.add_legend(figure)
    caption = (
        "Each claim's 95% interval against the paper's figure. Where a claim covers several "
        "systems or sizes, the one shown is one that decides its verdict."
    )
    return Picture(figure, caption)
