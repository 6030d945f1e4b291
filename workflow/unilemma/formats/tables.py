"""Inflection tables in UniMorph's layout: lemma, form, tags."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from unilemma.core.errors import InputError
from unilemma.core.example import MAX_WORD_LENGTH
from unilemma.formats.columns import Sheet
from unilemma.formats.inputs import Format, Readable, Role, name_of, open_input
from unilemma.formats.sheets import sheet_rows
from unilemma.text.spelling import Spelling

_LETTER = re.compile(r"[^\W\d_]")
_SCRAPING_REMAINS = re.compile(r"[?*(){}\[\]|<>,;]|^-|-$")
_TAGS = re.compile(r"[A-Z][A-Z0-9.]*(;[\w.+/{}]+)+")
# A small table may well have a few forms of several lemmas.
_SHEET = Sheet(("lemma", "form", "tags"), repeats_to_judge=4)
TableSource = Readable | list[tuple[str, str, str]]  # a file, or its rows


class VariantRows(list[tuple[str, str, str]]):
    """Rows that a dictionary gives beside its headwords. It is no fault if none is usable."""


@dataclass
class Tables:
    lemmas: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by form
    rows: int = 0
    skipped: Counter[str] = field(default_factory=Counter)  # by reason
    written: dict[str, str] = field(default_factory=dict)  # lemmas that only occur with capitals

    def unambiguous(self) -> dict[str, str]:
        return {form: lemmas[0] for form, lemmas in self.lemmas.items() if len(lemmas) == 1}


def read_tables(
    sources: Iterable[TableSource], spelling: Spelling, encoding: str = "utf-8"
) -> Tables:
    tables = Tables()
    alone: dict[str, tuple[str]] = {}  # a paradigm's forms share one tuple
    for written, form, _ in table_rows(sources, spelling, encoding, tables.skipped):
        lemma = spelling.fold(written)
        if lemma == written:
            tables.written.pop(lemma, None)
        elif lemma not in alone:
            tables.written[lemma] = written
        single = alone.setdefault(lemma, (lemma,))
        known = tables.lemmas.setdefault(form, single)
        if lemma not in known:
            tables.lemmas[form] = tuple(sorted(known + single))
        tables.rows += 1
    return tables


def table_rows(
    sources: Iterable[TableSource], spelling: Spelling, encoding: str, skipped: Counter[str]
) -> Iterator[tuple[str, str, str]]:
    """Each usable row's lemma, in its own case, normalised form, and tags."""
    for source in sources:
        rows = tag_like = 0
        for lemma, form, tags in _cells(source, encoding):
            lemma, form = sys.intern(spelling.clean(lemma).strip()), spelling.clean(form).strip()
            if not (lemma.isalpha() and form.isalpha()):
                tag_like += bool(_TAGS.fullmatch(form) or _TAGS.fullmatch(lemma))
                if reason := _fault(lemma) or _fault(form):
                    skipped[reason] += 1
                    continue
            if len(lemma) > MAX_WORD_LENGTH or len(form) > MAX_WORD_LENGTH:
                skipped["overlong"] += 1
                continue
            rows += 1
            yield lemma, spelling.fold(form), tags
        layout = "the columns must be lemma, form, tags, or be named in a header"
        if tag_like > rows:
            raise InputError.at(name_of(source), f"tags stand where words should; {layout}")
        if not rows and not isinstance(source, VariantRows):
            cause = f"no row has a lemma and a one-word form; {layout}"
            raise InputError.at(name_of(source), cause)


def _cells(source: TableSource, encoding: str) -> Iterator[Sequence[str]]:
    if isinstance(source, list):
        yield from source
        return
    with open_input(source, Role.TABLES, encoding) as file:
        if file.format is Format.LIFT:
            from unilemma.formats.fieldworks import read_lift

            yield from ((lemma, form, "") for lemma, form in read_lift(file).variants)
        else:
            yield from (row.cells for row in sheet_rows(file, _SHEET, _SHEET.order))


def _fault(word: str) -> str | None:
    if len(word) > MAX_WORD_LENGTH:
        return "overlong"
    if word.isalpha():
        return None
    if not word:
        return "incomplete"
    if " " in word:
        return "multi-word"
    return "junk" if not _LETTER.search(word) or _SCRAPING_REMAINS.search(word) else None
