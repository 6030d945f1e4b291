"""The ranker's parts as JSON and arrays.

A part is a dataclass whose fields name their keys with `stored`, so that renaming a class or a
field changes no file. Loading builds what the fields' types call for, and checks it.
"""

import dataclasses
import json
import types
import typing
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import safetensors.numpy

from unilemma.core.errors import InputError
from unilemma.core.files import read_compressed, write_compressed

Part = TypeVar("Part")
DESCRIPTION, ARRAYS = "ranker.json", "ranker.safetensors.zst"


def stored(key: str, *, half: bool = False, kinds: Any = None) -> Any:
    """A field that is saved under `key`.

    `half` saves an array of floats with 16 bits each; pass it through `halved` when it is made.
    `kinds` is for a dictionary of unlike parts: a function that gives each key's class.
    """
    return dataclasses.field(metadata={"key": key, "half": half, "kinds": kinds})


def halved(values: np.ndarray) -> np.ndarray:
    """32-bit floats that lose nothing by being saved with 16, so a loaded model is the same."""
    return values.astype(np.float16).astype(np.float32)


def narrowed(values: np.ndarray) -> np.ndarray:
    """Numbers from 0 up, in the smallest type that holds them."""
    return values.astype(np.min_scalar_type(int(values.max(initial=0))))


def save_parts(root: object, folder: Path) -> None:
    arrays: dict[str, np.ndarray] = {}

    def plain(value: Any, path: str, half: bool = False) -> Any:
        if isinstance(value, np.ndarray):
            exact = half and np.array_equal(halved(value), value, equal_nan=True)
            arrays[path] = np.ascontiguousarray(value, np.float16 if exact else None)
            return path
        if dataclasses.is_dataclass(value):
            fields = ((getattr(value, f.name), f.metadata) for f in dataclasses.fields(value))
            return {m["key"]: plain(item, f"{path}/{m['key']}", m["half"]) for item, m in fields}
        if isinstance(value, dict):
            return {key: plain(item, f"{path}/{key}", half) for key, item in value.items()}
        if isinstance(value, list):
            return [plain(item, f"{path}/{i}", half) for i, item in enumerate(value)]
        return value

    (folder / DESCRIPTION).write_bytes(json.dumps(plain(root, ""), ensure_ascii=False).encode())
    write_compressed(folder / ARRAYS, safetensors.numpy.save(arrays))


def load_parts(kind: type[Part], folder: Path, description: Any) -> Part:
    """`description` is what the folder's DESCRIPTION holds."""
    arrays = safetensors.numpy.load(read_compressed(folder / ARRAYS))

    def build(kind: Any, value: Any, path: str, kinds: Any = None) -> Any:
        origin, arguments = typing.get_origin(kind), typing.get_args(kind)
        if origin in (types.UnionType, typing.Union):
            return None if value is None else build(arguments[0], value, path)
        if kind is np.ndarray and isinstance(value, str) and value in arrays:
            array = arrays.pop(value)
            return array.astype(np.float32) if array.dtype == np.float16 else array
        if dataclasses.is_dataclass(kind) and isinstance(kind, type) and isinstance(value, dict):
            fields = {field.metadata["key"]: field for field in dataclasses.fields(kind)}
            if fields.keys() == value.keys():
                parts = (
                    build(f.type, value[key], f"{path}/{key}", f.metadata["kinds"])
                    for key, f in fields.items()
                )
                return kind(*parts)
        elif origin is dict and isinstance(value, dict):
            return {
                key: build(kinds(key) if kinds else arguments[1], item, f"{path}/{key}")
                for key, item in value.items()
            }
        elif origin is list and isinstance(value, list):
            return [build(arguments[0], item, path) for item in value]
        elif type(value) is kind or (kind is float and type(value) is int):
            return value
        raise InputError.at(folder / DESCRIPTION, f"{path or '/'} is not what a ranker has there")

    return typing.cast(Part, build(kind, description, ""))
