"""A model on disk: weights and plain data, with a manifest that shows any damage."""

import json
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from unilemma import __version__
from unilemma.core.errors import InputError
from unilemma.core.files import (
    StrPath,
    file_hash,
    read_json,
    replacing,
    write_compressed,
    write_json,
)
from unilemma.systems import find_system
from unilemma.systems.base import System

FORMAT = 3
MANIFEST = "model.json"
_REQUIRED = {"format": int, "system": str, "language": str, "files": dict}
_ADVICE = "copy the model again, or retrain it"
# What models are made of, by which one is known when its manifest is past reading.
_OWN_FILES = re.compile(
    r"(model|casing|lexicon|tokenizer|variants|counts|network|ranker|tagger|weights)"
    r"\.(json|safetensors|crfsuite)(\.zst)?"
)
_MOST_PLAIN_BYTES = 100_000  # a larger part is compressed
Part = TypeVar("Part")


def check_replaceable(folder: StrPath) -> None:
    """Only a model, even a damaged one, or an empty folder may be replaced."""
    path = Path(folder)
    if not path.exists():
        return
    if path.is_dir():
        names = {item.name for item in path.iterdir()} - {".DS_Store"}
        try:
            manifest = read_manifest(path)
            ours = names <= {MANIFEST, *manifest["files"]}
        except InputError:
            begun = MANIFEST in names and b'"unilemma"' in (path / MANIFEST).read_bytes()[:100]
            has_parts = {"casing", "lexicon"} <= {name.partition(".")[0] for name in names}
            ours = (begun or has_parts) and all(map(_OWN_FILES.fullmatch, names))
        if ours or not names:
            return
    raise InputError.at(folder, "it holds something other than a model; choose another name")


def write_model(
    folder: StrPath, name: str, system: System, description: Mapping[str, Any], **parts: Any
) -> None:
    """`description` goes into the manifest, and each of `parts` into a JSON file of its own."""
    check_replaceable(folder)
    with replacing(folder) as draft:
        draft.mkdir()
        system.save(draft)
        for part, value in parts.items():
            _write_part(draft / f"{part}.json", value)
        files = {path.name: file_hash(path) for path in sorted(draft.iterdir())}
        head = {"format": FORMAT, "unilemma": __version__, "system": name}
        write_json(draft / MANIFEST, {**head, **description, "files": files}, indent=1)


def _write_part(path: Path, value: Any) -> None:
    content = json.dumps(value, ensure_ascii=False).encode()
    if len(content) > _MOST_PLAIN_BYTES:
        write_compressed(path.with_suffix(".json.zst"), content)
    else:
        path.write_bytes(content)


def read_manifest(folder: StrPath) -> dict[str, Any]:
    path = Path(folder, MANIFEST)
    if not path.is_file():
        raise InputError.at(folder, f"not a model folder: it has no {MANIFEST}")
    manifest = read_json(path)
    if not isinstance(manifest, dict) or "unilemma" not in manifest:
        raise InputError.at(path, "not a unilemma model's manifest, or a damaged one")
    if isinstance(manifest.get("format"), int) and manifest["format"] > FORMAT:
        raise InputError.at(path, f"format {manifest['format']} needs a newer unilemma")
    for key, kind in _REQUIRED.items():
        if not isinstance(manifest.get(key), kind):
            raise InputError.at(
                path, f'the file is damaged: "{key}" is missing or wrong; {_ADVICE}'
            )
    return manifest


def read_model(folder: StrPath) -> tuple[System, dict[str, Any]]:
    manifest = read_manifest(folder)
    for name, digest in manifest["files"].items():
        path = Path(folder, name)
        if not path.is_file() or file_hash(path) != digest:
            raise InputError.at(path, f"missing or damaged; {_ADVICE}")
    kind = find_system(manifest["system"]).implementation
    path, format = Path(folder), manifest["format"]
    system = kind.load(path) if format == FORMAT else kind.load_older(path, format)
    system.summary = manifest.get("training", {})
    return system, manifest


def read_part(
    folder: StrPath, manifest: Mapping[str, Any], name: str, build: Callable[[Any], Part]
) -> Part | None:
    """One of the `parts` of `write_model`, if the model has it."""
    if not (found := {f"{name}.json", f"{name}.json.zst"} & manifest["files"].keys()):
        return None
    path = Path(folder, found.pop())
    try:
        return build(read_json(path))
    except (KeyError, TypeError) as error:
        raise InputError.at(path, f"the file is damaged ({error!r}); {_ADVICE}") from None
