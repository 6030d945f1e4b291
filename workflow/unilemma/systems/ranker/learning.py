"""Trains a ranker, stage by stage."""

import logging
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from unilemma.core.grouping import count_lemmas
from unilemma.core.token_batch import TokenBatch
from unilemma.systems.base import Training
from unilemma.systems.ranker import estimating, rule_network, stand_ins
from unilemma.systems.ranker.compounds import Compounds
from unilemma.systems.ranker.confidence import MIN_CALIBRATION_FORMS, Calibration
from unilemma.systems.ranker.context.chooser import DEFAULTS, Chooser
from unilemma.systems.ranker.context.contest import CAPITAL, UNTELLING, Contest, Passage
from unilemma.systems.ranker.context.labelled import Gold
from unilemma.systems.ranker.context.neighbours import NeighbourKinds
from unilemma.systems.ranker.context.priors import SETTLED, prior_of
from unilemma.systems.ranker.context.tags import TagSet
from unilemma.systems.ranker.context.text_tagger import sentences_to_tag
from unilemma.systems.ranker.cross_fitting import ALL, CrossFitter, HeldOut
from unilemma.systems.ranker.edits import Edits
from unilemma.systems.ranker.groups import best_within
from unilemma.systems.ranker.hashing import Counts, Words, hashes
from unilemma.systems.ranker.knowledge import TEXT, Knowledge
from unilemma.systems.ranker.material import Material
from unilemma.systems.ranker.model import Model, is_word
from unilemma.systems.ranker.scorer import Scorer
from unilemma.systems.ranker.seams import Parts
from unilemma.systems.ranker.self_training import self_train
from unilemma.systems.ranker.settings import RankerSettings
from unilemma.systems.ranker.shortcut import Shortcut
from unilemma.systems.ranker.shortlists import (
    UNLIKELY,
    Shortlist,
    Shortlists,
    ShortlistTable,
    shortlist,
    with_labels,
)
from unilemma.systems.ranker.sources import TIERS
from unilemma.systems.ranker.vocabulary import MAX_WORDS, Vocabulary

log = logging.getLogger(__name__)
ENOUGH_LABELS = 200  # with fewer, table forms stand in for the rest
STAND_IN_LABELS = 1000
MIN_FORMS_FOR_SOURCES = 50  # with fewer, cross-validation cannot show a gain
MAX_SLOW_WORDS = 30_000  # of the text, that there is time to shortlist with the optional sources
# A text with more words than this shows a language with much to lemmatize, where speed counts.
# There the optional sources must raise `Scored.quality` by more.
LARGE_TEXT = 70_000
MIN_GAIN, MIN_GAIN_ON_LARGE_TEXT = 0.002, 0.02
MIN_SHORTCUT_WORDS, MAX_SHORTCUT_WORDS = 1000, 24_000  # for the shortcut to learn from
# The shortcut changes only endings. Where a model has optional sources, or changes the beginning of
# more of the text's words than this, it loses several times what the text's rare words show.
MAX_PREFIXED = 0.07
MAX_TOKENS = 60_000  # labelled ones to learn context from


class Scored(NamedTuple):
    optional: Sequence[str]
    held_out: HeldOut
    probabilities: np.ndarray  # [candidates]

    @property
    def quality(self) -> float:
        """Steadier than the accuracy. The root rewards having the right lemma in the running."""
        shares = self.held_out.rows.shares
        return float(np.sqrt(self.probabilities) @ shares / len(self.held_out.forms))


