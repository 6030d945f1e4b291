"""The ranker's parts as JSON and arrays. Loading builds only the classes that it is given."""

import dataclasses
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from scipy.sparse import csr_array

from unilemma.core.files import read_json, write_json


def save_parts(root: Any, folder: Path) -> None:
    arrays: dict[str, np.ndarray] = {}

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            arrays[str(len(arrays))] = np.ascontiguousarray(value)
            return {"array": str(len(arrays) - 1)}
        if isinstance(value, csr_array):
            return {
                "sparse": plain([value.data, value.indices, value.indptr]),
                "shape": value.shape,
            }
        if dataclasses.is_dataclass(value):
            fields = {f.name: plain(getattr(value, f.name)) for f in dataclasses.fields(value)}
            return {"class": type(value).__name__, "fields": fields}
        if isinstance(value, dict):
            return {"mapping": {key: plain(item) for key, item in value.items()}}
        return list(map(plain, value)) if isinstance(value, list) else value

    write_json(folder / "ranker.json", plain(root))
    (folder / "ranker.safetensors").write_bytes(safetensors.numpy.save(arrays))


def load_parts(folder: Path, classes: Iterable[type]) -> Any:
    arrays = safetensors.numpy.load_file(folder / "ranker.safetensors")
    by_name = {part.__name__: part for part in classes}

    def build(value: Any) -> Any:
        if not isinstance(value, dict):
            return list(map(build, value)) if isinstance(value, list) else value
        if "array" in value:
            return arrays[value["array"]]
        if "sparse" in value:
            return csr_array(tuple(build(value["sparse"])), tuple(value["shape"]))
        if "class" in value:
            return by_name[value["class"]](**{k: build(v) for k, v in value["fields"].items()})
        return {key: build(item) for key, item in value["mapping"].items()}

    return build(read_json(folder / "ranker.json"))
