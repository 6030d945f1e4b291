"""Chooses a token's lemma from its shortlist, by its form's labels and by its context."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from unilemma.systems.ranker.context.contest import CAPITAL, Contest, Passage
from unilemma.systems.ranker.context.labelled import Gold, LabelledContext
from unilemma.systems.ranker.context.neighbours import OFFSETS, TextContext
from unilemma.systems.ranker.context.priors import SETTLED, prior_of, settled_rows
from unilemma.systems.ranker.context.tags import TagSet
from unilemma.systems.ranker.groups import softmax_within
from unilemma.systems.ranker.logistic import fit_choice
from unilemma.systems.ranker.storage import stored

FOLDS = 4
PULL = 30  # toward the default weights, since a thousand labels show few ambiguous tokens
TEXT_FEATURES = [f"text {kind} {offset:+}" for kind in ("rule", "lemma") for offset in OFFSETS]
# The features, whose names are stored in models, with about the weights that treebanks give them.
DEFAULTS: Mapping[str, float] = {
    "prior": 1,
    "prior if labelled": 0,
    "scorer if labelled": 0,
    "is a label": 0,
    "capital, and unchanged": 0,
    **dict(zip(TEXT_FEATURES, (0.2, 0.5, 0.45, 0.2, 0.1, 0.25, 0.25, 0.1))),
    "labelled neighbours": 0.5,
    "capital, and lemma's case": 0.5,
    "lower case, and lemma's case": -0.5,
    "same points": 1.2,
    "network": 0.1,
    "part of speech": 0.35,
    "features": 0.2,
    "tags by the text": 0.4,
}
GIVEN_TAGS: Mapping[str, float] = {"given part of speech": 1, "given features": 0.4}
FEATURES = [*DEFAULTS, *GIVEN_TAGS]
# A list of types cannot show how seldom context rightly overrules a label. So a label starts with
# this weight, which fades as tokens of labelled forms do show it: to half at this many.
UNTRIED_LABEL, UNTRIED_TOKENS = 1.0, 100
# The network takes an eighth of the time to lemmatize, and a list of types without tags seldom
# repays that. It is kept there if it raises the held-out log-likelihood by this much.
MIN_NETWORK_GAIN = 10


@dataclass
class Chooser:
    weights: dict[str, float] = stored("weights")
    weights_with_tags: dict[str, float] = stored("weights_with_tags")
    labelled: LabelledContext | None = stored("labelled")
    settled_from: float = stored("settled_from")  # the prior from which it is not asked

    def __call__(
        self, contest: Contest, text: TextContext | None, tags: Sequence[str] | None
    ) -> np.ndarray:
        """Probabilities [rows]. `tags` are those that the tokens were given, if any."""
        features = _describe(contest, text, self.labelled, tags)
        names, owners = list(features), contest.owners
        matrix = np.array(list(features.values()))
        scores = _weights(self.weights, names) @ matrix
        if tags is not None:
            tagged = np.array(list(map(bool, tags)), dtype=bool)[owners]
            scores = np.where(tagged, _weights(self.weights_with_tags, names) @ matrix, scores)
        return softmax_within(scores, owners)

    @classmethod
    def learn(
        cls,
        gold: Gold,
        text: TextContext | None,
        tag_sets: list[TagSet] | None,
        untagged: Passage | None,
        pointed: bool,
        rng: np.random.Generator,
    ) -> tuple[Self, np.ndarray]:
        """Also returns the rows' probabilities, each by models that have not seen its fold.

        Without `tag_sets`, not even an empty list, nothing is learned from the labels' contexts.
        `untagged` is a part of the text, for the `TextTagger`.
        """
        contest = gold.contest
        # A fold is one stretch of the labels, as new text is from other documents.
        folds = np.arange(len(contest.tokens)) * FOLDS // len(contest.tokens)
        matrix = np.zeros((len(contest.owners), len(FEATURES)))

        def learn_context(chosen: np.ndarray) -> LabelledContext | None:
            if tag_sets is None or not chosen.any():
                return None
            return LabelledContext.learn(gold.of_tokens(chosen), tag_sets, pointed, rng)

        labelled = learn_context(folds >= 0)
        if labelled and untagged:
            labelled.learn_from_text(untagged, rng)
        for fold in np.unique(folds):
            held, others = gold.of_tokens(folds == fold), learn_context(folds != fold)
            if labelled and others:  # it has seen no labelled sentence, so the folds can share it
                others.text_tagger = labelled.text_tagger
            features = _describe(held.contest, text, others, held.tags.tolist())
            for name, values in features.items():
                matrix[folds[contest.owners] == fold, FEATURES.index(name)] = values

        if labelled and labelled.network and not tag_sets:
            without = matrix.copy()
            without[:, FEATURES.index("network")] = 0
            if _log_likelihood(matrix, gold) - _log_likelihood(without, gold) <= MIN_NETWORK_GAIN:
                matrix, labelled.network = without, None
        weights = _fit(matrix, gold, DEFAULTS)
        with_tags = _fit(matrix, gold, {**DEFAULTS, **GIVEN_TAGS})
        settled = settled_rows(contest, gold.prior)
        scores = np.where(settled, gold.prior, matrix @ _weights(weights, FEATURES))
        chooser = cls(weights, with_tags, labelled, SETTLED)
        return chooser, softmax_within(scores, contest.owners)


def _fit(matrix: np.ndarray, gold: Gold, defaults: Mapping[str, float]) -> dict[str, float]:
    """The weights of the features that have defaults, from `matrix` [rows, FEATURES]."""
    contest, start = gold.contest, np.array(list(defaults.values()))
    tried = len(np.unique(contest.owners[contest.labels.any(1)]))
    start[FEATURES.index("is a label")] += UNTRIED_LABEL * UNTRIED_TOKENS / (UNTRIED_TOKENS + tried)
    found = fit_choice(matrix[:, : len(defaults)], contest.owners, gold.right, start, PULL)
    return dict(zip(defaults, found.round(4).tolist()))


def _log_likelihood(matrix: np.ndarray, gold: Gold) -> float:
    scores = matrix @ _weights(_fit(matrix, gold, DEFAULTS), FEATURES)
    return float(gold.right @ np.log(softmax_within(scores, gold.contest.owners) + 1e-12))


def _weights(weights: Mapping[str, float], names: Sequence[str]) -> np.ndarray:
    return np.array([weights.get(name, 0) for name in names])


def _describe(
    contest: Contest,
    text: TextContext | None,
    labelled: LabelledContext | None,
    tags: Sequence[str] | None,
) -> dict[str, np.ndarray]:
    prior, labels = prior_of(contest)
    unchanged = contest.word_keys["unchanged"][contest.distinct] > 0
    features = {
        "prior": prior,
        "prior if labelled": prior * (labels > 0),
        "scorer if labelled": np.log(contest.field("probability").astype(np.float32))
        * (labels > 0),
        "is a label": contest.labels.any(1),
        "capital, and unchanged": unchanged & (contest.cases[contest.owners] == CAPITAL),
    }
    if text:
        lifts = text.lifts_of(contest.field("classes"), contest.neighbour_kinds[:, None])
        features |= zip(TEXT_FEATURES, lifts.reshape(len(prior), -1).T)
    return features | (labelled.describe(contest, prior, tags) if labelled else {})
