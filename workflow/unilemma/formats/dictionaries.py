"""Headwords, from a list or sheet, a Hunspell .dic or LIFT."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from unilemma.core.errors import InputError
from unilemma.core.example import MAX_WORD_LENGTH
from unilemma.formats.columns import Sheet
from unilemma.formats.inputs import Format, Input, Readable, Role, name_of, open_input
from unilemma.formats.sheets import sheet_rows
from unilemma.formats.tables import VariantRows
from unilemma.text.spelling import Spelling

_SHEET = Sheet(("lemma",))
# Flags follow an unescaped slash. Other fields follow a tab, or look like " po:noun".
_HUNSPELL_WORD = re.compile(r"(?:\\/|(?! \w\w:)[^/\t\r\n])*")
_COUNT = re.compile(r"^\d+ | \d+$")  # of a frequency list


@dataclass
class Dictionary:
    headwords: list[str] = field(default_factory=list)  # in their own case, each once
    variants: VariantRows = field(default_factory=VariantRows)


def read_dictionary(files: Iterable[Readable], spelling: Spelling, encoding: str) -> Dictionary:
    headwords: dict[str, None] = {}
    variants = VariantRows()
    for source in files:
        with open_input(source, Role.DICTIONARY, encoding) as file:
            entries = (spelling.clean(entry).strip() for entry in _entries(file, variants))
            words = [e for e in entries if len(e) <= MAX_WORD_LENGTH and _is_word(e)]
        if not words:
            raise InputError.at(name_of(source), "it has no headwords; expected one word a line")
        headwords |= dict.fromkeys(words)
    return Dictionary(list(headwords), variants)


def _entries(file: Input, variants: VariantRows) -> Iterator[str]:
    if file.format is Format.LIFT:
        from unilemma.formats.fieldworks import read_lift

        lexicon = read_lift(file)
        variants += [(lemma, form, "") for lemma, form in lexicon.variants]
        yield from lexicon.headwords
    elif file.format is Format.HUNSPELL:
        for line in file.lines():
            if line[0] != "#" and (match := _HUNSPELL_WORD.match(line)):
                yield match[0].replace("\\/", "/")
    else:
        for _, (entry,) in sheet_rows(file, _SHEET, _SHEET.order):
            yield _COUNT.sub("", entry) if " " in entry else entry


def _is_word(entry: str) -> bool:
    """Not a phrase, a number or an affix."""
    if entry.isalpha():
        return True
    return " " not in entry and entry == entry.strip("-") and any(map(str.isalpha, entry))
