"""The paper's Tables 2 to 9, and the ranker beside the paper's best system."""

from unilemma.sampling.conditions import parse_condition
from unilemma.study.analysis.names import AUGMENTED, LOW_RESOURCE, MEDIUM_RESOURCE, label
from unilemma.study.analysis.significance import LEVEL
from unilemma.study.report import contents
from unilemma.study.report.accuracy_table import Columns, Row, accuracy_table
from unilemma.study.report.contents import AUGMENTED_SYSTEMS, PAPERS_BEST, RANKER
from unilemma.study.report.results import Results
from unilemma.study.report.table import Number, Table

SUBSETS: Columns = {"Ambig.": {"subset": "ambiguous"}, "Unseen": {"subset": "unseen"}, "All": {}}
TEST: Columns = {"Test": {"split": "test"}}
OUTSIDE: Columns = {"Outside tables": {"subset": "outside_tables"}}
LEVELS: Columns = {
    f"{level.title()} {heading.lower()}": {**fields, "level": level}
    for level in ("type", "token")
    for heading, fields in SUBSETS.items()
}
MARKS = {"hmam": "*", "lematus0": "†", "lematus20": "‡"}


def describe(name: str) -> str:
    """One of the paper's conditions, as its tables name it."""
    condition, parts = parse_condition(name), []
    if labels := condition.labels:
        parts.append(f"{(labels.size or 0) // 1000}k UDT {labels.unit}")
    if condition.augmentation:
        parts.append(f"{condition.augmentation.types // 1000}k UM types")
    return " + ".join(parts)


def table2(results: Results) -> Table:
    caption = "Types against tokens: mean type accuracy on dev over the development languages."
    rows = (
        Row(describe(c), label(s), s, c, results.outline.development)
        for c in contents.THOUSAND_LABELS
        for s in contents.UNAUGMENTED_SYSTEMS
    )
    table = Table("Table 2", caption, ["Training data", "System"])
    return accuracy_table(results, table, SUBSETS, rows)


def table3(results: Results) -> Table:
    caption = "Augmentation: mean type accuracy on dev, and on all test types."
    rows = (
        Row(describe(c), label(s), s, c, results.languages)
        for c in LOW_RESOURCE
        for s in AUGMENTED_SYSTEMS
    )
    table = Table("Table 3", caption, ["Training data", "System"])
    accuracy_table(results, table, {**SUBSETS, **TEST}, rows, marks=MARKS)
    if any(isinstance(cell, Number) and cell.marks for row in table.rows for cell in row):
        table.caption += (
            f" *, † and ‡ mark a significant gain (p < {LEVEL}) over HMAM, Lematus 0-ch and "
            "Lematus 20-ch."
        )
    return table


def table4(results: Results) -> Table:
    caption = "Medium resources: mean type and token accuracy on dev."
    rows = (
        Row(label("lematus20"), describe(c), "lematus20", c, results.languages)
        for c in (AUGMENTED, *MEDIUM_RESOURCE)
    )
    table = Table("Table 4", caption, ["System", "Training data"])
    return accuracy_table(results, table, LEVELS, rows)


def language_table(name: str, results: Results) -> Table:
    """Tables 5 to 8."""
    condition = contents.BY_LANGUAGE[name]
    caption = f"Type accuracy on dev by language, with {describe(condition)}."
    rows = (
        Row(language, label(s), s, condition, [code])
        for code, language in results.names.items()
        for s in AUGMENTED_SYSTEMS
    )
    table = Table(name.replace("table", "Table "), caption, ["Language", "System"])
    return accuracy_table(results, table, SUBSETS, rows)


def table9(results: Results) -> Table:
    caption = "Lematus 20-ch with medium resources: type and token accuracy on dev by language."
    rows = (
        Row(language, describe(c), "lematus20", c, [code])
        for code, language in results.names.items()
        for c in MEDIUM_RESOURCE
    )
    table = Table("Table 9", caption, ["Language", "Training data"])
    return accuracy_table(results, table, LEVELS, rows)


def ranker(results: Results) -> Table:
    caption = (
        "The ranker is not in the paper. It uses the whole tables and text, where the paper's "
        "systems use 10k table forms. Mean type accuracy on dev, and on all test types."
    )
    rows = [
        Row(label("lematus20"), describe(AUGMENTED), *PAPERS_BEST, results.languages),
        *(Row("Ranker", name, *c, results.languages) for c, name in contents.RANKER_ROWS.items()),
    ]
    table = Table("The ranker", caption, ["System", "Training data"])
    return accuracy_table(results, table, {**SUBSETS, **OUTSIDE, **TEST}, rows, bold=False)


def ranker_languages(results: Results) -> Table:
    caption = (
        "The ranker, with the whole tables and text, beside the paper's best system on 1k UDT "
        "types + 10k UM types. Type accuracy on dev, and on all test types."
    )
    rows = (
        Row(language, label(s), s, c, [code])
        for code, language in results.names.items()
        for s, c in (PAPERS_BEST, RANKER)
    )
    table = Table("The ranker by language", caption, ["Language", "System"])
    return accuracy_table(results, table, {**SUBSETS, **OUTSIDE, **TEST}, rows)
