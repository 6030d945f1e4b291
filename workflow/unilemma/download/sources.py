"""The folder that holds a fetched source."""

from collections.abc import Iterable
from pathlib import Path

from unilemma.core.files import StrPath, read_json
from unilemma.core.source import Source

MANIFEST = "source.json"


def files_of(paths: Iterable[StrPath]) -> list[Path]:
    """Each path is a file, or a folder with a manifest. Its options for reading are kept."""
    files = []
    for source in map(Source.parse, paths):
        path = Path(source.address)
        found = [path]
        if (path / MANIFEST).exists():
            found = [path / entry["name"] for entry in read_json(path / MANIFEST)["files"]]
        files += [Path(source.read_from(file)) for file in found]
    return files
