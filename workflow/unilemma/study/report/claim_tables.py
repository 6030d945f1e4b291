"""The paper's findings against ours."""

from collections.abc import Sequence

from unilemma.study.analysis import claims
from unilemma.study.analysis.claims import Comparison
from unilemma.study.analysis.scores import Difference
from unilemma.study.analysis.significance import LEVEL
from unilemma.study.report.accuracy_tables import BRACKETS, languages_cell
from unilemma.study.report.contents import LABELS
from unilemma.study.report.published import published
from unilemma.study.report.results import Results
from unilemma.study.report.table import MISSING, Cell, Figure, Table


def claims_table(results: Results) -> Table:
    table = Table(
        "The paper's claims",
        "Each claim is a difference in type accuracy, tested over languages as in the paper "
        f"(one-sided, p < {LEVEL}). A verdict must hold on dev and on test. Fewer than five "
        f"languages cannot give so small a p, and leave a claim undetermined.{BRACKETS}",
        ["Claim", "Dev", "Dev p", "Test", "Test p", "Languages", "Verdict"],
    )
    for claim in claims.claims(LABELS):
        languages = results.development if claim.development else results.languages
        row: list[Cell] = [claim.statement]
        verdicts = []
        for split in ("dev", "test"):
            found = claim.on(split).measure(results.scores, languages)
            row += _cells(claim.on(split), found, languages)
            verdicts.append(claim.verdict(found))
        covered = languages_cell(found.languages if found else (), languages)
        table.rows.append([*row, covered, claims.overall(verdicts)])
    return table


def comparisons_table(results: Results) -> Table:
    table = Table(
        "Tests in the paper's text",
        f"Every test that the text reports. On dev, unless test is named.{BRACKETS}",
        ["Comparison", "Difference", "p", "Paper's p", "Languages", "Verdict"],
    )
    for comparison, reported in claims.comparisons_in_text():
        languages = results.development if comparison.development else results.languages
        found = comparison.measure(results.scores, languages)
        covered = languages_cell(found.languages if found else (), languages)
        cells = _cells(comparison, found, languages)
        table.rows.append(
            [comparison.statement, *cells, reported, covered, comparison.verdict(found)]
        )
    return table


def _cells(
    comparison: Comparison, found: Difference | None, languages: Sequence[str]
) -> list[Cell]:
    paper = _published_difference(comparison, found.languages if found else languages)
    figure = Figure(found.value if found else None, paper, signed=True)
    return [figure, f"{found.p:.4f}" if found else MISSING]


def _published_difference(comparison: Comparison, languages: Sequence[str]) -> float | None:
    measures = [comparison.better, comparison.worse]
    if comparison.beyond_all_words:
        measures += [measure._replace(subset="all") for measure in reversed(measures)]
    values = [found.value for measure in measures if (found := published(measure, languages))]
    return sum(values[::2]) - sum(values[1::2]) if len(values) == len(measures) else None
