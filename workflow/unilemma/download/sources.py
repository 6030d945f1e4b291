"""Where an input comes from, and what identifies its content before any job has run."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from unilemma.core.files import StrPath, file_hash, read_json, write_json
from unilemma.core.source import Source

MANIFEST = "source.json"


class Hashes:
    """Hashes of local files, remembered so that planning does not read a dump every time."""

    def __init__(self, cache: Path) -> None:
        self.cache = cache
        self.known: dict[str, list[Any]] = read_json(cache) if cache.exists() else {}

    def __call__(self, path: Path) -> str:
        status = path.stat()
        stamp = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
        if self.known.get(str(path), [None])[0] != stamp:
            self.known[str(path)] = [stamp, file_hash(path)]
            if status.st_size > 1 << 24:
                write_json(self.cache, self.known)
        return self.known[str(path)][1]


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


def provenance(inputs: Iterable[dict[str, str]]) -> list[dict[str, str]]:
    """A row for each file: its role, source, address, version and hash."""
    rows = []
    for item in inputs:
        row = {"role": item["role"], "source": item["source"]}
        if "sha256" in item:
            rows.append({**row, "address": item["source"], "version": "", "sha256": item["sha256"]})
            continue
        manifest = read_json(Path(Source.parse(item["path"]).address, MANIFEST))
        for file in manifest["files"]:
            version = manifest["version"]
            rows.append(
                {**row, "address": file["address"], "version": version, "sha256": file["sha256"]}
            )
    return rows
