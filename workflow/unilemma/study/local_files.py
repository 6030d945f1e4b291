"""What a study's local files hold, known before any job has run."""

import functools
import hashlib
from pathlib import Path

from unilemma.core.errors import InputError
from unilemma.core.files import file_hash, read_json, write_json
from unilemma.core.reading import open_bytes

_COMPRESSED = ".gz", ".bz2", ".xz", ".zst"
_WORTH_REMEMBERING = 1 << 22  # bytes read


class LocalFiles:
    """Hashes are remembered, so that planning does not read a dump every time."""

    def __init__(self, cache: Path, copies: str) -> None:
        self._cache, self._copies = cache, Path(copies).expanduser() if copies else None
        if self._copies and not self._copies.is_dir():
            raise InputError(f"config, downloads.copies: {copies} is not a folder")
        self._known: dict[str, str] = read_json(cache) if cache.exists() else {}
        self._bytes_read = 0

    def hash(self, path: Path, algorithm: str = "sha256", decompressed: bool = False) -> str:
        status = path.stat()
        stamp = status.st_size, status.st_mtime_ns, status.st_ctime_ns
        entry = repr((str(path), algorithm, decompressed, stamp))
        if entry not in self._known:
            self._bytes_read += status.st_size
            if decompressed:
                with open_bytes(path) as stream:
                    self._known[entry] = hashlib.file_digest(stream, algorithm).hexdigest()
            else:
                self._known[entry] = file_hash(path, algorithm)
        return self._known[entry]

    def sha256_if_matching(self, path: Path, checksum: tuple[str, str]) -> str | None:
        """A file matches as it is or once decompressed. The result is the hash of what matched."""
        algorithm, digest = checksum
        for decompressed in (False, True) if path.suffix in _COMPRESSED else (False,):
            if self.hash(path, algorithm, decompressed) == digest.lower():
                return self.hash(path, "sha256", decompressed)
        return None

    def find_copy(self, checksum: tuple[str, str]) -> tuple[Path, str] | None:
        """A file in the folder of copies, under any name, and its SHA-256."""
        for path in self._copied_files:
            if sha256 := self.sha256_if_matching(path, checksum):
                return path, sha256
        return None

    @functools.cached_property
    def _copied_files(self) -> list[Path]:
        found = self._copies.rglob("*") if self._copies else ()
        return sorted(path for path in found if path.is_file())

    def remember(self) -> None:
        if self._bytes_read > _WORTH_REMEMBERING:
            write_json(self._cache, self._known)
