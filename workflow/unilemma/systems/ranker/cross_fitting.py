"""Trains the stages that propose and score, so that nothing sees the label of a form it is given.

A labelled form's features must look like an unknown word's. So affix rules come from models that
have seen neither it nor its paradigm, and the text's words are labelled by those same models.
The optional sources, which look for relatives on purpose, have only not seen the form itself.
"""

import logging
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from unilemma.core.example import MAX_WORD_LENGTH
from unilemma.core.grouping import chunks
from unilemma.systems.ranker import features, rule_network
from unilemma.systems.ranker.context.neighbours import NeighbourKinds, TextContext, classes_of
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

log = logging.getLogger(__name__)
FOLDS = 5
ALL = FOLDS  # the fold that no form is in, whose models have seen every label
MAX_SCORED_FORMS = 8000  # enough labelled forms to train the scorer on
NETWORK_WORDS = 40_000  # from the tables, and from the self-labelled text
UNATTESTED_WEIGHT = 0.1  # tables are full of forms that nobody uses
COVERED_CUTS = 0.997  # the rule network skips cuts so long that they are rarer than this leaves
GENERAL_EPOCHS, GENERAL_STEPS, GENERAL_RATE = 10, 600, 0.01
LABEL_EPOCHS, MIN_LABEL_STEPS, MAX_LABEL_STEPS, LABEL_RATE = 7, 20, 400, 0.004
# A self-labelled lemma is evidence from the first probability, and an example from the second.
LIKELY_LEMMA, CONFIDENT_LEMMA = 0.1, 0.5
MIN_TEXT_RATIO = 0.3  # a text with few words beside the labels has nothing to teach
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
        self.general = RuleNetwork.untrained(self.encoder, endings, self.rng)
        self.examples = self._examples(self.pairs)
        self._train_networks(self.tables)

    def read_tables(self, tables: Sequence[Pair]) -> np.ndarray:
        """Returns how typical each pair is."""
        attested = self.shared.vocabulary.find(hashes([form for form, _ in tables])) >= 0
        typicality = np.where(attested, 1, UNATTESTED_WEIGHT)
        self.shared.evidence[TABLES] = Evidence.learn(tables, self.shared.edits, None, typicality)
        return typicality

    def _examples(self, pairs: Sequence[Pair]) -> RuleExamples:
        bases, _, rules, _ = self.shared.edits.analyse(pairs)
        vocabulary, endings = self.shared.vocabulary, len(self.general.bias)
        return self.encoder.examples(Words(bases), rules, vocabulary, endings)

    def _train_networks(self, general_pairs: Sequence[Pair]) -> None:
        """Train the general network, and from it one for each fold on the labels outside it."""
        examples = self._examples(general_pairs)
        steps = min(GENERAL_STEPS, GENERAL_EPOCHS * len(examples.learnable) // rule_network.BATCH)
        self.general = self.general.trained(
            examples, examples.learnable, steps, GENERAL_RATE, self.rng
        )
        self.networks = []
        for fold in range(FOLDS + 1):
            words = self.examples.learnable[self.folds[self.examples.learnable] != fold]
            steps = LABEL_EPOCHS * len(words) // rule_network.BATCH + MIN_LABEL_STEPS
            steps = min(steps, MAX_LABEL_STEPS)
            self.networks.append(
                self.general.trained(self.examples, words, steps, LABEL_RATE, self.rng)
            )

    def learn_sources(self, names: Sequence[str], lemmas: Sequence[str]) -> None:
        # So few costs are learned from so many pairs that no one label shows in them.
        sample = (self.pairs + self.tables[: DISTANCE_PAIRS // 4])[:DISTANCE_PAIRS]
        self.shared.distance = EditDistance.learn(
            *([decomposed(p[i]) for p in sample] for i in (0, 1))
        )
        folds = np.array([form_fold(form) for form, _ in self.pairs])
        data = SourceData(self.pairs, self.tables, lemmas, self.shared, self.rng)
        subsets = [folds != fold for fold in range(FOLDS + 1)]
        self.optional = {name: OPTIONAL_SOURCES[name].learn(data, subsets) for name in names}

    def knowledge(self, fold: int, relatives: bool = True) -> Knowledge:
        """With `relatives`, the other forms of a fold's paradigms can be looked up, as in use."""
        labels = self.label_evidence[fold]
        if relatives:
            labels = labels.with_counts_of(self.label_evidence[ALL])
        morphemes = None
        if self.shared.letters.separators:
            lemmas = [lemma for (_, lemma), own in zip(self.pairs, self.folds) if own != fold]
            morphemes = Counts.of(hashes(self.shared.letters.morphemes(lemmas)[1]))
        return replace(
            self.shared, evidence={LABELS: labels, **self.shared.evidence}, morphemes=morphemes
        )

    def sources(self, fold: int, optional: Sequence[str]) -> dict[str, Source]:
        networks = {"general network": self.general, "network": self.networks[fold]}
        sources: dict[str, Source] = {AFFIXES: AffixRules(self.encoder, networks)}
        for name in optional:
            sources[name] = (
                self.optional[name][ALL] if fold == ALL else _ByFold(self.optional[name])
            )
        return sources

    def _candidates(
        self, forms: Sequence[str], optional: Sequence[str], relatives: bool
    ) -> Iterator[Described]:
        folds = list(map(paradigm_fold, forms))
        for fold in range(FOLDS):
            knowledge, sources = self.knowledge(fold, relatives), self.sources(fold, optional)
            for chunk in chunks(
                sorted((f for f, own in zip(forms, folds) if own == fold), key=len), CHUNK
            ):
                yield find_candidates(chunk, sources, knowledge)

    def held_out(self, optional: Sequence[str] = (), relatives: bool = True) -> HeldOut:
        forms: list[str] = []
        lemmas: list[str] = []
        parts = []
        for candidates in self._candidates(self.scored, optional, relatives):
            names = list(features.available(candidates))
            matrix = features.describe(candidates, names)
            parts.append((candidates.classes, matrix, candidates.owners + len(forms)))
            forms += candidates.forms.strings
            lemmas += candidates.lemmas.strings
        classes, matrix, owners = map(np.concatenate, zip(*parts))
        counts = [self.labels[forms[owner]] for owner in owners.tolist()]
        shares = np.array([known[lemma] / known.total() for known, lemma in zip(counts, lemmas)])
        return HeldOut(forms, lemmas, classes, Rows(names, matrix, owners, shares))

    def self_train(self, count: int, kinds: NeighbourKinds | None) -> None:
        """Label the text's most frequent words, and add what they show to the knowledge."""
        words = self.text.words[:count]
        counts = self.shared.vocabulary.find_forms(hashes(words)).counts
        frequent = [w for w, n in zip(words, counts.tolist()) if n and len(w) <= MAX_WORD_LENGTH]
        if len(frequent) <= MIN_TEXT_RATIO * len(self.scored):
            return
        log.info("Labelling the text, and learning from that.")
        scorers = self.held_out(relatives=False).fold_scorers(self.seed)
        pairs: list[Pair] = []
        parts = []
        for candidates in self._candidates(frequent, (), relatives=False):
            forms, owners = candidates.forms, candidates.owners
            scorer = scorers[paradigm_fold(forms.strings[0])]
            found = scorer(features.describe(candidates, scorer.features), owners)
            kept = np.flatnonzero(found > LIKELY_LEMMA)
            lemmas = candidates.lemmas.take(kept)
            pairs += zip(forms.take(owners[kept]).strings, lemmas.strings)
            classes = classes_of(forms, owners[kept], lemmas, candidates.rules[kept])
            parts.append((found[kept], classes.T, candidates.form_in_text[kept]))
        if not pairs:
            return
        weights, classes, rows = map(np.concatenate, zip(*parts))
        # A suffix that one word has only repeats that word's guess.
        self.shared.evidence[TEXT] = Evidence.learn(pairs, self.shared.edits, weights, least=1.01)
        drawn = draw(weights**4, NETWORK_WORDS, self.rng)
        self._train_networks([pairs[i] for i in drawn if weights[i] > CONFIDENT_LEMMA])
        if kinds:
            seen = kinds.occurrences(self.text, self.shared.vocabulary, self.rng)
            self.shared.text_context = TextContext.learn(kinds, seen, rows, classes.T, weights)
