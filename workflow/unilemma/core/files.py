"""Reading that names the file at fault, and writing that leaves all or nothing."""

import codecs
import hashlib
import io
import json
import lzma
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from unilemma.core.errors import InputError
from unilemma.core.source import Source

StrPath = str | os.PathLike[str]
MAX_LINE_LENGTH = 10_000_000
_ENCODING_ADVICE = "save it as UTF-8, or name its encoding (--encoding)"


@contextmanager
def open_bytes(path: StrPath) -> Iterator[io.BufferedReader]:
    """Open a file, compressed or not; "-" is standard input."""
    from xopen import xopen

    try:
        if str(path) == "-":
            yield io.BufferedReader(sys.stdin.buffer)  # type: ignore[arg-type]
        else:
            with xopen(Source.parse(path).address, "rb", threads=0) as stream:
                yield io.BufferedReader(stream, 1 << 16)  # type: ignore[arg-type]
    except EOFError:
        raise InputError.at(path, "the compressed file is cut short") from None
    except (OSError, zlib.error, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or f"the compressed file is damaged ({error})"
        raise InputError.at(path, cause) from None


def decode_lines(stream: io.BufferedReader, path: StrPath, encoding: str) -> Iterator[str]:
    """Yield lines exactly as written, with their endings and any byte-order mark."""
    number, encoding = 0, Source.parse(path).options.get("encoding", encoding)
    try:
        with io.TextIOWrapper(stream, encoding, newline="") as text:
            while line := text.readline(MAX_LINE_LENGTH + 1):
                number += 1
                if len(line) > MAX_LINE_LENGTH:
                    raise InputError.at(path, f"over {MAX_LINE_LENGTH:,} characters long", number)
                if "\0" in line:
                    cause = f"a NUL character shows that this is not {encoding} text"
                    raise InputError.at(path, f"{cause}; {_ENCODING_ADVICE}", number)
                yield line
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            number += error.object.count(b"\n", 0, error.start)
        raise InputError.at(path, f"not {encoding} text; {_ENCODING_ADVICE}", number + 1) from None


def read_lines(path: StrPath, encoding: str = "utf-8") -> Iterator[str]:
    with open_bytes(path) as stream:
        yield from decode_lines(stream, path, encoding)


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yield a draft path, for a file or a folder, that becomes `path` if the block succeeds."""
    target = Path(path).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".draft-") as scratch:
            draft = Path(scratch, target.name)
            yield draft
            if target.exists():
                shutil.copymode(target, draft)
            if draft.is_dir() and target.is_dir():
                target.rename(Path(scratch, f"{target.name}.old"))
            draft.replace(target)
    except OSError as error:
        if error.filename and ".draft-" not in str(error.filename):
            raise
        raise InputError.at(path, f"cannot be written: {error.strerror or error}") from None


def write_chunks(path: StrPath, chunks: Iterable[str], encoding: str = "utf-8") -> None:
    """ "-" is standard output. It, a pipe and a device are written as the text comes."""
    from xopen import xopen

    with ExitStack() as stack:
        if str(path) == "-":
            stream = sys.stdout.buffer
        else:
            special = Path(path).exists() and not Path(path).is_file()
            target = Path(path) if special else stack.enter_context(replacing(path))
            packed = target.suffix in (".gz", ".bz2", ".xz")
            opened = xopen(target, "wb", threads=0) if packed else target.open("wb")
            stream = stack.enter_context(opened)
        try:
            for content in codecs.iterencode(chunks, encoding):
                stream.write(content)
                stream.flush()
        except UnicodeEncodeError as error:
            letters = error.object[error.start : error.end]
            raise InputError(f"{letters!r} cannot be written in {encoding}.") from None


def write_text(path: StrPath, text: str) -> None:
    with replacing(path) as draft:
        draft.write_bytes(text.encode())


def write_json(path: StrPath, value: Any, indent: int | None = None) -> None:
    write_text(path, json.dumps(value, ensure_ascii=False, indent=indent) + "\n")


def read_json(path: StrPath) -> Any:
    try:
        return json.loads(Path(path).read_bytes())
    except ValueError as error:
        raise InputError.at(path, f"the file is damaged ({error})") from None


def file_hash(path: StrPath, algorithm: str = "sha256") -> str:
    with Path(path).open("rb") as stream:
        return hashlib.file_digest(stream, algorithm).hexdigest()


def fingerprint(*values: Any) -> str:
    """A short, stable hash of plain data."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:10]
