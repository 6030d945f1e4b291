"""Whether a user's output may be written, and writing it."""

import codecs
import io
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from unilemma.core.errors import InputError
from unilemma.core.files import StrPath, replaceable, replacing, scratch_folder, writing_to
from unilemma.core.source import Source

STANDARD = "-"
_COMPRESSED = ".gz", ".bz2", ".xz"


def ending(path: StrPath) -> str:
    """`.csv` for both `a.CSV` and `a.csv.gz`."""
    name = Path(Source.parse(path).address.lower())
    return (name.with_suffix("") if name.suffix in _COMPRESSED else name).suffix


def check_output(output: StrPath, inputs: Iterable[StrPath] = (), *, new: bool = False) -> None:
    """Refuse, before any work, an output that would fail or would cost the user a file.

    An input that is a folder stands for all that is in it. `new` refuses any existing file.
    """
    streamed = _is_stream(output)
    target = None if streamed else replaceable(output)
    written = _status(output, sys.stdout)
    for name in (Source.parse(path).address for path in inputs):
        read = _status(name, sys.stdin)
        same = written and read and stat.S_ISREG(read.st_mode) and os.path.samestat(written, read)
        if same or (target and target.is_relative_to(os.path.realpath(name)) and written):
            place = name if os.fspath(output) == STANDARD else output
            raise InputError.at(place, "it is an input too, and would be lost; choose another name")
        if (
            target
            and read
            and stat.S_ISDIR(read.st_mode)
            and target.parent.is_relative_to(Path(name).resolve())
        ):
            raise InputError.at(output, f"it would become part of {name}; choose another folder")
    if target is None:
        return
    if new and written:
        raise InputError.at(output, "it exists already; choose another name")
    if written and not os.access(target, os.W_OK):
        raise InputError.at(output, "it is read-only; choose another name")
    with writing_to(output):
        # Permissions do not show a read-only disk or a name that is too long; trying does.
        nearest = next(path for path in (target, *target.parents) if path.parent.exists())
        with scratch_folder(nearest) as scratch:
            (scratch / "new").mkdir()
            (scratch / "new" / target.name).touch()


@contextmanager
def open_output(path: StrPath) -> Iterator[IO[bytes]]:
    """A file appears whole or not at all. A pipe or device is written as the bytes come."""
    if os.fspath(path) == STANDARD:
        yield sys.stdout.buffer
    elif _is_stream(path):
        with Path(path).open("ab") as device:
            yield device
    else:
        with replacing(path) as draft, _create(draft) as file:
            yield file


def write_chunks(path: StrPath, chunks: Iterable[str], encoding: str = "utf-8") -> None:
    write_encoded(path, codecs.iterencode(chunks, encoding), encoding)


def write_encoded(path: StrPath, chunks: Iterable[bytes], encoding: str = "utf-8") -> None:
    with open_output(path) as stream:
        try:
            for content in chunks:
                stream.write(content)
                stream.flush()
        except UnicodeEncodeError as error:
            letters = error.object[error.start : error.end]
            raise InputError(f"{letters!r} cannot be written in {encoding}.") from None


def _create(path: Path) -> IO[bytes]:
    if path.suffix not in _COMPRESSED:
        return path.open("wb")
    from xopen import xopen

    return xopen(path, "wb", threads=0)


def _is_stream(path: StrPath) -> bool:
    """Also a name for a file that the shell has opened, such as /dev/stdout under `>> log`."""
    if os.fspath(path) == STANDARD:
        return True
    if not (status := _status(path, sys.stdout)) or stat.S_ISDIR(status.st_mode):
        return False
    shells = filter(None, (_status(STANDARD, stream) for stream in (sys.stdout, sys.stderr)))
    return (
        not stat.S_ISREG(status.st_mode)
        or Path(path).parent.resolve() == Path("/dev/fd").resolve()
        or any(os.path.samestat(status, shell) for shell in shells)
    )


def _status(path: StrPath, standard: IO[str]) -> os.stat_result | None:
    try:
        return os.fstat(standard.fileno()) if os.fspath(path) == STANDARD else Path(path).stat()
    except (OSError, io.UnsupportedOperation, AttributeError):  # no such file, or a stand-in
        return None
