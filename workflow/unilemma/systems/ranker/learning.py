"""Trains the ranker: on labels and tables, then again with the text that it has labelled itself.

A labelled word's features must look like an unknown word's. So they come from models that have
seen neither it nor its paradigm, and the text's words are labelled by those same models.
"""

import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from unilemma.core.example import MAX_WORD_LENGTH
from unilemma.core.grouping import chunks
from unilemma.systems.ranker.candidates import CHUNK, Candidates, Proposer
from unilemma.systems.ranker.context import Context, Neighbours, classes_of
from unilemma.systems.ranker.cutter import Clues, Cutter, Lesson
from unilemma.systems.ranker.edits import Edits, Pair
from unilemma.systems.ranker.evidence import Evidence
from unilemma.systems.ranker.hashing import Words, hashes
from unilemma.systems.ranker.scorer import Scorer
from unilemma.systems.ranker.vocabulary import Vocabulary

FOLDS = 5
MAX_SCORED_FORMS = 8000  # enough labelled forms to train the scorer on
LESSON_WORDS = 40_000
UNATTESTED_WEIGHT = 0.1
BATCH = 64
GENERAL_STEPS, GENERAL_RATE = 600, 0.01
LABEL_EPOCHS, LABEL_RATE, MAX_LABEL_STEPS = 7, 0.004, 500


def fold_of(form: str) -> int:
    """Forms of one lemma mostly begin alike, and so fall in one fold."""
    return zlib.crc32(form[:3].encode()) % FOLDS


