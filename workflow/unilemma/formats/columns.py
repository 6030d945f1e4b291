"""The one place that decides what a sheet's columns are: by its header, or else by its rows."""

import logging
import os
import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from unilemma.core.errors import InputError
from unilemma.core.files import StrPath

log = logging.getLogger(__name__)
Cells = Sequence[str]
HEAD_ROWS = 50  # where a header is looked for
SAMPLE_ROWS = 10_000  # enough for lemmas to repeat, even in a large table that is shuffled
_COMPARED_ROWS = 200
_ENOUGH_TO_JUDGE = 20
# Unrelated words are alike by chance in under a tenth of the rows. Treebanks have over a half.
_RELATED = 0.15
_DIVIDED = 0.05  # a text has forms with such signs too, but far fewer than this
_SEAM = re.compile(r"\w[+#]\w")  # not `-` or `=`, with which linguists divide forms
_WORDS = "form", "lemma"
# Where a header has several names for one column, the earliest here is taken.
_HEADINGS = {
    "form": "form, forms, wordform, word form, inflected form, inflected, surface form, surface, "
    "word, words, token, tokens, forma, forme, wortform, форма, словоформа",
    "lemma": "lemma, lemmas, lemmata, lexeme, headword, citation form, dictionary form, "
    "base form, lema, lemme, grundform, лемма, лема",
    "left": "left, left context",
    "right": "right, right context",
    "tags": "tags, tag, upos, pos, part of speech, msd, xpos",
    "features": "feats, features",
    "other": "id, n, no, nr, number, index, count, freq, frequency, gloss, meaning, definition, "
    "translation, english, note, notes, comment, comments, source, sentence, context, example, "
    "class, gender, confidence, alternatives, predicted, parameter id",
}
_NAMES = {
    name: (role, rank)
    for role, names in _HEADINGS.items()
    for rank, name in enumerate(names.split(", "))
}
_LEMMA_NAMES = frozenset(
    spell(name)
    for name, (role, _) in _NAMES.items()
    for spell in (str.lower, str.upper, str.title, str.capitalize)
    if role == "lemma"
)
# A part of speech of UD, UniMorph or the Penn Treebank, then any features.
_TAG = re.compile(
    r"(?i:adj|adp|adv|aux|cconj|conj|det|intj|noun|num|part|pron|propn|punct|sconj|sym|verb|prep"
    r"|adjective|adverb|[nvx]|nnp?s?|vb[dgnpz]?|jj[rs]?|rb|dt|prp)([;|.:+]\S+)?"
    r"|[A-Z][A-Z0-9.]*(;[\w.+/{}]+)+|(\w+=\w+\|?)+"
)
_IDENTIFIER = re.compile(r"\d+|[\w.:-]*[^\W\d_]?\d|[0-9a-f-]{32,36}")


class Layout(NamedTuple):
    places: dict[str, int]  # by role
    paradigm: dict[int, str]  # instead of one column of forms: several, with their tags
    header: Cells = ()


class Sheet(NamedTuple):
    """What a kind of sheet holds."""

    order: tuple[str, ...]  # its columns, where nothing names them
    regular: bool = True  # its forms are mostly like their lemmas; corrections need not be
    repeats_to_judge: int = 2  # lemmas that repeat, before columns are taken to be swapped

    @property
    def advice(self) -> str:
        return f"name the columns in a first row, such as: {', '.join(self.order[:2])}"


def role_of(cell: str) -> str | None:
    return _NAMES.get(_name(cell), (None,))[0]


def names_both(cells: Cells) -> bool:
    """Whether the row is a header beyond doubt."""
    return set(_WORDS) <= set(map(role_of, cells))


def heads_again(cells: Cells) -> bool:
    """As `names_both`, but quick enough to ask of millions of rows."""
    return not _LEMMA_NAMES.isdisjoint(cells) and names_both(cells)


def names_one(cells: Cells) -> bool:
    """`lemma, surface` is a header, but `forms, form` and `formed, form` are English words."""
    filled = [cell.lower() for cell in cells if cell]
    is_pair = len(filled) > 1 and len(os.path.commonprefix(filled[:2])) >= 4
    return not is_pair and any(role_of(cell) in _WORDS for cell in filled)


