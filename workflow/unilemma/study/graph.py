"""Jobs and their outputs, named by a hash of all that decides their content."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from unilemma.core.files import fingerprint

Versions = Mapping[str, int]


class Artefact(NamedTuple):
    path: str
    key: str  # of the data and settings that decide its content
    versions: Versions = MappingProxyType(
        {}
    )  # of the code that made it and all that it was made from


Inputs = Mapping[str, Sequence[Artefact]]


class Job(NamedTuple):
    inputs: dict[str, list[str]]
    params: dict[str, object]

    @property
    def needed(self) -> list[str]:
        return [path for paths in self.inputs.values() for path in paths]


class Graph:
    def __init__(self) -> None:
        self.jobs: dict[str, Job] = {}  # by output

    def add(self, output: Artefact, inputs: Inputs, **params: object) -> Artefact:
        paths = {name: [item.path for item in items] for name, items in inputs.items()}
        self.jobs[output.path] = Job(paths, params)
        return output


def artefact(pattern: str, identity: Mapping[str, object], versions: Versions) -> Artefact:
    """The `*` in `pattern` becomes the hash. `identity` is stored in effect, so keep its keys."""
    key = fingerprint(identity)
    place = pattern.split("/")[2:]  # within the study, which can so be renamed
    return Artefact(pattern.replace("*", fingerprint(place, key, versions)), key, versions)


def keys_of(artefacts: Sequence[Artefact]) -> list[str]:
    return [item.key for item in artefacts]
