"""The paper's claims with their verdicts, and the tests that its text reports."""

from collections.abc import Sequence

from unilemma.study.analysis.claims import Expected, planned_languages
from unilemma.study.analysis.findings import Evidence, Finding
from unilemma.study.analysis.verdicts import MARGIN, NEGLIGIBLE_SHARE
from unilemma.study.report import difference_columns
from unilemma.study.report.accuracy_table import PARENTHESES, paper_notes
from unilemma.study.report.results import Results
from unilemma.study.report.table import Content, Number, Table

RULES = {
    Expected.GAIN: "A gain is reproduced if its interval is above zero and reaches the paper's "
    "figure, and smaller if it is above zero but falls short. It is not reproduced if the interval "
    f"falls short and the gain is negligible: under {MARGIN} points, and under "
    f"{NEGLIGIBLE_SHARE:.0%} of the paper's. Test is held to the paper's dev figure where it has "
    f"none for test, and {MARGIN} points stand in where it has none at all.",
    Expected.NO_GAIN: f"A claim of no gain needs an interval below {MARGIN} points.",
    Expected.NO_DIFFERENCE: f"Two systems are level if the interval is within ±{MARGIN} points.",
    Expected.GAIN_IN_EVERY_LANGUAGE: "A gain in every language needs each language's own interval "
    "to be above zero, and is not reproduced if one is below zero. The row shows the language "
    "that gains least.",
}
WEAKEST = (
    "Anything else is undetermined. Dev and test must agree, and a claim is as good as its "
    "weakest row."
)
BORROWED = (
    "Where the paper has no figure for the languages of a row, its mean over its own languages "
    "stands in."
)


def claims(results: Results) -> Table:
    evidence = [item for finding in results.findings for item in finding.evidence]
    intervals = difference_columns.explain(d for item in evidence for d in item.ours.values())
    table = Table(
        "The paper's claims",
        f"Differences in points of type accuracy, unless a row says tokens. {intervals}"
        + PARENTHESES,
        ["Claim", "Comparison", *difference_columns.COLUMNS, "Languages", "Verdict"],
        layout="nested",
    )
    for finding in results.findings:
        blank: list[Content] = [""] * (len(table.columns) - 2)
        table.rows.append([finding.claim.statement, *blank, finding.verdict])
        table.rows += [
            [
                finding.claim.statement,
                describe(results, finding, item),
                *difference_columns.cells(item.ours, item.paper),
                _languages(results, item),
                item.verdict,
            ]
            for item in finding.evidence
        ]
    table.notes = _notes(results.findings, evidence)
    return table.drop_empty_columns()


def comparisons(results: Results) -> Table:
    table = Table(
        "Tests in the paper's text",
        "The tests that the paper's text reports, on the split where it made them. Each verdict is "
        f"the one in the table of claims, which goes by size on dev and test.{PARENTHESES}",
        ["Claim", "Comparison", "Split", "Difference", "p", "Paper's p", "Languages", "Verdict"],
        layout="nested",
    )
    for finding in results.findings:
        if tested := [item for item in finding.evidence if item.comparison.stated_p]:
            table.rows.append([finding.claim.statement, *[""] * (len(table.columns) - 1)])
        for item in tested:
            split = item.comparison.stated_split
            found = item.ours.get(split)
            table.rows.append(
                [
                    finding.claim.statement,
                    item.comparison.label,
                    split,
                    Number.of(found, item.paper.get(split)),
                    difference_columns.p_cell(found),
                    item.comparison.stated_p,
                    _languages(results, item),
                    item.verdict,
                ]
            )
    return table


def describe(results: Results, finding: Finding, item: Evidence) -> str:
    if finding.claim.expected is Expected.GAIN_IN_EVERY_LANGUAGE and item.first:
        return f"{item.comparison.label}, least in {results.names[item.first.languages[0]]}"
    return item.comparison.label + " (rests on the claim above)" * finding.inherited


def _languages(results: Results, item: Evidence) -> str:
    covered = item.languages if item.ours else ()
    return results.languages_cell(covered, planned_languages(results.outline, item.comparison))


def _notes(findings: Sequence[Finding], evidence: Sequence[Evidence]) -> list[str]:
    kinds = {finding.claim.expected for finding in findings}
    notes = [*(rule for kind, rule in RULES.items() if kind in kinds), WEAKEST]
    notes = [" ".join(notes)]
    notes += [
        f"“{finding.claim.statement}” cannot hold unless “{basis.statement}” does."
        for finding in findings
        if (basis := finding.claim.presupposes)
    ]
    notes += [BORROWED] * any(item.borrowed for item in evidence)
    for item in evidence:
        if item.paper and not item.borrowed:
            notes += paper_notes(item.comparison.contrast("dev"), item.languages)
    return list(dict.fromkeys(notes))
