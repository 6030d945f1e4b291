"""Reads a user's labels, tables and text, and tells what was read and how well they agree."""

import itertools
import logging
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property

from unilemma.core.errors import InputError
from unilemma.core.example import Example
from unilemma.core.running_text import RunningText
from unilemma.formats.dictionaries import read_dictionary
from unilemma.formats.documents import TextReader
from unilemma.formats.inputs import name_of
from unilemma.formats.labels import Labelled, folded, read_labelled
from unilemma.formats.tables import read_tables
from unilemma.lemmatizer.assembling import LanguageData
from unilemma.lemmatizer.privacy import Redactor, without_addresses
from unilemma.lemmatizer.sources import Sources
from unilemma.sampling.conflicts import lemma_conflicts
from unilemma.sampling.documents import read_running_text
from unilemma.text.learning import Evidence, learn_tokenizer, learn_tokenizer_and_text
from unilemma.text.spelling import Spelling
from unilemma.text.tokens import SpaceTokenizer, Tokenizer

log = logging.getLogger(__name__)
_FOREIGN_SHARE = 0.01  # a letter in this many of a source's words should occur in the text too
_SHOWN_PAIRS = 4


class Resources:
    """Everything but the text is read at once, so that a fault in it shows before the long wait."""

    def __init__(self, sources: Sources) -> None:
        self.sources, self.spelling = sources, Spelling(sources.language, sources.keep_case)
        self._labels = read_labelled(sources.labelled, self.spelling, sources.encoding)
        self._validation = read_labelled(sources.validation, self.spelling, sources.encoding, True)
        self.dictionary = read_dictionary(sources.dictionary, self.spelling, sources.encoding)
        self.tables = read_tables(
            [*sources.tables, self.dictionary.variants], self.spelling, sources.encoding
        )
        fold = self.spelling.fold
        self._pairs = [(fold(form), fold(lemma)) for form, lemma in self._labels.pairs()]
        self._forms = {form for form, _ in self._pairs}
        self.cleared = set(map(fold, self._labels.cleared)) - self._forms
        self._redactor = Redactor(
            {entry.form for entry in self._labels.entries}, self._forms or self.tables.lemmas
        )
        self._report()

    def read_text(self) -> RunningText | None:
        return self._tokenizer_and_text[1]

    @property
    def tokenizer(self) -> Tokenizer:
        return self._tokenizer_and_text[0]

    @cached_property
    def written(self) -> list[Example]:
        """The labels in their own case."""
        return self._examples(self._labels)

    @cached_property
    def labelled(self) -> list[Example]:
        return folded(self.written, self.spelling)

    @cached_property
    def validation(self) -> list[Example]:
        return folded(self._examples(self._validation), self.spelling)

    def data(self, text: RunningText | None) -> LanguageData:
        return LanguageData(
            self.spelling,
            self.tokenizer,
            self.written,
            sentences=list(map(self._redactor.sentence, self._labels.sentences)),
            tables=self.tables,
            dictionary=self.dictionary.headwords,
            text=text,
            seed=self.sources.seed,
            written_lemmas=self._labels.written_lemmas,
        )

    def _examples(self, labels: Labelled) -> list[Example]:
        def words(context: str) -> list[str]:
            return self.tokenizer(without_addresses(context)) if context else []

        examples = []
        for sentence, group in itertools.groupby(labels.examples(words), lambda e: e.sentence):
            redacted = self._redactor.sentence(sentence)
            for e in group:
                is_whole = redacted[e.position] == e.form  # validation words are no labels
                examples.append(e._replace(sentence=redacted) if is_whole else e)
        return examples

    @cached_property
    def _tokenizer_and_text(self) -> tuple[Tokenizer, RunningText | None]:
        tokenizer: Tokenizer
        if self.sources.tokenized:
            tokenizer = SpaceTokenizer(self.spelling.language)
            text = self._read_text(tokenizer) if self.sources.text else None
        else:
            words = [*self.tables.lemmas, *self.dictionary.headwords]
            sentences = list(map(self._redactor.tokens, self._labels.tokens()))
            evidence = Evidence(self.spelling, sentences, self._labels.pairs(), words)
            if self.sources.text:
                tokenizer, text = learn_tokenizer_and_text(evidence, self._read_text)
            else:
                tokenizer, text = learn_tokenizer(evidence), None
        if text is not None:
            self._report_text(text)
        return tokenizer, text

    def _read_text(self, tokenizer: Tokenizer) -> RunningText:
        sources, clean = self.sources, self.spelling.clean
        files = [source for source in sources.text if not isinstance(source, list)]
        given = [
            [word for token in sentence if (word := " ".join(clean(token).split()))]
            for source in sources.text
            if isinstance(source, list)
            for sentence in source
        ]
        text = RunningText.of([])
        if files:
            reader = TextReader(self.spelling, tokenizer, sources.encoding, without_addresses)
            text = read_running_text(files, reader, sources.seed, sources.workers)
        if given:
            text = RunningText.of(filter(None, itertools.chain(text.sentences(), given)))
        if not len(text):
            raise InputError.at(name_of(*sources.text), "there is no text in it")
        return self._redactor.text(text)

    def _report(self) -> None:
        sources, labels, tables = self.sources, self._labels, self.tables
        if sources.labelled:
            counts = f"{len(labels.entries):,} words of {len(self._forms):,} types"
            log.info(f"Labels: {counts}{_skips(labels.skipped)}{_shown(labels.pairs())}")
        if tables.rows:
            ambiguous = sum(len(lemmas) > 1 for lemmas in tables.lemmas.values())
            step = max(1, len(tables.lemmas) // 100)
            some = itertools.islice(tables.lemmas.items(), 0, None, step)
            log.info(
                f"Tables: {tables.rows:,} rows with {len(tables.lemmas):,} forms, "
                f"{ambiguous:,} of them ambiguous{_skips(tables.skipped)}"
                + _shown([(form, lemmas[0]) for form, lemmas in some])
            )
        if headwords := self.dictionary.headwords:
            log.info(
                f"Dictionary: {len(headwords):,} headwords, such as {', '.join(_some(headwords))}."
            )
            if lemmas := {lemma for _, lemma in self._pairs}:
                shared = len(lemmas.intersection(map(self.spelling.fold, headwords)))
                log.info(f"It has {shared:,} of the labels' lemmas ({shared / len(lemmas):.0%}).")
        if sources.labelled and sources.tables:
            self._compare_labels_with_tables()

    def _report_text(self, text: RunningText) -> None:
        sources = self.sources
        words = set(map(self.spelling.fold, text.words)) - {""}
        log.info(f"Text: {len(text):,} tokens of {len(words):,} types.")
        if sources.labelled:
            _compare_with_text("labels", self._forms, words)
        if (
            sources.tables
            and self.tables.rows
            and not _compare_with_text("tables", self.tables.lemmas, words)
        ):
            raise InputError.at(
                name_of(*sources.tables),
                f"none of its forms occurs in {name_of(*sources.text)}; "
                "are they in the same language and spelling?",
            )

    def _compare_labels_with_tables(self) -> None:
        inflected = {(form, lemma) for form, lemma in self._pairs if form != lemma}
        forwards = sum(lemma in self.tables.lemmas.get(form, ()) for form, lemma in inflected)
        backwards = sum(form in self.tables.lemmas.get(lemma, ()) for form, lemma in inflected)
        if backwards >= max(5, 3 * forwards):
            raise InputError.at(
                name_of(*self.sources.labelled, *self.sources.tables),
                f"{backwards} pairs match only with form and lemma swapped; labels must have the "
                "form first and tables the lemma first, or a header that names the columns",
            )
        found = lemma_conflicts(
            itertools.starmap(Example.of, self._pairs), self.tables.unambiguous()
        )
        log.info(
            f"Labels and tables share {found['shared']:,} unambiguous forms, "
            f"and disagree on {found['conflicts']:,}."
        )


def _some(items: Sequence[str]) -> Sequence[str]:
    """From all over the list, as it may join several files."""
    return items[:: max(1, len(items) // _SHOWN_PAIRS)][:_SHOWN_PAIRS]


def _shown(pairs: Sequence[tuple[str, str]]) -> str:
    """So that the user sees at a glance whether the right columns were read."""
    telling = [(form, lemma) for form, lemma in pairs if form.lower() != lemma.lower()] or pairs
    return f"\n  Read as form -> lemma: {', '.join(_some([' -> '.join(p) for p in telling]))}"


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
