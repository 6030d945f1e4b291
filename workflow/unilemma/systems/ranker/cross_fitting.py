"""Trains the stages that propose and score, so that nothing sees the label of a form it is given.

A labelled form's features must look like an unknown word's. So affix rules come from models that
have seen neither it nor its paradigm, not even by way of a text that they labelled.
The optional sources, which look for relatives on purpose, have only not seen the form itself.
"""

import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from unilemma.core.grouping import chunks
from unilemma.systems.ranker import features, rule_network
from unilemma.systems.ranker.edit_distance import EditDistance
from unilemma.systems.ranker.edits import Pair, affixes_of, cuts_of
from unilemma.systems.ranker.evidence import Evidence
from unilemma.systems.ranker.features import Described
from unilemma.systems.ranker.hashing import DEPTH, Counts, Words, hashes
from unilemma.systems.ranker.knowledge import LABELS, TABLES, TEXT, Knowledge
from unilemma.systems.ranker.letters import decomposed
from unilemma.systems.ranker.model import CHUNK, find_candidates
from unilemma.systems.ranker.rule_network import CutEncoder, RuleExamples, RuleNetwork
from unilemma.systems.ranker.scorer import Rows, Scorer
from unilemma.systems.ranker.sources import AFFIXES, OPTIONAL_SOURCES
from unilemma.systems.ranker.sources.affixes import AffixRules
from unilemma.systems.ranker.sources.base import Proposals, Source, SourceData
from unilemma.systems.ranker.vocabulary import CountedText

FOLDS = 5
ALL = FOLDS  # the fold that no form is in, whose models have seen every label
MAX_SCORED_FORMS = 8000  # enough labelled forms to train the scorer on
NETWORK_WORDS = 40_000  # from the tables, and from the self-labelled text
UNATTESTED_WEIGHT = 0.1  # tables are full of forms that nobody uses
COVERED_CUTS = 0.997  # the rule network skips cuts so long that they are rarer than this leaves
GENERAL_EPOCHS, GENERAL_STEPS, GENERAL_RATE = 10, 600, 0.01
FOLD_STEPS = 200  # in place of GENERAL_STEPS for a fold's text, which is smaller
LABEL_EPOCHS, MIN_LABEL_STEPS, MAX_LABEL_STEPS, LABEL_RATE = 7, 20, 400, 0.004
DISTANCE_PAIRS = 4000


def paradigm_fold(form: str) -> int:
    """Forms of one lemma mostly begin alike, and so fall in one fold."""
    return zlib.crc32(form[:3].encode()) % FOLDS


def form_fold(form: str) -> int:
    return zlib.crc32(form.encode()) // FOLDS % FOLDS


