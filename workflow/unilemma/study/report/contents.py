"""Which tables and figures a study's report has. Planning reads this, so it draws nothing."""

from collections import Counter
from itertools import product

from unilemma.sampling.conditions import parse_condition
from unilemma.study.analysis.claims import planned_claims, planned_languages
from unilemma.study.analysis.curves import planned_curves
from unilemma.study.analysis.names import AUGMENTED, LOW_RESOURCE, MEDIUM_RESOURCE
from unilemma.study.outline import Outline

FORMATS = {"tables": ("csv", "md", "tex"), "figures": ("png", "pdf")}
UNAUGMENTED_SYSTEMS = "baseline", "lemming", "hmam", "lematus0", "lematus20"
AUGMENTED_SYSTEMS = "baseline", "autoencode", "hmam", "lematus0", "lematus20"
LEMATUS = "lematus0", "lematus20"
SOURCE_PROBES = "lematus20_filtered", "lematus0_marked"
THOUSAND_LABELS = "tokens1k", "types1k"
TABLES_ONLY = "um1k", "um2k", "um5k"
MORE_CONTEXTS = "um5kx2", "um5kx3", "um5kx5"
# Pairs of system and condition.
PAPERS_BEST = "lematus20", AUGMENTED
RANKER = "ranker", "types1k+all"
WHOLE_TREEBANK = "ranker", "treebank+all"
RANKER_ROWS = {
    RANKER: "1k types, whole tables and text",
    ("ranker", "types1k+text"): "without tables",
    ("ranker", "types1k+tables"): "without text",
    ("ranker_nocontext", "types1k+all"): "without context",
    ("ranker", "types1k+um10k"): "only the paper's 11k examples",
    ("ranker", "types1k"): "only 1k types",
    ("ranker", "all"): "without labels",
    ("ranker", "tokens10k+all"): "10k tokens, whole tables and text",
}
BY_LANGUAGE = {f"table{number}": condition for number, condition in enumerate(LOW_RESOURCE, 5)}

_SHOWN = {
    "table2": set(product(UNAUGMENTED_SYSTEMS, THOUSAND_LABELS)),
    "table3": set(product(AUGMENTED_SYSTEMS, LOW_RESOURCE)),
    "table4": set(product(["lematus20"], (AUGMENTED, *MEDIUM_RESOURCE))),
    **{name: set(product(AUGMENTED_SYSTEMS, [c])) for name, c in BY_LANGUAGE.items()},
    "table9": set(product(["lematus20"], MEDIUM_RESOURCE)),
    "ranker": {PAPERS_BEST, *RANKER_ROWS},
    "context": set(product(LEMATUS + SOURCE_PROBES, [AUGMENTED])),
    "figure1": set(product(LEMATUS, TABLES_ONLY + MORE_CONTEXTS)),
    "figure2": set(product(["lematus20"], LOW_RESOURCE)),
}
TARGETS = tuple(_SHOWN)


def cells_shown(target: str) -> set[tuple[str, str]]:
    """Pairs of system and condition. Empty for a file that draws on every run."""
    return _SHOWN.get(target, set())


def report_files(outline: Outline) -> list[str]:
    """Relative to the study's results. They depend on the plan, not on which runs are finished."""
    parts = {"tables": tables(outline), "figures": figures(outline)}
    files = [
        f"{folder}/{name}.{kind}"
        for folder, names in parts.items()
        for name in names
        for kind in FORMATS[folder]
    ]
    return ["scores.csv", "report.html", *["verdicts.md"] * ("claims" in parts["tables"]), *files]


def tables(outline: Outline) -> list[str]:
    cells, claims = _cells(outline), planned_claims(outline)
    comparisons = [comparison for claim in claims for comparison in claim.comparisons]
    conditions = [parse_condition(condition) for _, condition in cells]
    augmentation = _contrasts(outline, "table3")
    medium = set(product(["lematus20"], MEDIUM_RESOURCE)) <= cells
    ranker = {PAPERS_BEST, RANKER} <= cells
    planned = {
        "claims": bool(claims),
        "comparisons": any(
            c.stated_p and len(planned_languages(outline, c)) > 1 for c in comparisons
        ),
        "context": _probes_context(cells),
        "measures": WHOLE_TREEBANK in cells,
        "table2": _contrasts(outline, "table2", development=True),
        "table3": augmentation,
        "table4": medium,
        **{name: augmentation and bool(_SHOWN[name] & cells) for name in BY_LANGUAGE},
        "table9": medium,
        "ranker": ranker,
        "ranker_languages": ranker,
        "runs": True,
        "runs_by_language": len(outline.languages) > 1,
        "pairs": len(cells) > len({condition for _, condition in cells}),
        "systems": True,
        "subsets": True,
        "conflicts": any(c.augmentation or "tables" in c.whole for c in conditions),
        "slots": _contrasts(outline, "figure1", development=True),
        "errors": {PAPERS_BEST, ("lematus20", "tokens10k")} <= cells,
        "counts": True,
        "provenance": True,
    }
    return [name for name, wanted in planned.items() if wanted]


def figures(outline: Outline) -> list[str]:
    cells = _cells(outline)
    planned = {
        "claims": bool(planned_claims(outline)),
        "context": _probes_context(cells),
        "measures": WHOLE_TREEBANK in cells,
        "figure1": _contrasts(outline, "figure1", development=True),
        "figure2": _contrasts(outline, "figure2"),
        "overview": {PAPERS_BEST, RANKER} <= cells,
        "curves": bool(planned_curves(outline)),
    }
    return [name for name, wanted in planned.items() if wanted]


def _cells(outline: Outline) -> set[tuple[str, str]]:
    return {(run.system, run.condition) for run in outline.planned}


def _contrasts(outline: Outline, name: str, development: bool = False) -> bool:
    """Whether the study has what this part of the paper is about: a system in two conditions."""
    conditions = Counter(
        (run.language, run.system)
        for run in outline.planned
        if (run.system, run.condition) in _SHOWN[name]
        and (run.language in outline.development or not development)
    )
    return max(conditions.values(), default=0) > 1


def _probes_context(cells: set[tuple[str, str]]) -> bool:
    systems = {system for system, condition in cells if condition == AUGMENTED}
    return systems.issuperset(LEMATUS) and not systems.isdisjoint(SOURCE_PROBES)
