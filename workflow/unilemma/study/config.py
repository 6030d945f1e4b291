"""Checks a study's config, and lists the cells that it asks for."""

import dataclasses
import difflib
import itertools
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import jsonschema
import yaml

from unilemma.core.errors import InputError
from unilemma.sampling.conditions import parse_condition
from unilemma.systems import SYSTEMS, Entry, find_system

Config = Mapping[str, Any]
_SET_BY_NAME = {"context_width", "autoencode", "filter_contexts", "mark_source", "context"}
_MAY_BE_ZERO = {"dropout", "max_updates"}


class Cell(NamedTuple):
    language: str
    system: str
    condition: str
    seed: int

    @property
    def name(self) -> str:
        return f"{self.system}.{self.condition}.{self.seed}"


def checked_config(merged: Config, overrides: Config, schema: Path) -> Config:
    """Snakemake merges dictionaries, but an override's source replaces the catalogue's whole."""
    config = dict(merged)
    if isinstance(overrides.get("sources"), Mapping):
        config["sources"] = {**merged["sources"], **overrides["sources"]}
    if any(code is False for code in (*_listed(config["languages"]), *_listed(config["sources"]))):
        raise InputError('config: YAML reads the language code no as false; write it as "no".')
    validator = jsonschema.Draft202012Validator(yaml.safe_load(schema.read_text("utf-8")))
    errors = sorted(
        validator.iter_errors(config), key=lambda e: e.validator != "additionalProperties"
    )
    if errors:
        raise InputError(_explain(errors[0]))
    for language in config["languages"]:
        if language not in config["sources"]:
            raise InputError(
                f"config, languages: {_unknown(language, config['sources'], 'source')}"
            )
    for family, changes in config["settings"].items():
        _check_settings(family, changes)
    for language, source in config["sources"].items():
        try:
            "".encode(source.get("encoding", "utf-8"))
        except LookupError:
            raise InputError(f"config, sources.{language}: unknown encoding") from None
    for run in config["runs"]:
        for condition in run["conditions"]:
            if not sum(is_applicable(system, condition) for system in run["systems"]):
                raise InputError(f"config, runs: none of its systems can learn from {condition}")
    for condition in config["unseen_from"]:
        parse_condition(condition)
    return config


def cells_of(config: Config) -> list[Cell]:
    """Combinations that make no sense, such as Lemming on types, are left out."""
    cells: dict[Cell, None] = {}
    for language, run in itertools.product(config["languages"], config["runs"]):
        chosen = run.get("languages", [language])
        if language in (config["development_languages"] if chosen == "development" else chosen):
            for parts in itertools.product(run["systems"], run["conditions"], config["seeds"]):
                if is_applicable(*parts[:2]):
                    cells[Cell(language, *parts)] = None
    return list(cells)


def is_applicable(system: str, condition: str) -> bool:
    entry = find_system(system)
    labels, augmentation, whole = parse_condition(condition)
    if whole:
        return entry.whole_resources
    if system == "lemming":
        return labels is not None and labels.unit == "tokens" and not augmentation
    return system != "autoencode" or augmentation is not None


def configured_system(config: Config, name: str) -> Entry:
    entry = find_system(name)
    return entry.with_settings(**config["settings"].get(entry.family, {}))


def _check_settings(family: str, changes: Mapping[str, float]) -> None:
    defaults = {entry.family: dataclasses.asdict(entry.settings) for entry in SYSTEMS.values()}
    if family not in defaults:
        raise InputError(f"config, settings: {_unknown(family, defaults, 'key')}")
    known = [name for name in defaults[family] if name not in _SET_BY_NAME]
    for name, value in changes.items():
        if name not in known:
            raise InputError(f"config, settings.{family}: {_unknown(name, known, 'key')}")
        fraction = isinstance(defaults[family][name], int) and not isinstance(value, int)
        if (
            fraction
            or (value == 0 and name not in _MAY_BE_ZERO)
            or (name == "dropout" and value >= 1)
        ):
            raise InputError(f"config, settings.{family}.{name}: {value} is out of range")


def _explain(error: jsonschema.ValidationError) -> str:
    place = ", ".join(filter(None, ["config", ".".join(map(str, error.absolute_path))]))
    if error.validator == "additionalProperties":
        known = error.schema["properties"]
        key = next(key for key in error.instance if key not in known)
        return f"{place}: {_unknown(str(key), known, 'key')}"
    return f"{place}: {error.message}"


def _unknown(name: str, known: Iterable[str], kind: str) -> str:
    close = difflib.get_close_matches(name, list(known), n=1)
    advice = f"did you mean {close[0]!r}?" if close else f"known ones: {', '.join(known) or 'none'}"
    return f"unknown {kind} {name!r}; {advice}"


def _listed(value: Any) -> Iterable[Any]:
    return value if isinstance(value, Iterable) else ()