def find_layout(rows: Sequence[Cells], sheet: Sheet, path: StrPath) -> tuple[Layout, int]:
    """The layout of a sheet that opens with these rows, and how many rows precede its data."""
    is_list = len(sheet.order) == 1
    titles = 0 if is_list else next((i for i, r in enumerate(rows) if sum(map(bool, r)) > 1), 0)
    pairs = 0
    for index, row in enumerate(rows[titles : titles + HEAD_ROWS]):
        if 2 * pairs <= index and (names_both(row) or (not pairs and names_one(row))):
            start = titles + index + 1
            return by_header(row, rows[start:], sheet, path), start
        if is_list and index:  # further down, "word" is a word
            break
        filled = [cell for cell in row if cell]
        pairs += len(filled) > 1 and _alike(filled[0], filled[1])
    return _by_rows(rows[titles:], sheet, path), titles


def by_header(header: Cells, rows: Sequence[Cells], sheet: Sheet, path: StrPath) -> Layout:
    sample = _spread(rows)
    if sample and all(len(row) == len(header) + 1 for row in sample):
        header = _with_row_names(header, sample, path)
    places: dict[str, int] = {}
    known = sorted((_NAMES[_name(cell)], i) for i, cell in enumerate(header) if role_of(cell))
    for (role, _), place in known:
        first = places.setdefault(role, place)
        if role in _WORDS and first != place and _name(header[first]) == _name(header[place]):
            raise InputError.at(path, f"two columns are named {header[place]!r}; rename one")
    if len(sheet.order) == 1:
        return Layout({sheet.order[0]: places.get("lemma", places.get("form", 0))}, {}, header)
    missing = next((role for role in _WORDS if role not in places), None)
    if missing is None:
        kinds = {_kind(sample, places[role], len(_WORDS)) for role in _WORDS}
        if (
            sheet.regular
            and len(kinds) > 1
            and not _likeness(sample, places["form"], places["lemma"])
        ):
            cause = f"{min(kinds)} stand where words should; check that the header fits the rows"
            raise InputError.at(path, cause)
        return Layout(places, {}, header)
    named = places["form" if missing == "lemma" else "lemma"]
    unknown = [i for i, cell in enumerate(header) if cell and not role_of(cell)]
    related = [i for i in unknown if not sheet.regular or _may_be_related(sample, named, i)]
    if len(related) == 1 and (missing == "form" or len(unknown) == 1):
        return Layout({**places, missing: related[0]}, {}, header)
    if missing == "form" and related and sheet.regular:
        if ignored := [header[i] for i in unknown if i not in related]:
            log.info("%s: left out the columns %s, which hold no forms.", path, ", ".join(ignored))
        return Layout(places, {i: header[i] for i in related}, header)
    names = ", ".join(filter(None, header))
    raise InputError.at(path, f"no column of {missing}s among {names}; head one with {missing!r}")


def _with_row_names(header: Cells, sample: Sequence[Cells], path: StrPath) -> Cells:
    """R heads no column for its row names, so each row has one more cell, in front."""
    a, b, *_ = [i for i, cell in enumerate(header) if role_of(cell) in _WORDS] * 2
    fits_shifted = a != b and _likeness(sample, a + 1, b + 1) > 0.5
    if all(_IDENTIFIER.fullmatch(row[0]) for row in sample) and _likeness(sample, 0, 1) < 0.5:
        if fits_shifted or a == 0:
            return ["", *header]
    elif fits_shifted:
        raise InputError.at(path, "each row has one cell more than the header; name every column")
    return header


def _by_rows(rows: Sequence[Cells], sheet: Sheet, path: StrPath) -> Layout:
    sample = _spread(rows)
    filled = sorted({i for row in rows for i, cell in enumerate(row) if cell})[:HEAD_ROWS]
    kinds = {i: _kind(sample, i, len(filled)) for i in filled}
    plain = [i for i in filled if kinds[i] == "words"]
    # `nouns, noun` and `ma3, ma1` are words, whatever else they look like.
    words = [
        i for i in filled if i in plain or any(_likeness(sample, i, j) > 0.5 for j in plain[:2])
    ]
    if not plain:
        words = filled
    if len(sheet.order) == 1 or len(filled) < 2:
        return Layout(dict(zip(sheet.order, words)), {})
    if len(words) < 2:
        other = next(kinds[i] for i in filled if i not in words)
        raise InputError.at(path, f"{other} stand where words should; {sheet.advice}")
    first, second, *others = words
    places = dict(zip(sheet.order, (first, second)))
    if tags := [i for i in filled if i not in words and kinds[i] == "tags"]:
        places |= zip(("tags", "features"), tags)
    if sheet.regular:
        _check_pairs(rows, sample, places, others, sheet, path)
    if sheet.order[0] == "lemma" and others and _likeness(sample, first, others[0]) > 0.5:
        forms = [i for i in words[1:] if _may_be_related(sample, first, i)]
        return Layout({"lemma": first}, dict.fromkeys(forms, ""))
    # An empty column of left contexts still takes its place.
    for place, role in enumerate(sheet.order[2:], second + 1):
        if sheet.regular and place in others:
            places.setdefault(role, place)
    return Layout(places, {})