def learn(training: Training, settings: RankerSettings) -> tuple[Model, dict[str, object]]:
    material, rng = Material.of(training, settings), np.random.default_rng(training.seed)
    text = material.text
    log.info("Learning from the labels and tables.")
    fitter, hid_tables = _fitter(material, training.seed, rng)
    kinds = NeighbourKinds.learn(text) if settings.context else None
    self_train(fitter, settings.self_labelled_words, kinds)
    log.info("Cross-validating.")
    scored = _choose_sources(fitter, material, settings)
    if hid_tables:
        fitter.read_tables(material.tables)
    knowledge = fitter.knowledge(ALL)
    model = Model(
        replace(knowledge, distance=knowledge.distance if scored.optional else None),
        fitter.sources(ALL, scored.optional),
        Scorer.fit(scored.held_out.rows, training.seed, with_trees=True),
        ShortlistTable.of({}),
        kinds,
        Chooser(dict(DEFAULTS), dict(DEFAULTS), None, SETTLED),
        None,
        material.spellings,
        None,
        None,
    )
    summary: dict[str, object] = {"sources": list(model.sources), "compound_marks": material.marks}
    parts = Parts.learn(text.words[:MAX_WORDS], knowledge) if material.marks else None
    if parts:
        lemmas = material.marked_lemmas()
        model.compounds = Compounds.learn(lemmas, material.marks, parts, knowledge, training.seed)

    frequent = text.words[: MAX_SLOW_WORDS if scored.optional else MAX_WORDS]
    held_out = _held_out_shortlists(scored, material)
    lists = model.shortlists([f for f in (*frequent, *material.labels) if f not in held_out])
    lists |= held_out
    if material.labels:
        log.info("Learning from the labelled sentences.")
        gold = _gold(model, material, lists, TokenBatch.of(material.written, training.fold))
        gold = _sample(gold, set(scored.held_out.forms), rng)
        model.table = ShortlistTable.of(lists)
        tag_sets = None
        if settings.context and settings.labelled_context:
            tag_sets = TagSet.learn(gold.tags.tolist() if settings.tags else ())
        untagged = _text_to_tag(model, material, training) if tag_sets else None
        model.chooser, found = Chooser.learn(
            gold, knowledge.text_context, tag_sets, untagged, material.letters.pointed_forms, rng
        )
        best = best_within(gold.contest.owners, found, 1)
        if len(material.labels) >= MIN_CALIBRATION_FORMS:
            model.calibration = Calibration.learn(gold.contest, found, best, gold.right)
        estimate = estimating.unlabelled_accuracy(model, material, gold, best, training)
        if estimate is not None:
            summary["cross_validated_accuracy"] = round(estimate, 2)
    else:
        model.table = ShortlistTable.of(lists)
    knowledge.vocabulary.labelled = None
    if context := knowledge.text_context:
        model.knowledge.text_context = replace(context, occurrences=None)
    if len(text.words) > LARGE_TEXT and TEXT in knowledge.evidence:
        rare = text.words[settings.self_labelled_words :]
        model.shortcut = _shortcut(model, rare, material.labels, training.seed)
    return replace(model), summary  # a copy remembers no shortlists from before it was finished