def draw(weights: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Up to `count` distinct positions, each as likely as its weight."""
    return np.argsort(rng.exponential(size=len(weights)) / weights)[:count]


class HeldOut(NamedTuple):
    """The candidates of the scored forms."""

    forms: list[str]
    lemmas: list[str]  # [candidates]
    classes: np.ndarray  # [candidates, 2]
    rows: Rows

    def fold_scorers(self, seed: int) -> list[Scorer]:
        """For each fold, a scorer that has not seen it, unless nothing else is left."""
        folds = self._folds()
        others = [(folds != fold) | (folds == fold).all() for fold in range(FOLDS)]
        return [Scorer.fit(self.rows.take(chosen), seed) for chosen in others]

    def probabilities(self, seed: int) -> np.ndarray:
        """[candidates], each from a scorer that has not seen the form."""
        folds, found = self._folds(), np.zeros(len(self.lemmas))
        for fold, scorer in enumerate(self.fold_scorers(seed)):
            if (held := folds == fold).any():
                found[held] = scorer(self.rows.matrix[held], self.rows.owners[held])
        return found

    def _folds(self) -> np.ndarray:
        return np.array(list(map(paradigm_fold, self.forms)))[self.rows.owners]


class _ByFold(Source):
    """Gives each form to the source that has not seen it."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = sources

    def propose(self, forms: Words, knowledge: Knowledge) -> Proposals:
        folds, parts = np.array(list(map(form_fold, forms.strings))), []
        for fold in np.unique(folds):
            rows = np.flatnonzero(folds == fold)
            found = self.sources[fold].propose(forms.take(rows), knowledge)
            parts.append(found._replace(owners=rows[found.owners]))
        return Proposals(
            np.concatenate([part.owners for part in parts]),
            Words([lemma for part in parts for lemma in part.lemmas.strings]),
            np.concatenate([part.probabilities for part in parts]),
            {name: np.concatenate([p.details[name] for p in parts]) for name in parts[0].details},
        )


class CrossFitter:
    def __init__(
        self,
        labels: Mapping[str, Counter[str]],
        tables: Sequence[Pair],
        text: CountedText,
        shared: Knowledge,
        seed: int,
    ) -> None:
        """`shared` is what does not depend on a fold. It is added to as training goes on."""
        self.labels, self.text, self.shared, self.seed = labels, text, shared, seed
        self.rng = np.random.default_rng(seed)
        forms = self.rng.permutation(np.array(list(labels), dtype=object)).tolist()
        self.scored = forms[:MAX_SCORED_FORMS]
        self.pairs = [(form, lemma) for form in forms for lemma in labels[form]]
        self.folds = np.array([paradigm_fold(form) for form, _ in self.pairs])
        weights = np.array([labels[f][lemma] / labels[f].total() for f, lemma in self.pairs])
        self.label_evidence = [
            Evidence.learn([self.pairs[i] for i in rows], shared.edits, weights[rows])
            for rows in (np.flatnonzero(self.folds != fold) for fold in range(FOLDS + 1))
        ]
        self.tables = [tables[i] for i in draw(self.read_tables(tables), NETWORK_WORDS, self.rng)]
        self.listed = tables
        self.optional: dict[str, Sequence[Source]] = {}

        sample = self.pairs * 3 + self.tables
        rules = shared.edits.analyse(self.pairs + self.tables).rules
        parts = np.split(cuts_of(rules), [len(self.pairs)])
        covered = (np.quantile(cuts, COVERED_CUTS, method="higher") for cuts in parts if len(cuts))
        longest = min(int(max(covered)) + 1, DEPTH)
        # An output for the ending of a single label would give that label away.
        repeated = int((np.bincount(affixes_of(rules))[1:] > 1).sum())
        words = [form for form, _ in sample] + text.words[:: 1 + len(text.words) // 10_000]
        self.encoder = CutEncoder.learn(Words(words), shared.vocabulary, longest)
        endings = shared.edits.endings[: min(1 + repeated, rule_network.ENDINGS)]
        self.endings = len(endings)
        self.examples = self._examples(self.pairs)
        untrained = RuleNetwork.untrained(self.encoder, endings, self.rng)
        self.general = self._trained(untrained, self.tables, GENERAL_STEPS)
        self.networks: dict[int, RuleNetwork] = {}  # by fold, as are the next two
        self.confident: dict[int, Sequence[Pair]] = {}
        self.text_evidence: dict[int, Evidence] = {}

    def read_tables(self, tables: Sequence[Pair]) -> np.ndarray:
        """Returns how typical each pair is."""
        attested = self.shared.vocabulary.find(hashes([form for form, _ in tables])) >= 0
        typicality = np.where(attested, 1, UNATTESTED_WEIGHT)
        self.shared.evidence[TABLES] = Evidence.learn(tables, self.shared.edits, None, typicality)
        return typicality

    def _examples(self, pairs: Sequence[Pair]) -> RuleExamples:
        bases, _, rules, _ = self.shared.edits.analyse(pairs)
        return self.encoder.examples(Words(bases), rules, self.shared.vocabulary, self.endings)

    def _trained(self, start: RuleNetwork, pairs: Sequence[Pair], most_steps: int) -> RuleNetwork:
        examples = self._examples(pairs)
        steps = min(most_steps, GENERAL_EPOCHS * len(examples.learnable) // rule_network.BATCH)
        return start.trained(examples, examples.learnable, steps, GENERAL_RATE, self.rng)

    def _network(self, fold: int) -> RuleNetwork:
        """The tables' network, trained on the fold's text and then on the labels outside it."""
        start = self.general
        if pairs := self.confident.get(fold):
            start = self._trained(start, pairs, GENERAL_STEPS if fold == ALL else FOLD_STEPS)
        words = self.examples.learnable[self.folds[self.examples.learnable] != fold]
        steps = LABEL_EPOCHS * len(words) // rule_network.BATCH + MIN_LABEL_STEPS
        return start.trained(
            self.examples, words, min(steps, MAX_LABEL_STEPS), LABEL_RATE, self.rng
        )

    def read_text(
        self, fold: int, pairs: Sequence[Pair], weights: np.ndarray, confident: Sequence[Pair]
    ) -> None:
        """Add a self-labelled text to what the fold's models know."""
        # A suffix that one word has only repeats that word's guess.
        self.text_evidence[fold] = Evidence.learn(pairs, self.shared.edits, weights, least=1.01)
        self.confident[fold] = confident
        self.networks.pop(fold, None)

    def learn_sources(self, names: Sequence[str], lemmas: Sequence[str]) -> None:
        if not self.shared.distance:
            # So few costs are learned from so many pairs that no one label shows in them.
            sample = (self.pairs + self.tables[: DISTANCE_PAIRS // 4])[:DISTANCE_PAIRS]
            sides = ([decomposed(pair[side]) for pair in sample] for side in (0, 1))
            self.shared.distance = EditDistance.learn(*sides)
        folds = np.array([form_fold(form) for form, _ in self.pairs])
        data = SourceData(self.pairs, self.tables, lemmas, self.shared, self.rng)
        subsets = [folds != fold for fold in range(FOLDS + 1)]
        self.optional |= {name: OPTIONAL_SOURCES[name].learn(data, subsets) for name in names}

    def knowledge(self, fold: int, relatives: bool = True) -> Knowledge:
        """With `relatives`, the other forms of a fold's paradigms can be looked up, as in use."""
        labels = self.label_evidence[fold]
        if relatives:
            labels = labels.with_counts_of(self.label_evidence[ALL])
        morphemes = None
        if self.shared.letters.separators:
            lemmas = [lemma for (_, lemma), own in zip(self.pairs, self.folds) if own != fold]
            morphemes = Counts.of(hashes(self.shared.letters.morphemes(lemmas)[1]))
        evidence = {LABELS: labels, **self.shared.evidence}
        if self.text_evidence:
            evidence[TEXT] = self.text_evidence[fold].with_counts_of(self.text_evidence[ALL])
        return replace(self.shared, evidence=evidence, morphemes=morphemes)

    def sources(self, fold: int, optional: Sequence[str]) -> dict[str, Source]:
        if fold not in self.networks:
            self.networks[fold] = self._network(fold)
        networks = {"network": self.networks[fold]}
        sources: dict[str, Source] = {AFFIXES: AffixRules(self.encoder, networks)}
        for name in optional:
            sources[name] = (
                self.optional[name][ALL] if fold == ALL else _ByFold(self.optional[name])
            )
        return sources

    def candidates(
        self, forms: Sequence[str], fold: int, optional: Sequence[str], relatives: bool
    ) -> Iterator[Described]:
        """By the fold's models, a chunk of the forms at a time."""
        knowledge, sources = self.knowledge(fold, relatives), self.sources(fold, optional)
        for chunk in chunks(sorted(forms, key=len), CHUNK):
            yield find_candidates(chunk, sources, knowledge)

    def held_out(self, optional: Sequence[str] = (), relatives: bool = True) -> HeldOut:
        forms: list[str] = []
        lemmas: list[str] = []
        parts = []
        by_fold = (
            self.candidates(
                [f for f in self.scored if paradigm_fold(f) == fold], fold, optional, relatives
            )
            for fold in range(FOLDS)
        )
        for candidates in chain.from_iterable(by_fold):
            names = list(features.available(candidates))
            matrix = features.describe(candidates, names)
            parts.append((candidates.classes, matrix, candidates.owners + len(forms)))
            forms += candidates.forms.strings
            lemmas += candidates.lemmas.strings
        classes, matrix, owners = map(np.concatenate, zip(*parts))
        counts = [self.labels[forms[owner]] for owner in owners.tolist()]
        shares = np.array([known[lemma] / known.total() for known, lemma in zip(counts, lemmas)])
        return HeldOut(forms, lemmas, classes, Rows(names, matrix, owners, shares))
