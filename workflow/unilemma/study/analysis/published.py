"""The figures that Bergmanis & Goldwater (2019) print. They are only ever shown beside ours."""

import csv
import functools
import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from unilemma.study.analysis.measure import Contrast, Measure

GROUPS = {
    "all": {"bg", "cs", "et", "fi", "lv", "pl", "ro", "ru", "sv", "tr"},
    "development": {"et", "fi", "lv", "pl", "ru"},
}
SUBSETS = "ambiguous", "unseen", "all"


class Published(NamedTuple):
    value: float
    errata: tuple[str, ...]
    misprinted: bool  # a language's row repeats another row, so its true figure is unknown


@functools.cache
def figures() -> dict[tuple[Measure, str], Published]:
    """By measure, and by language or group of languages."""
    with Path(__file__).with_name("published.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return {
        (
            Measure(row["system"], row["condition"], subset, row["split"], row["level"]),
            row["languages"],
        ): Published(
            float(row[subset]),
            (row["erratum"],) if row["erratum"] else (),
            misprinted=bool(row["erratum"]) and row["languages"] not in GROUPS,
        )
        for row in rows
        for subset in SUBSETS
        if row[subset]
    }


def published(measure: Measure, languages: Sequence[str]) -> Published | None:
    """The paper's mean over exactly these languages, if it prints it or all of its parts."""
    for group, members in GROUPS.items():
        if members == set(languages) and (measure, group) in figures():
            return figures()[measure, group]
    parts = [figures()[measure, code] for code in languages if (measure, code) in figures()]
    if not parts or len(parts) < len(languages):
        return None
    errata = tuple(erratum for part in parts for erratum in part.errata)
    mean = statistics.fmean(part.value for part in parts)
    return Published(mean, errata, any(part.misprinted for part in parts))


def published_difference(contrast: Contrast, languages: Sequence[str]) -> float | None:
    total = 0.0
    for measure, sign in contrast.items():
        if (found := published(measure, languages)) is None or found.misprinted:
            return None
        total += sign * found.value
    return total
