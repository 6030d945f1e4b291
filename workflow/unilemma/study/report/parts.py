"""What makes each table and figure that `contents` names."""

from collections.abc import Callable, Mapping
from functools import partial

from unilemma.study.report import (
    claim_figure,
    claim_tables,
    context,
    curve_figure,
    data_tables,
    measures,
    paper_figures,
    paper_tables,
    study_tables,
)
from unilemma.study.report.contents import BY_LANGUAGE
from unilemma.study.report.plotting import Picture
from unilemma.study.report.results import Results
from unilemma.study.report.table import Table

TABLES: Mapping[str, Callable[[Results], Table]] = {
    "claims": claim_tables.claims,
    "comparisons": claim_tables.comparisons,
    "context": context.table,
    "measures": measures.table,
    "table2": paper_tables.table2,
    "table3": paper_tables.table3,
    "table4": paper_tables.table4,
    **{name: partial(paper_tables.language_table, name) for name in BY_LANGUAGE},
    "table9": paper_tables.table9,
    "ranker": paper_tables.ranker,
    "ranker_languages": paper_tables.ranker_languages,
    "runs": study_tables.runs,
    "runs_by_language": study_tables.runs_by_language,
    "pairs": study_tables.pairs,
    "systems": study_tables.systems,
    "subsets": data_tables.subsets,
    "conflicts": data_tables.conflicts,
    "slots": data_tables.slots,
    "errors": data_tables.errors,
    "counts": data_tables.counts,
    "provenance": data_tables.provenance,
}
FIGURES: Mapping[str, Callable[[Results], Picture]] = {
    "claims": claim_figure.claims,
    "context": context.figure,
    "measures": measures.figure,
    "figure1": paper_figures.figure1,
    "figure2": paper_figures.figure2,
    "overview": paper_figures.overview,
    "curves": curve_figure.curves,
}
