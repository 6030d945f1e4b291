"""Inflection tables in UniMorph's layout: lemma, form, tags."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from unilemma.core.errors import InputError
from unilemma.core.example import MAX_WORD_LENGTH
from unilemma.core.files import StrPath
from unilemma.formats.sheets import read_sheet
from unilemma.text.spelling import Spelling

_LETTER = re.compile(r"[^\W\d_]")
_SCRAPING_REMAINS = re.compile(r"[?*(){}\[\]|<>,;]|^-|-$")
_TAGS = re.compile(r"[A-Z][A-Z0-9.]*(;[\w.+/{}]+)+")
_ENOUGH_TO_JUDGE = 20


@dataclass
class Tables:
    lemmas: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by form
    rows: int = 0
    skipped: Counter[str] = field(default_factory=Counter)  # by reason
    written: dict[str, str] = field(default_factory=dict)  # lemmas that only occur with capitals

    def unambiguous(self) -> dict[str, str]:
        return {form: lemmas[0] for form, lemmas in self.lemmas.items() if len(lemmas) == 1}


def read_tables(paths: Iterable[StrPath], spelling: Spelling, encoding: str = "utf-8") -> Tables:
    tables = Tables()
    alone: dict[str, tuple[str]] = {}  # a paradigm's forms share one tuple
    for written, form, _ in table_rows(paths, spelling, encoding, tables.skipped):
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
    paths: Iterable[StrPath], spelling: Spelling, encoding: str, skipped: Counter[str]
) -> Iterator[tuple[str, str, str]]:
    """Each usable row's lemma, in its own case, normalised form, and tags."""
    for path in paths:
        rows = tag_like = 0
        lemmas: set[str] = set()
        forms: set[str] = set()
        for _, (lemma, form, tags) in read_sheet(path, ("lemma", "form", "tags"), encoding):
            lemma, form = sys.intern(spelling.clean(lemma).strip()), spelling.clean(form).strip()
            if not (lemma.isalpha() and form.isalpha()):
                tag_like += bool(_TAGS.fullmatch(form) or _TAGS.fullmatch(lemma))
            if reason := _fault(lemma) or _fault(form):
                skipped[reason] += 1
                continue
            rows += 1
            # A lemma has many forms, so counting both shows which column is which.
            if len(forms) < 100_000 and len(lemmas) < 100_000:
                lemmas.add(lemma)
                forms.add(form)
            yield lemma, spelling.fold(form), tags
        layout = "the columns must be lemma, form, tags, or be named in a header"
        if tag_like > rows:
            raise InputError.at(path, f"tags stand where words should; {layout}")
        if not rows:
            raise InputError.at(path, f"no row has a lemma and a one-word form; {layout}")
        if len(lemmas) >= max(_ENOUGH_TO_JUDGE, 1.5 * len(forms)):
            cause = f"{len(lemmas):,} lemmas for {len(forms):,} forms suggests swapped columns"
            raise InputError.at(path, f"{cause}; {layout}")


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
