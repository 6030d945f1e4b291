"""Conditions: the names of training sets, such as `types1k+um10k`."""

import re
from typing import NamedTuple

from unilemma.core.errors import InputError

_LABELLED = re.compile(r"(random_)?(tokens|types)([1-9]\d*)(k?)")
_AUGMENTED = re.compile(r"um([1-9]\d*)(k?)(?:x([1-9]\d*))?")
_WHOLE = {"all": ("tables", "text"), "tables": ("tables",), "text": ("text",)}


class Labels(NamedTuple):
    unit: str  # "tokens" or "types"
    size: int | None  # None for the whole treebank
    shuffled: bool = False  # from sentences in an order drawn by the seed, not from the first


class Augmentation(NamedTuple):
    types: int
    contexts: int = 1

    @property
    def name(self) -> str:
        return f"um{self.types}" + f"x{self.contexts}" * (self.contexts > 1)


class Condition(NamedTuple):
    labels: Labels | None = None
    augmentation: Augmentation | None = None
    whole: tuple[str, ...] = ()  # the resources that the system gets entire


def parse_condition(name: str) -> Condition:
    parts: dict[str, object] = {}
    for part in name.split("+"):
        value: object
        if part == "treebank":
            kind, value = "labels", Labels("tokens", None)
        elif match := _LABELLED.fullmatch(part):
            kind, value = "labels", Labels(match[2], _size(match[3], match[4]), bool(match[1]))
        elif match := _AUGMENTED.fullmatch(part):
            kind, value = (
                "augmentation",
                Augmentation(_size(match[1], match[2]), int(match[3] or 1)),
            )
        elif part in _WHOLE:
            kind, value = "whole", _WHOLE[part]
        else:
            raise InputError(
                f"Unknown condition {name!r}: it must be a sum of tokensN, typesN, random_tokensN, "
                "random_typesN, treebank, umN, umNxJ, tables, text and all."
            )
        if kind in parts:
            raise InputError(f"The condition {name!r} has two parts of one kind.")
        parts[kind] = value
    return Condition(**parts)  # type: ignore[arg-type]


def _size(digits: str, thousands: str) -> int:
    return int(digits) * (1000 if thousands else 1)
