"""The one place that decides what format a file is, and refuses what a role cannot take."""

import io
import itertools
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum

from unilemma.core.errors import InputError
from unilemma.core.files import StrPath
from unilemma.core.outputs import ending
from unilemma.core.reading import Chunk, Lines, decode, encoding_of, open_bytes, read_chunks
from unilemma.core.source import Source

Readable = StrPath | io.TextIOBase


class Format(Enum):
    TEXT = "plain text"  # TSV, CSV and lists too: what they mean depends on their role
    CONLLU = "CoNLL-U"
    WORKBOOK = "a workbook"
    DUMP = "a MediaWiki dump"
    FLEX = "a FLEx interlinear text"
    LIFT = "a LIFT lexicon"
    HUNSPELL = "a Hunspell word list"
    ELAN = "an ELAN file"
    TOOLBOX = "a Toolbox file"
    HTML = "a web page"
    XML = "XML"
    JSON = "JSON or JSON Lines"
    DOCUMENT = "a word processor's document"
    PDF = "a PDF"
    ARCHIVE = "an archive"
    COMPRESSED = "compressed data"


class Role(Enum):
    """What a file is given as, and the formats that it may then have."""

    LABELS = "labelled words", (Format.TEXT, Format.WORKBOOK, Format.CONLLU, Format.FLEX)
    TREEBANK = "labelled sentences", (Format.CONLLU, Format.FLEX)
    TABLES = "inflection tables", (Format.TEXT, Format.WORKBOOK, Format.LIFT)
    SHEET = "a sheet", (Format.TEXT, Format.WORKBOOK)
    DICTIONARY = "a dictionary", (Format.TEXT, Format.WORKBOOK, Format.LIFT, Format.HUNSPELL)
    TEXT = "text", (Format.TEXT, Format.DUMP, Format.CONLLU, Format.FLEX)


_SAVE_AS_TEXT = "save it as plain text in UTF-8"
_ADVICE = {
    Format.TEXT: "give CoNLL-U or a FLEx interlinear text",
    Format.CONLLU: "give it as --labelled or --text",
    Format.WORKBOOK: "give a sheet as --labelled, --tables or --dictionary, and text as plain text",
    Format.DUMP: "give it as --text",
    Format.FLEX: "give it as --labelled or --text",
    Format.LIFT: "give it as --dictionary",
    Format.HUNSPELL: "give it as --dictionary",
    Format.ELAN: "in ELAN, export it as a FLEx file (.flextext), or export the tiers of forms and "
    "lemmas as tab-delimited text and name those columns form and lemma",
    Format.TOOLBOX: "import it into FieldWorks (FLEx), then export texts as .flextext and the "
    "lexicon as LIFT",
    Format.HTML: _SAVE_AS_TEXT,
    Format.XML: "convert it to plain text, a sheet or CoNLL-U",
    Format.JSON: "convert it to plain text, a sheet or CoNLL-U",
    Format.DOCUMENT: _SAVE_AS_TEXT,
    Format.PDF: _SAVE_AS_TEXT,
    Format.ARCHIVE: "unpack it, or name a file in it, as in 'all.zip#member=words.csv'",
    Format.COMPRESSED: "unpack it first; only files in gzip, bzip2 or xz are read as they are",
}
_BY_ENDING = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), Format.WORKBOOK),
    **dict.fromkeys((".doc", ".docx", ".odt"), Format.DOCUMENT),
    **dict.fromkeys((".conllu", ".conllup"), Format.CONLLU),
    ".dic": Format.HUNSPELL,
}
_SIGNATURES = [
    (rb"PK\x03\x04.*(?:xl/work|opendocument\.spreadsheet)|\xd0\xcf\x11\xe0", Format.WORKBOOK),
    (rb"PK\x03\x04.*(?:word/|opendocument\.text)|\{\\rtf", Format.DOCUMENT),
    (rb"PK\x03\x04|.{257}ustar(?:\x00|  \x00)|7z\xbc\xaf|Rar!\x1a", Format.ARCHIVE),
    (rb"\x1f\x8b|BZh[1-9]1AY&SY|\xfd7zXZ|\x28\xb5\x2f\xfd", Format.COMPRESSED),
    (rb"%PDF-", Format.PDF),
]
_XML_ROOTS = {
    b"mediawiki": Format.DUMP,
    b"lift": Format.LIFT,
    b"annotation_document": Format.ELAN,
    b"html": Format.HTML,
}
# Text may open with "<3" or "<s> Hello", so markup is a declaration, an attribute or nested tags.
_MARKUP = rb"""(?i)<\?xml|<!doctype|<!--|<[a-z][\w:.-]*(?:\s+[\w:.-]+\s*=\s*["']|>[ \r\n]*<[a-z])"""
_FIRST_LINES = [
    (r"# *global\.columns *=", Format.CONLLU),
    # Spaces for tabs, as copying from a page leaves them, get CoNLL-U's own error.
    (
        r"(?:#.*\n|\s)*+\d++(?:[-.]\d++)?(?:(?:\t[^\t\n]*){7}|(?=.* _ )(?: +\S+){9} *(?:\n|$))",
        Format.CONLLU,
    ),
    (r'(?:\[\s*)?\{\s*"[^"\t\n]*"\s*:|\[\s*\[\s*"', Format.JSON),
    (r"\\_sh |(?:\\[a-z]\w*(?: .*)?\n\s*){2}", Format.TOOLBOX),
    (r"\d+\s*\n(?:\S+\n){0,50}?(?:\S+/\w+(?:\t.*)?\n(?:\S+\n){0,50}?){3}", Format.HUNSPELL),
]
_HEAD_BYTES = 4096
_HEAD_CHARACTERS = 1 << 20  # of comments, before the line that shows the format


