"""CoNLL-U and CoNLL-U Plus: its sentences, cutting a file into passages, and writing it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from unilemma.core.errors import InputError
from unilemma.core.files import StrPath
from unilemma.core.reading import Lines, count_lines
from unilemma.text.tokens import Token, spaced_as

STANDARD = "ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(len(STANDARD))
MAX_SENTENCE_LINES = 100_000
_DECLARATION = re.compile(r"# *global\.columns *=([^\r\n]*)")
_UP_TO_LAST_BLANK_LINE = re.compile(r"(?s).*(?:\n[ \t]*\r?\n|\r\r(?!\n))")
_RANGE = re.compile(r"(\d{1,9})-(\d{1,9})")


class Passage(NamedTuple):
    """Whole sentences, not yet parsed."""

    lines: Lines
    path: StrPath
    columns: tuple[str, ...] = STANDARD


class Sentence(NamedTuple):
    """Rows have the ten standard columns, whatever the file has."""

    comments: list[str]
    words: list[list[str]]
    ranges: list[list[str]]  # multiword tokens

    @property
    def text(self) -> str:
        return self._stated_text() or text_of(self.tokens())

    def tokens(self) -> list[Token]:
        spans = {
            int(match[1]): (int(match[2]) - int(match[1]) + 1, row)
            for row in self.ranges
            if (match := _RANGE.fullmatch(row[ID]))
        }
        tokens, index = [], 0
        while index < len(self.words):
            size, row = spans.get(index + 1, (1, self.words[index]))
            words = tuple(word[FORM] for word in self.words[index : index + max(1, size)])
            tokens.append(Token(row[FORM], words, "SpaceAfter=No" not in row[MISC]))
            index += len(words)
        text = self._stated_text()
        return spaced_as(text, tokens) if text else tokens

    def _stated_text(self) -> str:
        matches = (re.match(r"# *text *=(.*)", comment) for comment in self.comments)
        return next((match[1].strip() for match in matches if match), "")


def passages(blocks: Iterable[Lines], path: StrPath) -> Iterator[Passage]:
    """Cut after blank lines, so that each passage can be parsed alone."""
    columns: tuple[str, ...] | None = None
    text, rest, line = "", "", 1  # the last passage, the open sentence after it, and their line
    for block in blocks:
        text, line = rest + block.text, block.line - count_lines(rest)
        whole = _UP_TO_LAST_BLANK_LINE.match(text, max(0, len(rest) - 2))
        end = whole.end() if whole else 0
        text, rest = text[:end], text[end:]
        if text:
            columns = _columns(text, columns, path)
        if text or block.pause:
            yield Passage(Lines(text, line, block.pause), path, columns or STANDARD)
        if count_lines(rest) > MAX_SENTENCE_LINES:
            raise too_long(path, line + count_lines(text))
    if rest:
        yield Passage(Lines(rest, line + count_lines(text)), path, _columns(rest, columns, path))


def _columns(text: str, known: tuple[str, ...] | None, path: StrPath) -> tuple[str, ...]:
    declared = [
        tuple(match[1].upper().split())
        for match in (_DECLARATION.finditer(text) if "global.columns" in text else ())
        if text[match.start() - 1 : match.start()] in "\r\n\ufeff"
    ]
    opens_with_one = declared and _DECLARATION.match(text.lstrip("\ufeff").lstrip())
    columns = known or (declared[0] if opens_with_one else STANDARD)
    if any(other != columns for other in declared):
        raise InputError.at(path, "global.columns must be the first line, and hold for every row")
    if not {"ID", "FORM"} <= set(columns):
        raise InputError.at(path, "global.columns must name ID and FORM")
    return columns


def tag_of(upos: str, features: str) -> str:
    """An example's tags. Features without a part of speech are none."""
    return "" if upos in ("_", "") else upos if features in ("_", "") else f"{upos}|{features}"


def text_of(tokens: Iterable[Token]) -> str:
    return "".join([f"{form} " if spaced else form for form, _, spaced in tokens]).rstrip()


def format_sentence(
    tokens: Sequence[Token], lemmas: Iterable[str], tags: Iterable[str] = ()
) -> str:
    """From `# text` to the closing blank line, in NFC and with plain spaces, as the format asks."""
    lines = [f"# text = {_plain(text_of(tokens))}"]
    number, lemmas, tags = 0, map(_plain, lemmas), iter(tags)
    for form, words, space_after in tokens:
        misc = "_" if space_after else "SpaceAfter=No"
        if len(words) > 1:
            span = f"{number + 1}-{number + len(words)}"
            lines.append(f"{span}\t{_plain(form)}\t_\t_\t_\t_\t_\t_\t_\t{misc}")
            misc = "_"
        else:
            words = (form,)
        for word in words:
            number, tag = number + 1, next(tags, "") or "_"
            lines.append(f"{number}\t{_plain(word)}\t{next(lemmas)}\t{tag}\t_\t_\t_\t_\t_\t{misc}")
    return unicodedata.normalize("NFC", "\n".join(lines)) + "\n\n"


def separator_after(text: str) -> str:
    """What is missing for another sentence to follow."""
    tail = text[len(text.rstrip()) :]
    return ("\r\n" if "\r\n" in text else "\n") * max(0, 2 - count_lines(tail))


def without_opening(text: str) -> str:
    """Without what only a file's start may have: a byte-order mark, and the columns' names."""
    text = text.removeprefix("\ufeff")
    return text[match.end() :].lstrip("\r\n") if (match := _DECLARATION.match(text)) else text


def _plain(text: str) -> str:
    return text if text.isalpha() else " ".join(text.split()) or "_"


def too_long(path: StrPath, line: int) -> InputError:
    return InputError.at(path, f"a sentence has over {MAX_SENTENCE_LINES:,} lines", line)
