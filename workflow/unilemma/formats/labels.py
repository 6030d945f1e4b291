"""Labelled words as users give them: CoNLL-U, or a sheet of form, lemma, left and right."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from unilemma.core.errors import InputError
from unilemma.core.example import MAX_WORD_LENGTH, Example
from unilemma.core.files import StrPath, read_lines
from unilemma.formats.conllu import looks_like_conllu
from unilemma.formats.sheets import is_workbook, read_sheet
from unilemma.formats.treebanks import treebank_words
from unilemma.text.spelling import Spelling

COLUMNS = "form", "lemma", "left", "right"
_MAX_LEADING_COMMENTS = 1000


def sniff_conllu(path: StrPath, encoding: str) -> tuple[bool, Iterator[str]]:
    """Whether the file is CoNLL-U, and all of its lines. It is opened once, as it may be a pipe."""
    lines, head = read_lines(path, encoding), []
    for line in itertools.islice(lines, _MAX_LEADING_COMMENTS):
        head.append(line)
        if line.lstrip("\ufeff").strip()[:1] not in ("", "#"):
            break
    named = ".conllu" in Path(path).suffixes
    return named or looks_like_conllu(head), itertools.chain(head, lines)


@dataclass
class Labelled:
    """Words in their own case. A sheet's contexts wait to be tokenized, which the forms inform."""

    entries: list[Example | list[str]] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)

    def forms(self) -> set[str]:
        return {entry.form if isinstance(entry, Example) else entry[0] for entry in self.entries}

    def examples(self, tokenize: Callable[[str], Sequence[str]]) -> list[Example]:
        return [
            e if isinstance(e, Example) else Example.of(e[0], e[1], tokenize(e[2]), tokenize(e[3]))
            for e in self.entries
        ]


def read_labelled(paths: Iterable[StrPath], spelling: Spelling, encoding: str) -> Labelled:
    labelled = Labelled()
    for path in paths:
        before = len(labelled.entries)
        for entry in _entries(path, spelling, encoding):
            form, lemma = (entry.form, entry.lemma) if isinstance(entry, Example) else entry[:2]
            if not form or not lemma or (lemma == "_" and form != "_"):
                labelled.skipped["without a lemma" if form else "without a form"] += 1
            elif max(len(form), len(lemma)) > MAX_WORD_LENGTH:
                labelled.skipped["overlong"] += 1
            else:
                labelled.entries.append(entry)
        if len(labelled.entries) == before:
            raise InputError.at(
                path, "no word has a lemma; expected CoNLL-U, or columns of form and lemma"
            )
    return labelled


def _entries(path: StrPath, spelling: Spelling, encoding: str) -> Iterator[Example | list[str]]:
    is_conllu, lines = (False, None) if is_workbook(path) else sniff_conllu(path, encoding)
    if is_conllu and lines:
        return treebank_words(lines, path, spelling.clean)
    rows = read_sheet(path, COLUMNS, encoding, lines)
    return ([spelling.clean(cell).strip() for cell in row.cells] for row in rows)


def folded(examples: Iterable[Example], spelling: Spelling) -> list[Example]:
    result = []
    for sentence, group in itertools.groupby(examples, key=lambda example: example.sentence):
        lower = tuple(map(spelling.fold, sentence))
        result += [Example(lower, e.position, spelling.fold(e.lemma), e.tags) for e in group]
    return result


def read_overrides(path: StrPath, spelling: Spelling, encoding: str = "utf-8") -> dict[str, str]:
    overrides: dict[str, str] = {}
    for line, cells in read_sheet(path, COLUMNS[:2], encoding):
        form, lemma = (spelling.clean(cell).strip() for cell in cells)
        if not form or not lemma:
            raise InputError.at(path, "an override needs a form and a lemma", line)
        if overrides.setdefault(form, lemma) != lemma:
            raise InputError.at(path, f"{form!r} already has the lemma {overrides[form]!r}", line)
    return overrides
