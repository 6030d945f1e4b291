"""Reads a user's labels, tables and text, and tells what was read and how well they agree."""

import logging
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from unilemma.core.errors import InputError
from unilemma.core.example import Example
from unilemma.core.files import StrPath
from unilemma.core.running_text import RunningText
from unilemma.formats.documents import TextReader
from unilemma.formats.labels import folded, read_labelled
from unilemma.formats.tables import Tables, read_tables
from unilemma.lemmatizer.assembling import LanguageData
from unilemma.sampling.augmentation import augment
from unilemma.sampling.conditions import Augmentation
from unilemma.sampling.conflicts import lemma_conflicts
from unilemma.sampling.documents import read_running_text
from unilemma.text.spelling import Spelling

log = logging.getLogger(__name__)
_FOREIGN_SHARE = 0.01  # a letter in this many of a source's words should occur in the text too


@dataclass(frozen=True)
class Sources:
    """Where a language's data is, and how to read it."""

    language: str
    labelled: Sequence[StrPath] = ()
    tables: Sequence[StrPath] = ()
    text: Sequence[StrPath] = ()
    keep_case: bool = False
    tokenized: bool = False
    encoding: str = "utf-8"
    seed: int = 1
    workers: int = 1


class Resources:
    def __init__(self, sources: Sources) -> None:
        self.sources, self.spelling = sources, Spelling(sources.language, sources.keep_case)
        labelled = read_labelled(sources.labelled, self.spelling, sources.encoding)
        self.tables: Tables = read_tables(sources.tables, self.spelling, sources.encoding)
        self.reader = TextReader.learn(
            self.spelling,
            labelled.forms(),
            self.tables.lemmas,
            pretokenized=sources.tokenized,
            encoding=sources.encoding,
        )
        self.written = labelled.examples(self.reader.tokenizer)
        self.labelled = folded(self.written, self.spelling)
        if sources.labelled:
            types = len({example.form for example in self.labelled})
            log.info(
                f"Labels: {len(self.labelled):,} words of {types:,} types"
                + _skips(labelled.skipped)
            )
        if sources.tables:
            forms, ambiguous = (
                len(self.tables.lemmas),
                sum(len(ls) > 1 for ls in self.tables.lemmas.values()),
            )
            log.info(
                f"Tables: {self.tables.rows:,} rows with {forms:,} forms, "
                f"{ambiguous:,} of them ambiguous{_skips(self.tables.skipped)}"
            )
        if sources.labelled and sources.tables:
            self._compare_labels_with_tables()

    def read_text(self) -> RunningText | None:
        sources = self.sources
        if not sources.text:
            return None
        text = read_running_text(sources.text, self.reader, sources.seed, sources.workers)
        words = set(map(self.spelling.fold, text.words)) - {""}
        log.info(f"Text: {len(text):,} tokens of {len(words):,} types.")
        if sources.labelled:
            _compare_with_text("labels", {example.form for example in self.labelled}, words)
        if sources.tables and not _compare_with_text("tables", self.tables.lemmas, words):
            raise InputError.at(
                ", ".join(map(str, sources.tables)),
                f"none of its forms occurs in {', '.join(map(str, sources.text))}; "
                "are they in the same language and spelling?",
            )
        return text

    def data(self, text: RunningText | None) -> LanguageData:
        return LanguageData(
            self.spelling,
            self.reader.tokenizer,
            self.written,
            tables=self.tables,
            text=text,
            seed=self.sources.seed,
        )

    def augment(self, request: Augmentation) -> list[Example]:
        sources, lemmas = self.sources, self.tables.unambiguous()
        found = augment(lemmas, sources.text, self.reader, [request], sources.seed, sources.workers)
        types = len(found[request]) // request.contexts
        log.info(f"Found sentences for {types:,} table forms, of {request.types:,} wanted.")
        return found[request]

    def _compare_labels_with_tables(self) -> None:
        inflected = {(e.form, e.lemma) for e in self.labelled if e.form != e.lemma}
        forwards = sum(lemma in self.tables.lemmas.get(form, ()) for form, lemma in inflected)
        backwards = sum(form in self.tables.lemmas.get(lemma, ()) for form, lemma in inflected)
        if backwards >= max(5, 3 * forwards):
            raise InputError.at(
                ", ".join(map(str, (*self.sources.labelled, *self.sources.tables))),
                f"{backwards} pairs match only with form and lemma swapped; labels must have the "
                "form first and tables the lemma first, or a header that names the columns",
            )
        found = lemma_conflicts(self.labelled, self.tables.unambiguous())
        log.info(
            f"Labels and tables share {found['shared']:,} unambiguous forms, "
            f"and disagree on {found['conflicts']:,}."
        )


def _skips(skipped: Counter[str]) -> str:
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in skipped.most_common())
    return f"; skipped {reasons}." if reasons else "."


def _compare_with_text(name: str, forms: Collection[str], words: set[str]) -> int:
    shared = sum(form in words for form in forms)
    log.info(f"The text has {shared:,} of the {name}' forms ({shared / len(forms):.0%}).")
    theirs, ours = (Counter(c for word in source for c in set(word)) for source in (forms, words))
    foreign = [
        f"{letter} (U+{ord(letter):04X})"
        for letter, count in theirs.most_common()
        if count > max(2, _FOREIGN_SHARE * len(forms))
        and ours[letter] / len(words) < count / len(forms) / 100
    ]
    if foreign:
        log.warning(
            f"The {name} often have {', '.join(foreign[:8])}, which the text hardly has. "
            "Are they in another spelling?"
        )
    return shared
