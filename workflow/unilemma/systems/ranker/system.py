"""The ranker as a system: from labels, tables and text, or any of them, to a model."""

import functools
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from unilemma.core.accuracy import score
from unilemma.core.errors import InputError
from unilemma.core.example import Example
from unilemma.core.grouping import count_lemmas
from unilemma.core.running_text import RunningText
from unilemma.systems.base import Guess, System, Training
from unilemma.systems.neural.hardware import tuned
from unilemma.systems.ranker import conventions, stand_ins, tuning
from unilemma.systems.ranker.candidates import Proposer
from unilemma.systems.ranker.compounds import Compounds, Parts
from unilemma.systems.ranker.context import Context, LabelledContexts, Neighbours
from unilemma.systems.ranker.cutter import ENDINGS, Clues, Cutter
from unilemma.systems.ranker.edits import Edits, Pair
from unilemma.systems.ranker.evidence import Evidence
from unilemma.systems.ranker.hashing import Counts, Index
from unilemma.systems.ranker.learning import Learner
from unilemma.systems.ranker.model import Model
from unilemma.systems.ranker.scorer import Scorer, Trees
from unilemma.systems.ranker.settings import RankerSettings
from unilemma.systems.ranker.storage import load_parts, save_parts
from unilemma.systems.ranker.suffixes import SuffixModel
from unilemma.systems.ranker.vocabulary import Vocabulary

log = logging.getLogger(__name__)
ENOUGH_LABELS = 200
STAND_IN_LABELS = 1000
PARTS = (
    *(Model, Proposer, Edits, Vocabulary, Clues, Cutter, Evidence, SuffixModel, Counts, Index),
    *(Scorer, Trees, Context, Neighbours, LabelledContexts, Compounds, Parts),
)


class Ranker(System):
    def __init__(self, model: Model) -> None:
        self.model = model

    @classmethod
    def train(cls, training: Training, settings: RankerSettings) -> Self:
        with tuned(compile_kernels=False):
            model, summary = _learn(training, settings)
        system = cls(model)
        system.summary = summary
        return system

    def predict(self, tokens: Sequence[Example]) -> list[str]:
        with tuned(compile_kernels=False):
            lemmas, probabilities = self.model.choose(tokens)
        return self.model.mark(lemmas[np.arange(len(tokens)), probabilities.argmax(1)].tolist())

    def rank(self, tokens: Sequence[Example]) -> list[list[Guess]]:
        with tuned(compile_kernels=False):
            lemmas, probabilities = self.model.choose(tokens)
        probabilities[[token.form not in self.model.labels for token in tokens]] *= self.model.reach
        order = np.argsort(-probabilities, axis=1, kind="stable")
        lemmas, probabilities = (np.take_along_axis(a, order, 1) for a in (lemmas, probabilities))
        lemmas[lemmas != ""] = self.model.mark(lemmas[lemmas != ""].tolist())
        rows = zip(lemmas.tolist(), probabilities.tolist())
        return [[Guess(lemma, p) for lemma, p in zip(*row) if lemma] for row in rows]

    def save(self, folder: Path) -> None:
        save_parts(self.model, folder)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(load_parts(folder, PARTS))


def _learn(training: Training, settings: RankerSettings) -> tuple[Model, dict[str, Any]]:
    rng = np.random.default_rng(training.seed)
    written = [e for e in training.labelled if not e.is_overlong]
    marks = conventions.compound_marks(list({(e.form, e.lemma): None for e in written}))
    labelled = [
        e._replace(lemma=conventions.without_marks(e.lemma, e.form, marks)) for e in written
    ]
    labels = count_lemmas((e.form, e.lemma) for e in labelled)
    pairs = [(form, lemma) for form, lemmas in labels.items() for lemma in lemmas]
    text = training.text or RunningText.of(dict.fromkeys(e.sentence for e in training.augmented))
    vocabulary, tokens, words = Vocabulary.learn(text, training.fold)
    tables = _table_pairs(
        training.tables or {e.form: (e.lemma,) for e in training.augmented}, pairs
    )
    if not tables and not labels:
        tables = stand_ins.induced_tables(vocabulary.words)
    if not tables and not labels:
        raise InputError("There are no words to learn from.")

    edits = Edits.learn(pairs, tables)
    vocabulary.endings = edits.endings[:ENDINGS]
    taught, visible = dict(labels), tables
    if len(labels) < ENOUGH_LABELS and tables:
        count = STAND_IN_LABELS * (ENOUGH_LABELS - len(labels)) // ENOUGH_LABELS
        extra, visible = stand_ins.labels_from_tables(tables, vocabulary, count, rng)
        taught = {**count_lemmas(extra), **labels}
    log.info("Learning from the labels and tables.")
    learner = Learner(taught, visible, edits, vocabulary, training.seed)
    context = None
    if vocabulary.words:
        log.info("Labelling the text, and learning from that.")
        neighbours = Neighbours.learn(vocabulary, tokens, words, rng) if settings.context else None
        context = learner.study_text(neighbours, settings.self_labelled_words)
    log.info("Cross-validating.")
    rows = learner.rows(context, final=True)
    weights, held_out = tuning.tune(
        rows, tuning.held_out_odds(rows, training.seed), labelled, context
    )
    if visible is not tables:
        learner.read_tables(tables)
    proposer = learner.proposer()

    spellings = count_lemmas((plain.lemma, e.lemma) for plain, e in zip(labelled, written))
    marked = {lemma: counts.most_common(1)[0][0] for lemma, counts in spellings.items()}
    ambiguous = [e for e in labelled if len(labels[e.form]) > 1]
    model = Model(
        proposer,
        Scorer.fit(rows.features, rows.owners, rows.shares, training.seed),
        context,
        LabelledContexts.learn(ambiguous, context.neighbours) if context and ambiguous else None,
        weights,
        float(rows.shares.sum() / len(rows.forms)),
        {form: dict(lemmas) for form, lemmas in labels.items()},
        {lemma: spelling for lemma, spelling in marked.items() if spelling != lemma},
        Compounds.learn(marked, marks, vocabulary, proposer.sources, training.seed)
        if marks
        else None,
    )
    summary: dict[str, Any] = {"compound_marks": marks}
    if held_out:
        gold, predicted = zip(*held_out)
        summary["cross_validated_accuracy"] = round(next(score(gold, predicted, {})).accuracy, 2)
    return model, summary


def _table_pairs(tables: Mapping[str, tuple[str, ...]], labels: Sequence[Pair]) -> list[Pair]:
    convert = functools.cache(conventions.learn_conversion(labels, tables))
    pairs = ((form, convert(lemma)) for form, lemmas in tables.items() for lemma in lemmas)
    return list(dict.fromkeys(pairs))
