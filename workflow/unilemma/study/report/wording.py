"""Numbers and lists as the report writes them."""

from collections.abc import Iterable, Sequence

from unilemma.study.analysis.differences import Difference

MISSING = "–"


def signed(value: float) -> str:
    return f"{value:+z.1f}"


def with_interval(found: Difference) -> str:
    if found.interval is None:
        return f"{signed(found.value)} points"
    low, high = map(signed, found.interval)
    return f"{signed(found.value)} points (95% interval {low} to {high})"


def counted(number: int, noun: str) -> str:
    return f"one {noun}" if number == 1 else f"{number:,} {noun}s"


def listed(items: Iterable[str]) -> str:
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def coverage(covered: Sequence[str], wanted: Sequence[str]) -> str:
    """Which of the wanted languages a figure is over, in the space of a table's cell."""
    missing = [code for code in wanted if code not in covered]
    if len(covered) > 2 and not missing:
        return f"all {len(covered)}"
    if len(missing) + 2 < len(covered):
        return f"all but {' '.join(missing)}"
    return " ".join(covered) or MISSING
