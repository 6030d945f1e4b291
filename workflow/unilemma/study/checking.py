"""From the config that Snakemake read to a `Config`, or to a message that names the faulty key."""

import copy
import difflib
import functools
import operator
from collections.abc import Iterable, Mapping
from typing import Any

import jsonschema
import msgspec
import yaml

from unilemma.core.errors import InputError
from unilemma.sampling.conditions import parse_condition
from unilemma.study.config import ROLES, Config
from unilemma.study.definitions import BuiltIn, Commands, Definition, Imported
from unilemma.study.installed import ROOT
from unilemma.systems import SYSTEMS, Entry, find_system
from unilemma.systems.settings import Value

Yaml = dict[str, Any]
_DECLARATIONS = "version", "validation", "whole_resources", "gpu"  # an outside class's own keys


def checked_config(given: Mapping[str, Any]) -> Config:
    """`given` needs only the keys that differ from config.yaml. A source is replaced whole."""
    config = _read("config.yaml")
    paper = config["study"], config["description"]
    for key, value in copy.deepcopy(dict(given)).items():
        joins = isinstance(value, dict) and isinstance(config.get(key), dict)
        config[key] = config[key] | value if joins else value
    _check_schema(config)
    if config["study"] != paper[0] and config["description"] == paper[1]:
        config["description"] = ""  # another study is not the paper's
    config["runs"] += config.pop("more_runs")
    for family, changes in config["settings"].items():
        config["settings"][family] = _family_settings(family, changes)
    own = {name: _definition(name, keys, config) for name, keys in config["systems"].items()}
    named = (name for run in config["runs"] for name in run["systems"])
    systems = {name: own.get(name) or _built_in(name, {}, config, "runs") for name in named}
    sources = {code: _sources(code, keys) for code, keys in config["sources"].items()}
    checked = msgspec.convert(
        config | {"systems": msgspec.to_builtins(systems), "sources": sources}, Config
    )
    _check_names(checked)
    return checked


def _read(name: str) -> Yaml:
    return yaml.safe_load((ROOT / name).read_text("utf-8"))


def _check_schema(config: Yaml) -> None:
    codes = (config[key] for key in ("languages", "sources") if isinstance(config[key], Iterable))
    if any(code is False for listed in codes for code in listed):
        raise InputError('config: YAML reads the language code no as false; write it as "no".')
    validator = jsonschema.Draft202012Validator(_read("workflow/schemas/config.schema.yaml"))
    # `--config` leaves everything within brackets as text, and reads a bare number as a number.
    for error in list(validator.iter_errors(config)):
        if error.validator == "type" and isinstance(error.instance, str | int | float):
            *path, key = error.absolute_path
            as_text = error.validator_value == "string" and not isinstance(error.instance, bool)
            value = str(error.instance) if as_text else _parsed(error.instance)
            functools.reduce(operator.getitem, path, config)[key] = value
    errors = validator.iter_errors(config)
    if found := min(errors, key=lambda e: e.validator != "additionalProperties", default=None):
        raise InputError(_explain(found))


def _parsed(value: Value) -> Value:
    """The number or truth value that a text spells. YAML 1.1 would take 1e-5 for text."""
    for kind in (int, float, bool) if isinstance(value, str) else ():
        try:
            return msgspec.convert(value, kind, strict=False)
        except msgspec.ValidationError:
            continue
    return value


def _family_settings(family: str, changes: Mapping[str, Value]) -> dict[str, Value]:
    entries = [entry for entry in SYSTEMS.values() if entry.family == family]
    if not entries:
        families = dict.fromkeys(entry.family for entry in SYSTEMS.values())
        raise InputError(f"config, settings: {_unknown(family, families, 'key')}")
    for name in changes:
        if len({entry.values.get(name) for entry in entries}) > 1:
            raise InputError(
                f"config, settings.{family}: {name} tells its systems apart, so change it in a "
                "variant under `systems`"
            )
    return _checked_settings(entries[0], changes, f"settings.{family}")


