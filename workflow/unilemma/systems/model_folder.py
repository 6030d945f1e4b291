"""A model on disk: weights and plain data, with a manifest that shows any damage."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from unilemma import __version__
from unilemma.core.errors import InputError
from unilemma.core.files import StrPath, file_hash, read_json, replacing, write_json
from unilemma.systems import find_system
from unilemma.systems.base import System

FORMAT = 1
MANIFEST = "model.json"


def check_replaceable(folder: StrPath) -> None:
    """A model may replace a model or an empty folder, and nothing else."""
    path = Path(folder)
    if not path.exists():
        return
    if path.is_dir():
        manifest = read_json(path / MANIFEST) if (path / MANIFEST).is_file() else {}
        ours = {MANIFEST, *manifest["files"]} if "unilemma" in manifest else set()
        if all(item.name in ours | {".DS_Store"} for item in path.iterdir()):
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
            write_json(draft / f"{part}.json", value)
        files = {path.name: file_hash(path) for path in sorted(draft.iterdir())}
        head = {"format": FORMAT, "unilemma": __version__, "system": name}
        write_json(draft / MANIFEST, {**head, **description, "files": files}, indent=1)


def read_manifest(folder: StrPath) -> dict[str, Any]:
    path = Path(folder, MANIFEST)
    if not path.is_file():
        raise InputError.at(folder, f"not a model folder: it has no {MANIFEST}")
    manifest = read_json(path)
    if not isinstance(manifest, dict) or not {"format", "system", "files"} <= manifest.keys():
        raise InputError.at(path, "not a unilemma model's manifest, or a damaged one")
    if manifest["format"] != FORMAT:
        raise InputError.at(path, f"format {manifest['format']} needs a newer unilemma")
    return manifest


def read_model(folder: StrPath) -> tuple[System, dict[str, Any]]:
    manifest = read_manifest(folder)
    for name, digest in manifest["files"].items():
        path = Path(folder, name)
        if not path.is_file() or file_hash(path) != digest:
            raise InputError.at(path, "missing or damaged; copy the model again, or retrain it")
    return find_system(manifest["system"]).implementation.load(Path(folder)), manifest
