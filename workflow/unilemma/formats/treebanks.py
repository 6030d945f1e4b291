"""A treebank's words as examples."""

import itertools
from collections.abc import Callable, Iterable, Iterator

from unilemma.core.errors import InputError
from unilemma.core.example import Example
from unilemma.core.files import StrPath, read_lines
from unilemma.core.source import Source
from unilemma.formats import conllu


def treebank_words(
    lines: Iterable[str], path: StrPath, spell: Callable[[str], str]
) -> Iterator[Example]:
    """Every word. One that was not annotated has an empty lemma."""
    wanted = Source.parse(path).sentences or slice(None)
    sentences = (sentence for sentence in conllu.parse(lines, path) if sentence.words)
    for sentence in itertools.islice(sentences, wanted.start, wanted.stop):
        rows = sentence.words.values()
        forms = tuple(spell(row[conllu.FORM]).strip() or row[conllu.FORM] for row in rows)
        for position, row in enumerate(rows):
            lemma = spell(row[conllu.LEMMA]).strip()
            if lemma == "_" and forms[position] != "_":
                lemma = ""
            tags = "|".join(tag for tag in (row[conllu.UPOS], row[conllu.FEATS]) if tag != "_")
            yield Example(forms, position, lemma, tags if row[conllu.UPOS] != "_" else "")


def read_targets(
    paths: Iterable[StrPath],
    spell: Callable[[str], str],
    skip_hyphens: bool,
    encoding: str = "utf-8",
) -> Iterator[Example]:
    """The words to train or score on. The others remain as context."""
    for path in paths:
        found = False
        for word in treebank_words(read_lines(path, encoding), path, spell):
            if word.lemma and not (skip_hyphens and "-" in word.lemma):
                found = True
                yield word
        if not found:
            raise InputError.at(path, "no word has a lemma")