def _kind(sample: Sequence[Cells], column: int, columns: int) -> str:
    cells = [row[column] for row in sample if column < len(row) and row[column]]
    if columns == 2 and len(cells) < 3:  # too little to overrule the order
        return "words"
    if _share(map(_TAG.fullmatch, cells)) >= 0.7:
        return "tags"
    return "numbers" if _share(map(_IDENTIFIER.fullmatch, cells)) >= 0.9 else "words"


def _check_pairs(
    rows: Sequence[Cells],
    sample: Sequence[Cells],
    places: dict[str, int],
    others: Sequence[int],
    sheet: Sheet,
    path: StrPath,
) -> None:
    form, lemma = places["form"], places["lemma"]
    first, second = sorted((form, lemma))
    likeness = _likeness(sample, first, second)
    better = len(sample) > 1 and any(
        _likeness(sample, first, i) > likeness + 0.6 for i in others[:3]
    )
    if better or (len(_pairs(sample, form, lemma)) >= _ENOUGH_TO_JUDGE and likeness < _RELATED):
        cause = f"columns {first + 1} and {second + 1} do not look like words and their lemmas"
        raise InputError.at(path, f"{cause}; {sheet.advice}")
    # A lemma has many forms, and a form seldom has many lemmas.
    pairs = {(a.lower(), b.lower()) for a, b in _pairs(rows, form, lemma)}
    advice = f"put the {sheet.order[0]} first, or {sheet.advice}"
    forms, lemmas = (len({pair[side] for pair in pairs}) for side in (0, 1))
    if len(pairs) - forms >= max(
        sheet.repeats_to_judge, 2 * (len(pairs) - lemmas), len(pairs) / 100
    ):
        cause = f"{lemmas:,} lemmas for {forms:,} forms suggests swapped columns"
        raise InputError.at(path, f"{cause}; {advice}")
    # Lemmas may be divided into their parts. Forms are as the text has them.
    divided = [sum(map(bool, map(_SEAM.search, side))) for side in zip(*pairs)]
    if (
        divided
        and divided[0] >= max(sheet.repeats_to_judge, _DIVIDED * len(pairs))
        and not divided[1]
    ):
        cause = "forms divided by signs, beside whole lemmas, suggest swapped columns"
        raise InputError.at(path, f"{cause}; {advice}")


def _may_be_related(sample: Sequence[Cells], named: int, column: int) -> bool:
    cells = [cell for _, cell in _pairs(sample, named, column)]
    if _likeness(sample, named, column) >= _RELATED:
        return True
    # A few forms may all be irregular.
    is_other = any(_share(map(kind.fullmatch, cells)) > 0.5 for kind in (_TAG, _IDENTIFIER))
    return len(cells) < 5 and not is_other


def _name(cell: str) -> str:
    return " ".join(re.sub(r"\(.{0,40}\)|[_.#*:-]", " ", cell[:80].lower()).split())


def _spread(rows: Sequence[Cells]) -> Sequence[Cells]:
    return rows[:: max(1, len(rows) // _COMPARED_ROWS)]


def _pairs(rows: Sequence[Cells], a: int, b: int) -> list[tuple[str, str]]:
    return [(row[a], row[b]) for row in rows if max(a, b) < len(row) and row[a] and row[b]]


def _likeness(rows: Sequence[Cells], a: int, b: int) -> float:
    return _share(_alike(*pair) for pair in _pairs(rows, a, b))


def _alike(a: str, b: str) -> bool:
    """By the letters below syllables, and without accents or vowel points."""
    a, b = (
        "".join(
            c for c in unicodedata.normalize("NFD", w[:40].lower()) if not unicodedata.combining(c)
        )
        for w in (a, b)
    )
    return SequenceMatcher(None, a, b).ratio() >= 0.5


def _share(tests: Iterable[object]) -> float:
    results = list(map(bool, tests))
    return sum(results) / len(results) if results else 0