def _checked_settings(entry: Entry, given: Mapping[str, Value], place: str) -> dict[str, Value]:
    defaults, changes = entry.values, {}
    for name, text in given.items():
        if name not in defaults:
            raise InputError(f"config, {place}: {_unknown(name, defaults, 'key')}")
        kind = type(defaults[name])
        value = changes[name] = text if kind is str else _parsed(text)
        fits = type(value) is kind or (kind, type(value)) == (float, int)
        if not fits or (isinstance(value, int | float) and not 0 <= value < float("inf")):
            example = str(defaults[name]).lower()
            raise InputError(
                f"config, {place}.{name}: {value} is out of range; its default is {example}"
            )
    try:
        entry.with_settings(**changes)
    except InputError as error:
        raise InputError(f"config, {place}.{error}") from None
    return changes


def _definition(name: str, keys: Yaml, config: Yaml) -> Definition:
    place = f"systems.{name}"
    if _is_built_in(name):
        raise InputError(f"config, {place}: a built-in system has this name; choose another")
    if "base" in keys:
        return _built_in(keys.pop("base"), keys, config, place)
    if "class" in keys:
        path, declared = keys.pop("class"), {k: keys.pop(k) for k in _DECLARATIONS if k in keys}
        return Imported(path, {key: _parsed(value) for key, value in keys.items()}, **declared)
    if {"train", "predict"} <= keys.keys():
        return Commands(**keys)
    raise InputError(f"config, {place}: it needs `base`, or `class`, or `train` and `predict`")


def _is_built_in(name: str) -> bool:
    try:
        find_system(name)
    except InputError:
        return False
    return True


def _built_in(base: str, own: Mapping[str, Value], config: Yaml, place: str) -> BuiltIn:
    try:
        entry = find_system(base)
    except InputError as error:
        raise InputError(f"config, {place}: {error}") from None
    changes = config["settings"].get(entry.family, {}) | _checked_settings(entry, own, place)
    return BuiltIn(base, {k: value for k, value in changes.items() if value != entry.values[k]})


def _sources(code: str, keys: Yaml) -> Yaml:
    try:
        "".encode(keys.get("encoding", "utf-8"))
    except LookupError:
        raise InputError(f"config, sources.{code}: unknown encoding") from None
    files = {role: keys.get(role, []) for role in ROLES}
    listed = {role: [given] if isinstance(given, str) else given for role, given in files.items()}
    return {"name": code, **keys, "files": listed}


def _check_names(config: Config) -> None:
    def require(names: Iterable[str], known: Iterable[str], place: str, kind: str) -> None:
        for name in names:
            if name not in known:
                raise InputError(f"config, {place}: {_unknown(name, known, kind)}")

    require(config.languages, config.sources, "languages", "source")
    if isinstance(config.redo_outdated, list):
        require(config.redo_outdated, config.systems, "redo_outdated", "system")
    for run in config.runs:
        if isinstance(run.languages, list):
            require(run.languages, config.sources, "runs", "language")
            if not set(run.languages) & set(config.languages):
                codes = ", ".join(run.languages)
                raise InputError(f"config, runs: none of {codes} is in the study's `languages`")
        for condition in run.conditions:
            parsed = parse_condition(condition)
            if not any(config.systems[name].learns_from(parsed) for name in run.systems):
                raise InputError(f"config, runs: none of its systems can learn from {condition}")
    for condition in config.unseen_from:
        parse_condition(condition)


def _explain(error: jsonschema.ValidationError) -> str:
    place = ", ".join(filter(None, ["config", ".".join(map(str, error.absolute_path))]))
    if error.validator == "additionalProperties":
        known = error.schema["properties"]
        key = next(key for key in error.instance if key not in known)
        return f"{place}: {_unknown(str(key), known, 'key')}"
    if error.validator == "not":
        return f"{place}: {error.instance!r} is the name of a target; choose another code"
    return f"{place}: {error.message}"


def _unknown(name: str, known: Iterable[str], kind: str) -> str:
    close = difflib.get_close_matches(name, list(known), n=1)
    advice = f"did you mean {close[0]!r}?" if close else f"known ones: {', '.join(known) or 'none'}"
    return f"unknown {kind} {name!r}; {advice}"
