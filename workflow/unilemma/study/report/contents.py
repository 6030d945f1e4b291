"""Which cells each table and figure shows. Planning reads this, so it imports nothing heavy."""

from itertools import product

FORMATS = {"tables": ("csv", "md", "tex"), "figures": ("png", "pdf")}
LABELS = {
    "baseline": "Baseline",
    "lemming": "Lemming",
    "autoencode": "AE Aug Baseline",
    "hmam": "HMAM",
    "lematus0": "Lematus 0-ch",
    "lematus20": "Lematus 20-ch",
    "ranker": "Ranker",
    "ranker_nocontext": "Ranker without context",
}
UNAUGMENTED_SYSTEMS = "baseline", "lemming", "hmam", "lematus0", "lematus20"
AUGMENTED_SYSTEMS = "baseline", "autoencode", "hmam", "lematus0", "lematus20"
LEMATUS = "lematus0", "lematus20"
LOW_RESOURCE = "types1k", "types1k+um1k", "types1k+um5k", "types1k+um10k"
MEDIUM_RESOURCE = "tokens10k", "tokens10k+um10k"
TABLES_ONLY = "um1k", "um2k", "um5k"
MORE_CONTEXTS = "um5kx2", "um5kx3", "um5kx5"
RANKER_ROWS = {
    ("ranker", "types1k+all"): "1k types, whole tables and text",
    ("ranker", "types1k+text"): "without tables",
    ("ranker", "types1k+tables"): "without text",
    ("ranker_nocontext", "types1k+all"): "without context",
    ("ranker", "types1k+um10k"): "only the paper's 11k examples",
    ("ranker", "types1k"): "only 1k types",
    ("ranker", "all"): "without labels",
    ("ranker", "tokens10k+all"): "10k tokens, whole tables and text",
}

_SHOWN = {
    "table2": set(product(UNAUGMENTED_SYSTEMS, ("tokens1k", "types1k"))),
    "table3": set(product(AUGMENTED_SYSTEMS, LOW_RESOURCE)),
    "table4": set(product(["lematus20"], (LOW_RESOURCE[-1], *MEDIUM_RESOURCE))),
    **{f"table{n}": set(product(AUGMENTED_SYSTEMS, [c])) for n, c in enumerate(LOW_RESOURCE, 5)},
    "table9": set(product(["lematus20"], MEDIUM_RESOURCE)),
    "ranker": set(RANKER_ROWS),
    "figure1": set(product(LEMATUS, TABLES_ONLY + MORE_CONTEXTS)),
    "figure2": set(product(["lematus20"], LOW_RESOURCE)),
}
TARGETS = tuple(_SHOWN)
FIGURES = "figure1", "figure2", "overview"
TABLES = (
    *(name for name in TARGETS if name not in FIGURES),
    "ranker_languages",
    "claims",
    "comparisons",
    "subsets",
    "conflicts",
    "slots",
    "errors",
    "counts",
    "provenance",
)


def cells_shown(target: str) -> set[tuple[str, str]]:
    """Pairs of system and condition."""
    return _SHOWN.get(target, set())
