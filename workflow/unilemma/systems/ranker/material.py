"""The training data in the ranker's letters, and with lemmas in one convention."""

import functools
from collections import Counter
from dataclasses import dataclass
from typing import Self

from unilemma.core.errors import InputError
from unilemma.core.example import MAX_WORD_LENGTH, Example
from unilemma.core.grouping import count_lemmas
from unilemma.core.running_text import RunningText
from unilemma.systems.base import Training
from unilemma.systems.ranker import conventions, stand_ins
from unilemma.systems.ranker.edits import Pair
from unilemma.systems.ranker.letters import Letters
from unilemma.systems.ranker.settings import RankerSettings
from unilemma.systems.ranker.vocabulary import CountedText
from unilemma.text.homonyms import without_homonym_number


@dataclass
class Material:
    """A plain lemma has no compound marks and no homonym number."""

    letters: Letters
    marks: str
    written: list[Example]  # the labelled tokens as they were given
    pairs: list[Pair]  # the form and lemma of each
    plain: dict[Pair, str]  # the plain lemma of each distinct one
    labels: dict[str, Counter[str]]  # form -> plain lemmas
    tables: list[Pair]  # with plain lemmas
    spellings: dict[str, str]  # see `Model`
    headwords: list[str]
    texts: list[RunningText]  # as they were given
    text: CountedText

    @classmethod
    def of(cls, training: Training, settings: RankerSettings) -> Self:
        both = zip(training.labelled, training.written or training.labelled)
        usable = [(example, written) for example, written in both if not example.is_overlong]
        listed = training.tables or {e.form: (e.lemma,) for e in training.augmented}
        distinct = list({(e.form, e.lemma): None for e, _ in usable})
        sample = distinct or [(form, lemmas[0]) for form, lemmas in listed.items()][::10]
        letters = Letters.learn(sample) if settings.letters else Letters.as_written()
        pairs = [(letters.of(e.form), letters.split(e.lemma)) for e, _ in usable]
        unnumbered = {pair: without_homonym_number(pair[1], pair[0]) for pair in pairs}
        marks = conventions.compound_marks([(f, lemma) for (f, _), lemma in unnumbered.items()])
        if conventions.are_segmented(distinct, marks):
            letters.separators, marks = marks, ""
        plain = {
            p: conventions.without_marks(lemma, p[0], marks) for p, lemma in unnumbered.items()
        }
        labels = count_lemmas((pair[0], plain[pair]) for pair in pairs)

        convert = functools.cache(conventions.learn_conversion(distinct, listed))
        tables: dict[Pair, None] = {}
        spellings: dict[str, str] = {}
        for written_form, lemmas in listed.items():
            form = letters.of(written_form)
            for lemma in map(letters.split, map(convert, lemmas)):
                if (bare := without_homonym_number(lemma, form)) != lemma:
                    spellings.setdefault(bare, lemma)
                    if spellings[bare] != lemma:
                        spellings[f"{form}\t{bare}"] = lemma
                tables[form, bare] = None
        for bare, counts in count_lemmas((plain[pair], pair[1]) for pair in pairs).items():
            usual = counts.most_common(1)[0][0]
            if marks or usual != bare or bare in spellings:
                spellings[bare] = usual

        examples = (*(written for _, written in usable), *training.augmented)
        sentences = dict.fromkeys([*training.sentences, *(e.sentence for e in examples)])
        # A word that is listed alone shows nothing about running text.
        texts = [RunningText.of(s for s in sentences if len(s) > 1), *filter(None, [training.text])]
        text = CountedText.of(texts, lambda word: letters.of(training.fold(word)))
        rows = list(tables)
        if not rows and not labels and not (rows := stand_ins.induced_tables(text.words)):
            raise InputError("There are no words to learn from.")
        headwords = [
            letters.split(without_homonym_number(training.fold(word), ""))
            for word in training.dictionary
            if len(word) <= MAX_WORD_LENGTH
        ]
        tokens = [written for _, written in usable]
        return cls(
            letters, marks, tokens, pairs, plain, labels, rows, spellings, headwords, texts, text
        )

    def marked_lemmas(self) -> dict[str, str]:
        """Each plain lemma of the labels, with the compound marks that it mostly has."""
        return {p: without_homonym_number(self.spellings[p], f) for (f, _), p in self.plain.items()}
