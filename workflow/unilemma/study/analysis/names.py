"""The paper's names for its systems and training sets."""

SYSTEMS = {
    "baseline": "Baseline",
    "lemming": "Lemming",
    "autoencode": "AE Aug Baseline",
    "hmam": "HMAM",
    "lematus0": "Lematus 0-ch",
    "lematus20": "Lematus 20-ch",
    "lematus0_marked": "Lematus 0-ch, source marked",
    "lematus20_filtered": "Lematus 20-ch, filtered",
    "ranker": "Ranker",
    "ranker_nocontext": "Ranker without context",
}
LOW_RESOURCE = "types1k", "types1k+um1k", "types1k+um5k", "types1k+um10k"
MEDIUM_RESOURCE = "tokens10k", "tokens10k+um10k"
AUGMENTED = LOW_RESOURCE[-1]  # the training set of the paper's main result


def label(system: str) -> str:
    """A study's own systems go by the names that its config gives them."""
    return SYSTEMS.get(system, system)
