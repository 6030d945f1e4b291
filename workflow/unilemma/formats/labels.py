"""Labelled words as users give them: CoNLL-U, FLEx, or a sheet of form, lemma and context."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from unilemma.core.errors import InputError
from unilemma.core.example import MAX_WORD_LENGTH, Example
from unilemma.formats import conllu
from unilemma.formats.columns import Sheet
from unilemma.formats.inputs import Format, Readable, Role, name_of, open_input
from unilemma.formats.sheets import read_sheet, sheet_rows
from unilemma.formats.treebanks import examples_of, sentences_of
from unilemma.text.spelling import Spelling
from unilemma.text.tokens import Token

COLUMNS = "form", "lemma", "left", "right"
Overrides = dict[str | tuple[str, str], str]  # by form, or by form and tag


class Label(NamedTuple):
    """A sheet's row. Its context waits to be tokenized, which the forms inform."""

    form: str
    lemma: str
    left: str = ""
    right: str = ""
    tags: str = ""


LabelSource = Readable | list[Label | conllu.Sentence]  # a file, or what it would hold


@dataclass
class Labelled:
    """Words in their own case."""

    entries: list[Example | Label] = field(default_factory=list)
    sentences: list[tuple[str, ...]] = field(default_factory=list)  # with or without lemmas
    annotated: list[conllu.Sentence] = field(default_factory=list)  # the same, as they came
    written_lemmas: list[str] = field(default_factory=list)  # each entry's, before normalising
    cleared: set[str] = field(default_factory=set)  # forms of a sheet's rows without a lemma
    skipped: Counter[str] = field(default_factory=Counter)

    def pairs(self) -> list[tuple[str, str]]:
        return list(dict.fromkeys((entry.form, entry.lemma) for entry in self.entries))

    def tokens(self) -> list[list[Token]]:
        return [sentence.tokens() for sentence in self.annotated]

    def examples(self, tokenize: Callable[[str], Sequence[str]]) -> list[Example]:
        return [
            Example.of(e.form, e.lemma, tokenize(e.left), tokenize(e.right))._replace(tags=e.tags)
            if isinstance(e, Label)
            else e
            for e in self.entries
        ]

    def add_label(self, label: Label, spelling: Spelling) -> None:
        form, lemma = spelling.clean(label.form).strip(), spelling.clean(label.lemma).strip()
        if lemma == "_" and form != "_":
            lemma = ""
        if form and not lemma:
            self.cleared.add(form)
        self._add(Label(form, lemma, label.left, label.right, _as_tags(label.tags)), label.lemma)

    def add_sentence(self, sentence: conllu.Sentence, spelling: Spelling, typos: bool) -> None:
        words = list(examples_of(sentence, spelling.clean))
        self.sentences.append(words[0].sentence)
        self.annotated.append(sentence)
        for word, row, following in itertools.zip_longest(
            words, sentence.words, sentence.words[1:]
        ):
            if not typos and _is_mistyped(row, following):
                self.skipped["mistyped"] += 1
            else:
                self._add(word, row[conllu.LEMMA])

    def _add(self, entry: Example | Label, written_lemma: str) -> None:
        if not entry.form or not entry.lemma:
            self.skipped["without a lemma" if entry.form else "without a form"] += 1
        elif max(len(entry.form), len(entry.lemma)) > MAX_WORD_LENGTH:
            self.skipped["overlong"] += 1
        else:
            self.entries.append(entry)
            self.written_lemmas.append(written_lemma)


def read_labelled(
    sources: Iterable[LabelSource], spelling: Spelling, encoding: str, typos: bool = False
) -> Labelled:
    """Typos are scored, but not learned from. Sentences without lemmas may stand beside labels."""
    labelled, sources = Labelled(), list(sources)
    advice = "expected CoNLL-U, or columns of form and lemma parted by tabs, commas or semicolons"
    for source in sources:
        before = len(labelled.entries) + len(labelled.sentences)
        for item in source if isinstance(source, list) else _items(source, encoding):
            if isinstance(item, Label):
                labelled.add_label(item, spelling)
            else:
                labelled.add_sentence(item, spelling, typos)
        if len(labelled.entries) + len(labelled.sentences) == before:
            raise InputError.at(name_of(source), f"no word has a lemma; {advice}")
    if sources and not labelled.entries:
        raise InputError.at(name_of(*sources), "no word has a lemma")
    return labelled


def _items(source: Readable, encoding: str) -> Iterable[Label | conllu.Sentence]:
    with open_input(source, Role.LABELS, encoding) as file:
        if file.format in (Format.CONLLU, Format.FLEX):
            yield from sentences_of(file)
        else:
            yield from (Label(*r.cells) for r in sheet_rows(file, Sheet(COLUMNS), Label._fields))


def _is_mistyped(row: list[str], following: list[str] | None) -> bool:
    """UD gives a typo the lemma of the word meant, and a split word's to its first piece."""
    return (
        row[conllu.DEPREL] == "goeswith"
        or "Typo=Yes" in row[conllu.FEATS]
        or (following is not None and following[conllu.DEPREL] == "goeswith")
    )


def _as_tags(cell: str) -> str:
    """UniMorph parts its tags with semicolons."""
    return "" if cell == "_" else cell.replace(";", "|")


def folded(examples: Iterable[Example], spelling: Spelling) -> list[Example]:
    result = []
    for sentence, group in itertools.groupby(examples, key=lambda example: example.sentence):
        lower = tuple(map(spelling.fold, sentence))
        result += [Example(lower, e.position, spelling.fold(e.lemma), e.tags) for e in group]
    return result


def read_overrides(path: Readable, spelling: Spelling, encoding: str = "utf-8") -> Overrides:
    overrides: Overrides = {}
    for line, cells in read_sheet(path, ("form", "lemma", "tags"), encoding):
        form, lemma, tag = (spelling.clean(cell).strip() for cell in cells)
        if not form or not lemma:
            raise InputError.at(name_of(path), "an override needs a form and a lemma", line)
        key = (form, _as_tags(tag)) if _as_tags(tag) else form
        if overrides.setdefault(key, lemma) != lemma:
            cause = f"{form!r} already has the lemma {overrides[key]!r}"
            raise InputError.at(name_of(path), cause, line)
    return overrides
