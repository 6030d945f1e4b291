"""Where an input comes from, and what identifies its content before any job has run."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from unilemma.core.files import StrPath, file_hash, read_json, write_json

MANIFEST = "source.json"
CHECKSUMS = "sha256", "sha1", "md5"
_VERSION = re.compile(r"\b[0-9a-f]{40}\b|(?<=[/-])[rv]\d+\.\d+")
_OPTIONS = re.compile(rf"#(?=(?:member|{'|'.join(CHECKSUMS)})=)")


class Source(NamedTuple):
    """`ADDRESS`, optionally followed by `#sha256=...&member=path/in/archive`."""

    address: str
    options: dict[str, str]

    @classmethod
    def parse(cls, text: str) -> "Source":
        address, *options = _OPTIONS.split(text, maxsplit=1)
        return cls(address, dict(parse_qsl("".join(options))))

    @property
    def kind(self) -> str:
        scheme = self.address.partition(":")[0]
        kinds = {"http": "url", "https": "url", "wikipedia": "wikipedia", "synthetic": "synthetic"}
        return kinds.get(scheme, "file")

    @property
    def version(self) -> str:
        """The commit or release that the address names, if any."""
        return match[0] if (match := _VERSION.search(self.address)) else ""

    @property
    def checksum(self) -> tuple[str, str] | None:
        return next(
            ((name, self.options[name]) for name in CHECKSUMS if name in self.options), None
        )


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
    """A source is a file, or a folder that a job has filled and described in a manifest."""
    files = []
    for path in map(Path, paths):
        if (path / MANIFEST).exists():
            files += [path / entry["name"] for entry in read_json(path / MANIFEST)["files"]]
        else:
            files.append(path)
    return files


def provenance(inputs: Iterable[dict[str, str]]) -> list[dict[str, str]]:
    """A row for each file: its role, source, address, version and hash."""
    rows = []
    for item in inputs:
        row = {"role": item["role"], "source": item["source"]}
        if "sha256" in item:
            rows.append({**row, "address": item["source"], "version": "", "sha256": item["sha256"]})
            continue
        manifest = read_json(Path(item["path"], MANIFEST))
        for file in manifest["files"]:
            version = manifest["version"]
            rows.append(
                {**row, "address": file["address"], "version": version, "sha256": file["sha256"]}
            )
    return rows
