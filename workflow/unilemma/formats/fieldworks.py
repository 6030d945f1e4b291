"""What FieldWorks (FLEx) exports: interlinear texts, and the lexicon in LIFT."""

import copy
import unicodedata
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from unilemma.formats import conllu
from unilemma.formats.inputs import Input
from unilemma.formats.markup import elements, text_of, writing_system
from unilemma.text.tokens import Token, spaced_as

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_MORPH_MARKS = "-=*~"  # FLEx writes these around affixes, clitics and bound stems
_OPENING = {"Ps", "Pi"}


class Lexicon(NamedTuple):
    headwords: list[str]
    variants: list[tuple[str, str]]  # headword, other form


def interlinear_as_conllu(file: Input) -> Iterator[str]:
    """A sentence for each phrase. A word that was not analysed has no lemma."""
    phrases = list(map(copy.deepcopy, elements(file, "phrase")))
    items = (item for phrase in phrases for item in phrase.iterfind("words/word/item[@type='txt']"))
    lang = writing_system(file, {item.get("lang", "") for item in items if text_of(item)})
    for number, phrase in enumerate(phrases, 1):
        words = [row for word in phrase.iterfind("words/word") for row in _words(word, lang)]
        if words:
            forms, lemmas, tags = zip(*words)
            tokens = _spaced(forms)
            if text := _item(phrase, "txt", lang):
                tokens = spaced_as(text, tokens)
            yield f"# sent_id = {number}\n{conllu.format_sentence(tokens, lemmas, tags)}"


def _item(parent: "Element", kind: str, lang: str) -> str:
    items = (item for item in parent.iterfind("item") if item.get("type") == kind)
    return next((text_of(item) for item in items if lang in ("", item.get("lang"))), "")


def _words(word: "Element", lang: str) -> list[tuple[str, str, str]]:
    """Form, lemma and part of speech. A run of punctuation is parted into its marks."""
    if form := _item(word, "txt", lang):
        return [(form, _lemma(word, lang), _item(word, "pos", "").replace(" ", "_"))]
    marks = []
    for run in _item(word, "punct", "").split():  # numbers and foreign words are "punct" too
        marks += [run] if len(set(run)) == 1 or any(map(str.isalnum, run)) else list(run)
    return [(mark, "" if any(map(str.isalnum, mark)) else mark, "") for mark in marks]


def _lemma(word: "Element", lang: str) -> str:
    """The citation form of the stem or root. A compound has none that the analysis shows."""
    morphs = [
        (morph.get("type"), _item(morph, "cf", lang)) for morph in word.iterfind("morphemes/morph")
    ]
    stems = [form for kind, form in morphs if _is_stem(kind, form)]
    if not stems and len(morphs) == 1:  # a clitic that is written apart
        stems = [morphs[0][1]]
    return stems[0].strip(_MORPH_MARKS) if len(stems) == 1 else ""


def _is_stem(kind: str | None, form: str) -> bool:
    if kind:
        return "fix" not in kind and kind not in ("enclitic", "proclitic")
    return form == form.strip("-=")


def _spaced(forms: tuple[str, ...]) -> list[Token]:
    """FLEx keeps no spacing, so punctuation is set as is usual."""
    spaces = [True] * len(forms)
    quoted = False
    for index, form in enumerate(forms):
        category = unicodedata.category(form[0])
        if category[0] != "P" or category == "Pd" or any(map(str.isalnum, form)):
            continue
        quoted ^= form == '"'
        if category in _OPENING or form in "¿¡" or (form == '"' and quoted):
            spaces[index] = index + 1 == len(forms)
        elif index:
            spaces[index - 1] = False
    return [Token(form, (form,), space) for form, space in zip(forms, spaces)]


def read_lift(file: Input) -> Lexicon:
    """Affixes are left out. An entry that is a variant of another gives that one a form."""
    entries = [copy.deepcopy(e) for e in elements(file, "entry") if not e.get("dateDeleted")]
    units = (form for entry in entries for form in entry.iterfind("lexical-unit/form"))
    lang = writing_system(file, {form.get("lang", "") for form in units if text_of(form)})
    forms = {entry: found for entry in entries if (found := _entry_forms(entry, lang))}
    by_reference = {entry.get(key): forms[entry][0] for entry in forms for key in ("id", "guid")}
    for entry, (headword, *_) in forms.items():
        by_reference |= {sense.get("id"): headword for sense in entry.iterfind("sense")}
    by_reference.pop(None, None)
    lexicon = Lexicon([], [])
    for entry, (headword, *others) in forms.items():
        references = entry.xpath("relation[trait/@name='variant-type']/@ref")
        if mains := [by_reference[ref] for ref in references if ref in by_reference]:
            lexicon.variants.extend((main, form) for main in mains for form in (headword, *others))
        else:
            lexicon.headwords.append(headword)
            lexicon.variants.extend((headword, form) for form in others)
    return lexicon


def _entry_forms(entry: "Element", lang: str) -> list[str]:
    """The headword first: the citation form, or else the lexeme form."""
    if any("fix" in kind for kind in entry.xpath("trait[@name='morph-type']/@value")):
        return []
    written = (
        text_of(form.find("text"))
        for place in ("citation", "lexical-unit", "variant")
        for form in entry.iterfind(f"{place}/form")
        if form.get("lang", "") == lang
    )
    return list(dict.fromkeys(filter(None, (form.strip(_MORPH_MARKS) for form in written))))
