"""Writing that leaves all or nothing, and the small files that the project keeps for itself."""

import hashlib
import json
import os
import platform
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from unilemma.core.errors import InputError

StrPath = str | os.PathLike[str]
_DRAFT = ".draft-"


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yield a draft path, for a file or a folder, that becomes `path` if the block succeeds."""
    target = replaceable(path)
    with writing_to(path):
        target.parent.mkdir(parents=True, exist_ok=True)
    with writing_to(path, unless_about_another=True), scratch_folder(target) as scratch:
        draft = scratch / "new" / target.name
        draft.parent.mkdir()
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        if draft.is_dir() and target.is_dir():  # a folder cannot be replaced in one step
            (scratch / "old").mkdir()
            target.rename(scratch / "old" / target.name)
        draft.replace(target)


def replaceable(path: StrPath) -> Path:
    """The real path, unless replacing it would pull the current folder from under the user."""
    if not os.fspath(path):
        raise InputError("The output's name is empty.")
    target = Path(os.path.realpath(path))
    if Path.cwd().is_relative_to(target):
        raise InputError.at(path, "the current folder cannot be replaced; choose another name")
    return target


@contextmanager
def writing_to(path: StrPath, unless_about_another: bool = False) -> Iterator[None]:
    """Blame the system's errors on `path`, and not on a draft that the user never named."""
    try:
        yield
    except OSError as error:
        if unless_about_another and error.filename and _DRAFT not in str(error.filename):
            raise
        raise InputError.at(path, f"cannot be written: {error.strerror or error}") from None


@contextmanager
def scratch_folder(target: Path) -> Iterator[Path]:
    """A hidden folder beside `target`. It is locked while in use, so that a dead one shows."""
    # A shared disk's locks may not reach other machines. So a folder is taken for dead only by
    # the machine that made it, or by a writer of the same target.
    host, name = (f"{zlib.crc32(os.fsencode(s)):08x}" for s in (platform.node(), target.name))
    for folder in target.parent.glob(f"{_DRAFT}*-*-*"):
        if host in folder.name or name in folder.name:
            with suppress(OSError), (folder / "lock").open("r+b") as lock:
                if _take(lock.fileno()):
                    _discard(folder)
    folder = Path(tempfile.mkdtemp(prefix=f"{_DRAFT}{host}-{name}-", dir=target.parent))
    try:
        with (folder / "unlocked").open("wb") as lock:
            if _take(lock.fileno()):
                (folder / "unlocked").rename(folder / "lock")
            yield folder
    finally:
        _discard(folder)


def _take(lock: int) -> bool:
    """False if another holds the lock, or the system has no locks."""
    if sys.platform == "win32":
        return False
    import fcntl

    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True


def _discard(scratch: Path) -> None:
    with suppress(FileNotFoundError):  # another process may be discarding it too
        for old in scratch.glob("old/*"):
            if not (scratch.parent / old.name).exists():  # stopped between the two renames
                old.rename(scratch.parent / old.name)
    shutil.rmtree(scratch, ignore_errors=True)


def write_text(path: StrPath, text: str) -> None:
    with replacing(path) as draft:
        draft.write_bytes(text.encode())


def write_json(path: StrPath, value: Any, indent: int | None = None) -> None:
    write_text(path, json.dumps(value, ensure_ascii=False, indent=indent) + "\n")


def write_compressed(path: Path, content: bytes) -> None:
    from xopen import xopen

    with xopen(path, "wb", compresslevel=9, threads=0) as file:
        file.write(content)


def read_compressed(path: StrPath) -> bytes:
    from xopen import xopen

    with xopen(path, "rb", threads=0) as file:
        return file.read()


def read_json(path: StrPath) -> Any:
    try:
        return json.loads(
            read_compressed(path) if Path(path).suffix == ".zst" else Path(path).read_bytes()
        )
    except ValueError as error:
        raise InputError.at(path, f"the file is damaged ({error})") from None


def file_hash(path: StrPath, algorithm: str = "sha256") -> str:
    with Path(path).open("rb") as stream:
        return hashlib.file_digest(stream, algorithm).hexdigest()


def fingerprint(*values: Any) -> str:
    """A short, stable hash of plain data."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:10]
