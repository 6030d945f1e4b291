"""The columns in which a table shows a difference on dev and on test."""

from collections.abc import Iterable, Mapping

from unilemma.study.analysis.differences import Difference
from unilemma.study.analysis.measure import SPLITS
from unilemma.study.report.table import Content, Number

COLUMNS = [f"{split.title()}{part}" for split in SPLITS for part in ("", " over seeds", " p")]


def cells(ours: Mapping[str, Difference], paper: Mapping[str, float]) -> list[Content]:
    row: list[Content] = []
    for split in SPLITS:
        found = ours.get(split)
        seeds = found._replace(interval=found.over_seeds) if found and found.over_seeds else None
        row += [
            Number.of(found, paper.get(split)),
            Number.of(seeds) if seeds else "",
            p_cell(found),
        ]
    return row


def p_cell(found: Difference | None) -> str:
    return f"{found.p:.4f}" if found and found.p is not None else ""


def explain(differences: Iterable[Difference]) -> str:
    """What the intervals and tests of these differences are, for a caption."""
    found = list(differences)
    seeds = any(item.over_seeds for item in found)
    sentences = ["In square brackets is the 95% interval."] * bool(found)
    if any(len(item.languages) > 1 for item in found):
        tested = any(item.p is not None for item in found)
        test = ", and p is from the paper's one-sided test" * tested
        sentences.append(f"For a mean it is over languages{test}.")
    if any(len(item.languages) == 1 for item in found):
        sentences.append(
            "Within one language it is over the scored words"
            + (" and the seeds." if seeds else ", and leaves out the luck of training.")
        )
    if seeds:
        sentences.append("The interval over seeds holds the languages and words fixed.")
    return " ".join(sentences)
