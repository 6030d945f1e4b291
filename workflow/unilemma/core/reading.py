"""From a file or a pipe to blocks of whole lines, with errors that name the file at fault."""

import codecs
import io
import lzma
import re
import select
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple, cast

from unilemma.core.errors import InputError
from unilemma.core.files import StrPath
from unilemma.core.source import Source

MAX_LINE_LENGTH = 10_000_000
CHUNK_BYTES = 1 << 19  # tens of thousands of words: enough to spread a model's cost for a call
# A pipe that has just given this much has a busy writer, who is given a moment to go on.
_BUSY_BYTES, _BUSY_SECONDS = 4096, 0.02
_COMPRESSED = re.compile(rb"\x1f\x8b|BZh[1-9](?:1AY&SY|\x17rE8P)|\xfd7zXZ")


class Chunk(NamedTuple):
    content: bytes
    pause: bool  # no more is waiting, and whoever writes may want an answer first


class Lines(NamedTuple):
    """Whole lines exactly as written, with their endings and any byte-order mark."""

    text: str
    line: int  # the first one's number
    pause: bool = False

    def split(self) -> list[str]:
        return io.StringIO(self.text, newline="").readlines()


@contextmanager
def open_bytes(path: StrPath) -> Iterator[io.BufferedIOBase]:
    """Open a file, compressed or not; "-" is standard input."""
    address = Source.parse(path).address
    if address == "-":
        yield cast(io.BufferedIOBase, sys.stdin.buffer)
        return
    with ExitStack() as stack:
        with _reading(path):
            stream = stack.enter_context(Path(address).open("rb"))
            if _COMPRESSED.match(stream.peek(10)):
                from xopen import xopen

                stream = stack.enter_context(xopen(stream, "rb", threads=0))  # type: ignore[arg-type]
        yield stream


def read_chunks(stream: io.BufferedIOBase, path: StrPath) -> Iterator[Chunk]:
    """Large chunks where the input keeps up, and whatever has come where it does not."""
    parts, size = [], 0
    with _reading(path):
        while part := stream.read1(CHUNK_BYTES):
            parts.append(part)
            size += len(part)
            pause = not _is_ready(stream, _BUSY_SECONDS if size >= _BUSY_BYTES else 0)
            if pause or size >= CHUNK_BYTES:
                yield Chunk(b"".join(parts), pause)
                parts, size = [], 0
    if parts:
        yield Chunk(b"".join(parts), False)


def encoding_of(path: StrPath, default: str) -> str:
    name = Source.parse(path).options.get("encoding", default)
    try:
        "".encode(name)  # unlike a lookup, this refuses codecs that are not for text
    except (LookupError, TypeError, ValueError):
        raise InputError.at(path, f"unknown encoding {name!r}") from None
    return codecs.lookup(name).name


def decode(chunks: Iterable[Chunk], path: StrPath, encoding: str) -> Iterator[Lines]:
    decoder = codecs.getincrementaldecoder(encoding)()
    line, rest = 1, ""
    try:
        for content, pause in chunks:
            text = rest + decoder.decode(content)
            if (at := text.find("\0")) >= 0:
                cause = f"a NUL character shows that this is not {encoding} text"
                raise InputError.at(path, _advised(cause, path), line + count_lines(text[:at]))
            # A final carriage return may be the first half of a line ending.
            end = max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1
            if len(text) > MAX_LINE_LENGTH and not re.search("[\r\n]", text[:MAX_LINE_LENGTH]):
                raise InputError.at(path, f"over {MAX_LINE_LENGTH:,} characters long", line)
            text, rest = text[:end], text[end:]
            if text or pause:
                yield Lines(text, line, pause)
            line += count_lines(text)
        rest += decoder.decode(b"", final=True)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object.count(b"\n", 0, error.start)
        raise InputError.at(path, _advised(f"not {encoding} text", path), line) from None
    if rest:
        yield Lines(rest, line)


def count_lines(text: str) -> int:
    """The line endings, of any of the three kinds."""
    return text.count("\n") + (text.count("\r") - text.count("\r\n") if "\r" in text else 0)


def read_lines(path: StrPath, encoding: str = "utf-8") -> Iterator[str]:
    with open_bytes(path) as stream:
        for lines in decode(read_chunks(stream, path), path, encoding_of(path, encoding)):
            yield from lines.split()


def _advised(cause: str, path: StrPath) -> str:
    name = Source.parse(path).address
    example = f"'{Path(name).name}#encoding=cp1252' (--encoding is for when all files have it)"
    how = "with --encoding" if name == "-" else f"after its name, as in {example}"
    return f"{cause}; save it as UTF-8, or give its encoding {how}"


def _is_ready(stream: io.BufferedIOBase, seconds: float) -> bool:
    try:
        return bool(select.select([stream], [], [], seconds)[0])
    except (OSError, ValueError):  # it is in memory, or the system cannot watch a pipe
        return stream.seekable()


@contextmanager
def _reading(path: StrPath) -> Iterator[None]:
    try:
        yield
    except EOFError:
        raise InputError.at(path, "the compressed file is cut short") from None
    except (OSError, zlib.error, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or f"the compressed file is damaged ({error})"
        raise InputError.at(path, cause) from None
