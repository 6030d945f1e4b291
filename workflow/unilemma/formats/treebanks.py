"""Annotated sentences, from CoNLL-U or FLEx, and their words as examples."""

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from unilemma.core.errors import InputError
from unilemma.core.example import Example
from unilemma.core.files import StrPath
from unilemma.core.reading import Lines
from unilemma.core.source import Source
from unilemma.formats import conllu
from unilemma.formats.inputs import Format, Input, Role, open_input

if TYPE_CHECKING:
    from unilemma.formats.conllu_block import Block


def passages_of(file: Input) -> Iterator[conllu.Passage]:
    """As CoNLL-U, and only the range of sentences that the file's name asks for."""
    if file.format is Format.FLEX:
        from unilemma.formats.fieldworks import interlinear_as_conllu

        found = conllu.passages([Lines("".join(interlinear_as_conllu(file)), 1)], file.path)
    else:
        found = conllu.passages(file.blocks(), file.path)
    wanted = Source.parse(file.path).sentences
    return _within(found, wanted, file.path) if wanted else found


def sentences_of(file: Input) -> Iterator[conllu.Sentence]:
    return (sentence for p in passages_of(file) for sentence in _parsed(p).sentences())


def read_treebank(path: StrPath, encoding: str = "utf-8") -> Iterator[conllu.Sentence]:
    with open_input(path, Role.TREEBANK, encoding) as file:
        yield from sentences_of(file)


def examples_of(sentence: conllu.Sentence, spell: Callable[[str], str]) -> Iterator[Example]:
    """Every word. One that was not annotated has an empty lemma."""
    forms = tuple(spell(row[conllu.FORM]).strip() or row[conllu.FORM] for row in sentence.words)
    for position, row in enumerate(sentence.words):
        lemma = spell(row[conllu.LEMMA]).strip()
        if lemma == "_" and forms[position] != "_":
            lemma = ""
        yield Example(forms, position, lemma, conllu.tag_of(row[conllu.UPOS], row[conllu.FEATS]))


def read_targets(
    paths: Iterable[StrPath],
    spell: Callable[[str], str],
    skip_hyphens: bool,
    encoding: str = "utf-8",
) -> Iterator[Example]:
    """The words to train or score on. The others remain as context."""
    for path in paths:
        found = False
        for sentence in read_treebank(path, encoding):
            for word in examples_of(sentence, spell):
                if word.lemma and not (skip_hyphens and "-" in word.lemma):
                    found = True
                    yield word
        if not found:
            raise InputError.at(path, "no word has a lemma")


def _parsed(passage: conllu.Passage) -> "Block":
    from unilemma.formats.conllu_block import Block  # planning a study does without numpy

    return Block(passage)


def _within(
    passages: Iterable[conllu.Passage], wanted: slice, path: StrPath
) -> Iterator[conllu.Passage]:
    seen, stop = 0, wanted.stop or sys.maxsize
    for passage in passages:
        block = _parsed(passage)
        start, end = max(0, wanted.start - seen), min(len(block), stop - seen)
        if start < end:
            yield block.part(start, end)
        seen += len(block)
        if seen >= stop:
            return
    if seen <= wanted.start:
        raise InputError.at(path, f"it has only {seen:,} sentences")