def _shortcut(
    model: Model, rare: Sequence[str], labelled: Collection[str], seed: int
) -> Shortcut | None:
    """Words that were not self-labelled are like new ones, once their own tokens are hidden."""
    forms = [word for word in rare if is_word(word) and word not in labelled]
    prefixed = 1 - model.knowledge.evidence[TEXT].prefixes.probability_unchanged(Words([""]), 0)[0]
    if len(forms) < MIN_SHORTCUT_WORDS or len(model.sources) > 1 or prefixed > MAX_PREFIXED:
        return None
    vocabulary = model.knowledge.vocabulary
    hiding = replace(model.knowledge, vocabulary=replace(vocabulary, labelled=vocabulary.counts))
    count = min(len(forms), MAX_SHORTCUT_WORDS)
    sample = [forms[i * len(forms) // count] for i in range(count)]
    scored = replace(model, knowledge=hiding).shortlists(sample)
    return Shortcut.learn(scored, hiding, seed)


def _fitter(material: Material, seed: int, rng: np.random.Generator) -> tuple[CrossFitter, bool]:
    """Also tells whether it was shown only a part of the tables."""
    labels, tables, text = material.labels, material.tables, material.text
    edits = Edits.learn([(form, lemma) for form in labels for lemma in labels[form]], tables)
    in_text = [pair[0] for pair, e in zip(material.pairs, material.written) if len(e.sentence) > 1]
    vocabulary = Vocabulary.learn(text, edits.endings[: rule_network.ENDINGS], in_text)
    if len(labels) < ENOUGH_LABELS and tables:
        count = STAND_IN_LABELS * (ENOUGH_LABELS - len(labels)) // ENOUGH_LABELS
        extra, tables = stand_ins.labels_from_tables(tables, text.words, vocabulary, count, rng)
        labels = {**count_lemmas(extra), **labels}
    dictionary = Counts.of(np.unique(hashes(material.headwords))) if material.headwords else None
    shared = Knowledge(material.letters, edits, vocabulary, {}, dictionary, None, None, None)
    return CrossFitter(labels, tables, text, shared, seed), tables is not material.tables


def _choose_sources(fitter: CrossFitter, material: Material, settings: RankerSettings) -> Scored:
    def try_with(optional: Sequence[str]) -> Scored:
        held_out = fitter.held_out(optional)
        return Scored(optional, held_out, held_out.probabilities(fitter.seed))

    best = try_with(())
    if len(fitter.labels) < MIN_FORMS_FOR_SOURCES:
        return best
    is_large = len(material.text.words) > LARGE_TEXT
    lemmas = [*(lemma for _, lemma in fitter.listed), *material.headwords]
    tried: list[str] = []
    for tier in TIERS:
        if not (wanted := list(filter(settings.allows, tier))):
            continue
        fitter.learn_sources(wanted, lemmas)
        tried = [*tried, *wanted]
        trial = try_with(tried)
        log.debug("Optional sources: %.4f to %.4f", best.quality, trial.quality)
        if trial.quality > best.quality + (MIN_GAIN_ON_LARGE_TEXT if is_large else MIN_GAIN):
            best = trial
        elif is_large:
            break
    return best


def _held_out_shortlists(scored: Scored, material: Material) -> dict[str, Shortlist]:
    forms, lemmas, classes, rows = scored.held_out
    prior = rows.matrix[:, rows.names.index("prior")]
    found = zip(forms, shortlist(rows.owners, lemmas, scored.probabilities, prior, classes))
    return {form: best for form, best in found if form in material.labels and is_word(form)}


def _gold(model: Model, material: Material, lists: dict[str, Shortlist], batch: TokenBatch) -> Gold:
    """Adds the labels to `lists`, and then takes each token's own label away from it again."""
    forms = list(map(material.letters.of, batch.forms))
    all_lists = model.shortlists([form for form in forms if form not in lists]) | lists
    cases = Passage(batch, forms, Shortlists.of(map(all_lists.__getitem__, forms)), None).cases
    named = np.array([example.lemma != example.lemma.lower() for example in material.written])
    capitalised = (cases == CAPITAL) | ((cases == UNTELLING) & named)
    counts: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(lambda: [0, 0]))
    for (form, lemma), case in zip(material.pairs, capitalised.tolist()):
        counts[form][lemma][case] += 1
    for form, labels in counts.items():
        plain = {lemma: material.plain[form, lemma] for lemma in labels}
        all_lists[form] = lists[form] = with_labels(lists[form], labels, plain)

    passage = Passage(batch, forms, Shortlists.of(map(all_lists.__getitem__, forms)), model.kinds)
    contest, lemmas = Contest.of(passage, np.arange(len(cases))), passage.shortlists.lemmas
    rows = zip(contest.entries.tolist(), contest.owners.tolist())
    right = np.array([lemmas[entry] == material.pairs[owner][1] for entry, owner in rows])
    answers = contest.of_rows(right)
    contest.labels[right, capitalised.astype(int)] -= 1
    kept = contest.labels.any(1) | (contest.field("probability") > UNLIKELY / 2)
    contest, tags = contest.of_rows(kept), np.array([e.tags for e in material.written], object)
    return Gold(
        contest, prior_of(contest)[0], right[kept].astype(float), answers, capitalised, tags
    )


def _text_to_tag(model: Model, material: Material, training: Training) -> Passage | None:
    sentences = sentences_to_tag(material.texts, {e.sentence for e in material.written})
    return model.passage(TokenBatch.of_sentences(sentences, training.fold)) if sentences else None


def _sample(gold: Gold, scored: set[str], rng: np.random.Generator) -> Gold:
    """Tokens whose forms' shortlists were held out."""
    passage = gold.contest.passage
    usable = np.array([form in scored for form in passage.forms])[gold.contest.types]
    return gold.of_tokens(usable & (rng.random(len(usable)) * usable.sum() < MAX_TOKENS))