class Input:
    """An open file and its format. Its content can be read once, as it may be a pipe."""

    def __init__(self, path: StrPath, chunks: Iterator[Chunk], encoding: str) -> None:
        self.path, self.options = path, Source.parse(path).options
        self.encoding = encoding_of(path, encoding)
        first = next(chunks, Chunk(b"", False))
        self._chunks = itertools.chain([first], chunks)
        self._lines = decode(self._chunks, path, self.encoding)
        by_content = _binary_format(first.content) or _markup_format(first.content[:_HEAD_BYTES])
        by_name = _BY_ENDING.get(ending(path))
        # A damaged workbook looks like any archive, and a .doc like an .xls.
        is_office = by_name in (Format.WORKBOOK, Format.DOCUMENT)
        self.format = (
            (by_name if is_office else None) or by_content or by_name or self._text_format()
        )

    def content(self) -> Iterator[bytes]:
        return (chunk.content for chunk in self._chunks)

    def blocks(self) -> Iterator[Lines]:
        return self._lines

    def lines(self) -> Iterator[str]:
        return itertools.chain.from_iterable(block.split() for block in self._lines)

    def _text_format(self) -> Format:
        seen, head = [], ""
        for block in self._lines:
            seen.append(block)
            head = re.sub("\r\n?", "\n", head + block.text).lstrip("\ufeff").lstrip()
            # CoNLL-U opens with comments. A hashtag is none, and its writer may be waiting.
            is_shown = re.search(r"(?m)^ *[^#\s]", head) or (
                block.pause and re.match(r"#\w[^=]*$", head)
            )
            if is_shown or len(head) > _HEAD_CHARACTERS:
                break
        self._lines = itertools.chain(seen, self._lines)
        return next((kind for start, kind in _FIRST_LINES if re.match(start, head)), Format.TEXT)


@contextmanager
def open_input(file: Readable, role: Role, encoding: str = "utf-8") -> Iterator[Input]:
    """`file` is a path with any options, "-" for standard input, or an open text file."""
    if isinstance(file, io.TextIOBase):
        parts = iter(lambda: file.read(_HEAD_CHARACTERS), "")
        chunks = (Chunk(part.encode(errors="surrogatepass"), False) for part in parts)
        yield _suited(Input(name_of(file), chunks, "utf-8"), role)
    else:
        with open_bytes(file) as stream:
            yield _suited(Input(file, read_chunks(stream, file), encoding), role)


def name_of(*files: object) -> str:
    """For messages."""
    return ", ".join(
        os.fspath(file) if isinstance(file, str | os.PathLike) else "the data in memory"
        for file in files
    )


def _suited(file: Input, role: Role) -> Input:
    purpose, formats = role.value
    if file.format not in formats:
        cause = f"this is {file.format.value}, which cannot be read as {purpose}"
        raise InputError.at(file.path, f"{cause}; {_ADVICE[file.format]}")
    for option, kinds in (
        ("sentences", (Format.CONLLU, Format.FLEX)),
        ("sheet", (Format.WORKBOOK,)),
        ("lang", (Format.FLEX, Format.LIFT)),
    ):
        if option in file.options and file.format not in kinds:
            meant = " or ".join(kind.value for kind in kinds)
            raise InputError.at(file.path, f"#{option}= is for {meant}, not {file.format.value}")
    return file


def _binary_format(start: bytes) -> Format | None:
    return next((kind for sign, kind in _SIGNATURES if re.match(sign, start, re.DOTALL)), None)


def _markup_format(start: bytes) -> Format | None:
    # XML declares its own encoding, which may be UTF-16.
    start = start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").lstrip()
    root = re.search(rb"<([a-z][\w:.-]*)", re.sub(rb"(?s)<!--.*?-->", b"", start.lower()))
    if not (re.match(_MARKUP, start) or start.startswith(b"<mediawiki>")):
        return None
    if b"<interlinear-text" in start:
        return Format.FLEX
    return _XML_ROOTS.get(root[1] if root else b"", Format.XML)