def draw(weights: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Up to `count` distinct positions, each as likely as its weight."""
    return np.argsort(rng.exponential(size=len(weights)) / weights)[:count]


class Rows(NamedTuple):
    """The candidates of the labelled forms, fold after fold."""

    forms: list[str]
    owners: np.ndarray
    lemmas: list[str]
    classes: np.ndarray
    features: dict[str, np.ndarray]
    shares: np.ndarray

    def folds(self) -> np.ndarray:
        return np.array([fold_of(form) for form in self.forms])[self.owners]

    def part(self, chosen: np.ndarray) -> tuple[dict[str, np.ndarray], np.ndarray]:
        return {name: values[chosen] for name, values in self.features.items()}, self.owners[chosen]

    def fold_scorers(self, seed: int) -> list[Scorer]:
        """For each fold, a scorer that has not seen it, unless nothing else is left."""
        folds = self.folds()
        others = [(folds != fold) | (folds == fold).all() for fold in range(FOLDS)]
        return [Scorer.fit(*self.part(chosen), self.shares[chosen], seed) for chosen in others]


class Learner:
    def __init__(
        self,
        labels: Mapping[str, Counter[str]],
        tables: Sequence[Pair],
        edits: Edits,
        vocabulary: Vocabulary,
        seed: int,
    ) -> None:
        self.labels, self.edits, self.vocabulary, self.seed = labels, edits, vocabulary, seed
        self.rng = np.random.default_rng(seed)
        self.pairs = [(form, lemma) for form, lemmas in labels.items() for lemma in lemmas]
        self.weights = np.array([labels[f][lemma] / labels[f].total() for f, lemma in self.pairs])
        self.folds = np.array([fold_of(form) for form, _ in self.pairs])
        self.sources: dict[str, Evidence] = {}
        typicality = self.read_tables(tables)
        forms = np.array(list(labels), dtype=object)
        self.scored = self.rng.permutation(forms)[:MAX_SCORED_FORMS].tolist()
        self.evidence = [self._label_evidence(self.folds != fold) for fold in range(FOLDS + 1)]
        tables = [tables[i] for i in draw(typicality, LESSON_WORDS, self.rng)]
        sample = [form for form, _ in self.pairs * 3 + tables]
        sample += vocabulary.words[:: 1 + len(vocabulary.words) // 10_000]
        self.clues = Clues.learn(Words(sample), vocabulary)
        self.lesson = self._lesson(self.pairs)
        self.general = Cutter.untrained(self.clues, vocabulary.endings, self.rng)
        self._teach(self._lesson(tables))

    def read_tables(self, tables: Sequence[Pair]) -> np.ndarray:
        """Returns how typical each pair is: tables are full of forms that nobody uses."""
        attested = self.vocabulary.find(hashes([form for form, _ in tables])) >= 0
        typicality = np.where(attested, 1, UNATTESTED_WEIGHT)
        self.sources["tables"] = Evidence.learn(tables, self.edits, typicality=typicality)
        return typicality

    def _label_evidence(self, chosen: np.ndarray) -> Evidence:
        pairs = [self.pairs[i] for i in np.flatnonzero(chosen)]
        return Evidence.learn(pairs, self.edits, self.weights[chosen])

    def _lesson(self, pairs: Sequence[Pair]) -> Lesson:
        analyses = self.edits.analyse(pairs)
        return self.clues.lesson(Words(analyses.bases), analyses.rules, self.vocabulary)

    def _train(
        self, cutter: Cutter, lesson: Lesson, words: np.ndarray, steps: int, rate: float
    ) -> Cutter:
        if not len(words):
            return cutter
        return cutter.trained(
            lesson, np.resize(self.rng.permutation(words), (steps, BATCH)), rate, self.rng
        )

    def _teach(self, lesson: Lesson) -> None:
        """Train the general network, and from it one for each fold and one on all the labels."""
        steps = min(GENERAL_STEPS, 10 * len(lesson.learnable) // BATCH)
        self.general = self._train(self.general, lesson, lesson.learnable, steps, GENERAL_RATE)
        self.cutters = []
        for fold in range(FOLDS + 1):
            words = self.lesson.learnable[self.folds[self.lesson.learnable] != fold]
            steps = min(LABEL_EPOCHS * len(words) // BATCH + 20, MAX_LABEL_STEPS)
            self.cutters.append(self._train(self.general, self.lesson, words, steps, LABEL_RATE))

    def proposer(self, fold: int = FOLDS) -> Proposer:
        """The one that has not seen the fold's labels; by default, the one that has seen all."""
        cutters = {"general network": self.general, "network": self.cutters[fold]}
        sources = {**self.sources, "labels": self.evidence[fold]}
        return Proposer(self.edits, self.vocabulary, self.clues, cutters, sources)

    def _propose(self, forms: Sequence[str]) -> Iterator[Candidates]:
        folds = list(map(fold_of, forms))
        for fold in range(FOLDS):
            own = [form for form, its_fold in zip(forms, folds) if its_fold == fold]
            yield from map(self.proposer(fold), chunks(own, CHUNK))

    def rows(self, context: Context | None, final: bool) -> Rows:
        forms: list[str] = []
        parts = []
        for candidates in self._propose(self.scored):
            if final:
                # In use, the labels do hold other forms of a word's lemma.
                owners = candidates.forms.hashes[candidates.owners]
                support = self.evidence[FOLDS].support(owners, candidates.lemmas.hashes)
                candidates.features["labels support"] = np.log1p(support.clip(min=0))
            if context:
                candidates.features.update(context.describe(candidates, self.vocabulary))
            parts.append((candidates, candidates.owners + len(forms)))
            forms += candidates.forms.strings
        owners = np.concatenate([owners for _, owners in parts])
        lemmas = [lemma for candidates, _ in parts for lemma in candidates.lemmas.strings]
        features = {
            name: np.concatenate([c.features[name] for c, _ in parts])
            for name in parts[0][0].features
        }
        counts = [self.labels[forms[owner]] for owner in owners.tolist()]
        shares = np.array([known[lemma] / known.total() for known, lemma in zip(counts, lemmas)])
        return Rows(
            forms, owners, lemmas, np.hstack([classes_of(c) for c, _ in parts]), features, shares
        )

    def study_text(self, neighbours: Neighbours | None, count: int) -> Context | None:
        """Label the text's words, and add what they show to the evidence."""
        scorers = self.rows(None, final=False).fold_scorers(self.seed)
        pairs: list[Pair] = []
        weights, classes = [], []
        frequent = [word for word in self.vocabulary.words[:count] if len(word) <= MAX_WORD_LENGTH]
        for candidates in self._propose(frequent):
            scorer = scorers[fold_of(candidates.forms.strings[0])]
            found = scorer(candidates.features, candidates.owners)
            kept = np.flatnonzero(found > 0.1)
            forms, lemmas = candidates.forms.strings, candidates.lemmas.strings
            pairs += [
                (forms[owner], lemmas[i])
                for i, owner in zip(kept.tolist(), candidates.owners[kept].tolist())
            ]
            weights.append(found[kept])
            classes.append(classes_of(candidates)[:, kept])
        odds = np.concatenate(weights)
        self.sources["text"] = Evidence.learn(pairs, self.edits, odds, least=1.01)
        confident = [pairs[i] for i in draw(odds**4, LESSON_WORDS, self.rng) if odds[i] > 0.5]
        self._teach(self._lesson(confident))
        if neighbours is None:
            return None
        words = self.vocabulary.find(hashes([form for form, _ in pairs]))
        return Context.learn(neighbours, words, np.hstack(classes), odds)
