"""Learning curves: conditions that differ only in one size."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from unilemma.sampling.conditions import Augmentation, Condition, parse_condition
from unilemma.study.outline import Outline


class Curves(NamedTuple):
    """The curves that share an axis."""

    axis: str
    sizes: Mapping[str, int | None]  # by condition; None for the whole treebank
    systems: list[str]


def planned_curves(outline: Outline) -> list[Curves]:
    systems: dict[str, list[str]] = defaultdict(list)
    for system, condition in dict.fromkeys(run[1:] for run in outline.planned):
        systems[condition].append(system)
    families: dict[tuple[str, Condition], dict[str, int | None]] = defaultdict(dict)
    for condition in systems:
        for axis, rest, size in _sizes(parse_condition(condition)):
            families[axis, rest][condition] = size
    curves = []
    for (axis, _), sizes in families.items():
        points = [system for condition in sizes for system in systems[condition]]
        # With and without table forms is a comparison, and not yet a curve.
        if len(set(sizes.values()) - {0}) > 1:
            drawn = [system for system in dict.fromkeys(points) if points.count(system) > 1]
            curves += [Curves(axis, sizes, drawn)] if drawn else []
    return curves


def _sizes(condition: Condition) -> Iterator[tuple[str, Condition, int | None]]:
    """Each size that could be varied: its name, the condition without it, and its value."""
    labels, augmentation = condition.labels, condition.augmentation
    if labels:
        rest = condition._replace(labels=labels._replace(size=0))
        yield f"Labelled {labels.unit}", rest, labels.size
    forms = augmentation or Augmentation(0)
    yield "Table forms", condition._replace(augmentation=forms._replace(types=0)), forms.types
    if augmentation:
        rest = condition._replace(augmentation=augmentation._replace(contexts=0))
        yield "Contexts for each table form", rest, augmentation.contexts
