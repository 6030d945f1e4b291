"""Records with made-up scores, for the tests of the analysis and the report."""

from collections import Counter

from unilemma.study.outline import Outline, Planned, SystemOutline
from unilemma.study.records import (
    Bits,
    DataRecord,
    RunRecord,
    Score,
    TokenGroups,
    TrainingData,
    pack_numbers,
)
from unilemma.study.report.results import Results

SPLITS = "dev", "test"
TEN = ["bg", "cs", "et", "fi", "lv", "pl", "ro", "ru", "sv", "tr"]
AUGMENTED = "types1k+um10k"


def run(language, system, condition, accuracy, seed=1, *, n=10_001, splits=SPLITS, **fields):
    """`accuracy` is one figure for every score, or a figure for each split or subset."""
    figures = accuracy if isinstance(accuracy, dict) else {"all": accuracy}
    scores = [
        Score(split, "type", subset, figures.get(split, figures.get(subset, figures["all"])), n)
        for split in splits
        for subset in ("all", "unseen")
    ]
    defaults = {"scores": scores, "data": TrainingData(10**5, 10**5, 10**5)}
    cell = {"language": language, "system": system, "condition": condition, "seed": seed}
    return RunRecord(**cell, **defaults | fields)


def run_of_tokens(system, right, types, unseen=(), seed=1):
    """A Latvian run, scored from whether each token is right and from each token's type."""
    tokens, hits = Counter(types), Counter(t for t, is_right in zip(types, right) if is_right)
    scores = [
        Score(split, level, subset, 100 * total / n, n)
        for split in SPLITS
        for subset, members in {"all": list(tokens), "unseen": unseen}.items()
        if members
        for level, total, n in (
            ("type", sum(hits[t] / tokens[t] for t in members), len(members)),
            ("token", sum(hits[t] for t in members), sum(tokens[t] for t in members)),
        )
    ]
    wrong = dict.fromkeys(SPLITS, Bits.of([not is_right for is_right in right]))
    return run("lv", system, AUGMENTED, 0, seed, scores=scores, wrong=wrong)


def data_of_tokens(types, unseen=()):
    subsets = {"unseen": Bits.of([t in unseen for t in range(max(types) + 1)])}
    groups = TokenGroups(pack_numbers(types), pack_numbers([len(types)]), subsets)
    kinds = "dev_types", "unseen_types", "outside_tables_types", "ambiguous_types"
    counts = dict.fromkeys(("train_words", "dev_words", "table_rows", *kinds), 0)
    return DataRecord(
        language="lv",
        counts=counts,
        slots=None,
        skipped_rows={},
        conflicts={},
        tokens=dict.fromkeys(SPLITS, groups),
    )


def outline(records, unfinished=(), **fields):
    """The study that plans these runs, and the unfinished ones."""
    runs = [record for record in (*records, *unfinished) if isinstance(record, RunRecord)]
    defaults = {
        "study": "made-up",
        "languages": {r.language: r.language for r in runs},
        "development": list(dict.fromkeys(r.language for r in runs)),
        "seeds": sorted({r.seed for r in runs}),
        "planned": list(dict.fromkeys(Planned(r.language, r.system, r.condition) for r in runs)),
        "systems": {r.system: SystemOutline(r.system) for r in runs},
    }
    return Outline(**defaults | fields)


def results(records, unfinished=(), **fields):
    return Results(outline(records, unfinished, **fields), records)


def context_runs(gains, system="lematus20", languages=TEN):
    """Runs that gain this much over a Lematus 0-ch that has 60 in every language."""
    return [run(code, system, AUGMENTED, 60 + gain) for code, gain in zip(languages, gains)]
