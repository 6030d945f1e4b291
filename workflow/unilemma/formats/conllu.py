"""CoNLL-U, read so that every line can be written back as it came."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from unilemma.core.errors import InputError
from unilemma.core.files import StrPath

ID, FORM, LEMMA, UPOS, XPOS, FEATS = range(6)
COLUMNS = 10
MAX_SENTENCE_LINES = 100_000
_OTHER_ID = re.compile(r"\d+[-.]\d+")  # multiword tokens and empty nodes
_WORD_LINE = re.compile(r"\d+([-.]\d+)?(\t[^\t]*){4}")


class Sentence(NamedTuple):
    lines: list[str]  # with comments, line endings and the closing blank line
    words: dict[int, list[str]]  # index in `lines` -> columns

    def with_lemmas(self, lemmas: Iterable[str]) -> str:
        lines = self.lines.copy()
        for (index, columns), lemma in zip(self.words.items(), lemmas, strict=True):
            lines[index] = "\t".join([*columns[:LEMMA], lemma, *columns[LEMMA + 1 :]])
        return "".join(lines)


def looks_like_conllu(lines: Iterable[str]) -> bool:
    """Judge by the first line that is neither blank nor a comment."""
    for line in lines:
        if (line := line.lstrip("\ufeff").lstrip()) and not line.startswith("#"):
            return bool(_WORD_LINE.match(line))
    return False


def parse(lines: Iterable[str], path: StrPath) -> Iterator[Sentence]:
    sentence = Sentence([], {})
    for number, line in enumerate(lines, 1):
        columns = line.split("\t")
        first = columns[ID].lstrip("\ufeff").strip()
        if first.isdecimal() or _OTHER_ID.fullmatch(first):
            if len(columns) < COLUMNS or "".join(columns[COLUMNS:]).strip():
                cause = f"CoNLL-U has {COLUMNS} tab-separated columns, not {len(columns)}"
                raise InputError.at(path, cause, number)
            if not columns[FORM].strip():
                raise InputError.at(path, "the FORM column is empty", number)
            if first == "1" and sentence.words:  # the blank line was lost, as in joined files
                yield sentence
                sentence = Sentence([], {})
            if first.isdecimal():
                sentence.words[len(sentence.lines)] = columns
        elif not first.startswith("#") and (first or "".join(columns[1:]).strip()):
            cause = f"expected a word number, a comment or a blank line, not {line.strip()[:40]!r}"
            raise InputError.at(path, cause, number)
        sentence.lines.append(line)
        if len(sentence.lines) > MAX_SENTENCE_LINES:
            raise InputError.at(path, f"a sentence has over {MAX_SENTENCE_LINES:,} lines", number)
        if not first:
            yield sentence
            sentence = Sentence([], {})
    if sentence.lines:
        yield sentence
