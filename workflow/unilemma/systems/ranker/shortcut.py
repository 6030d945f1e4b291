"""Spares the full ranker those new forms that a small scorer, distilled from it, can settle.

It sees fewer candidates and only the cheap features. Its probabilities need not sum to 1: the rest
is for a lemma that only the full ranker would propose.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Self

import numpy as np

from unilemma.systems.ranker.candidates import merge
from unilemma.systems.ranker.features import RETIRED, Described, available, describe
from unilemma.systems.ranker.groups import best_within, open_softmax_within
from unilemma.systems.ranker.hashing import Words
from unilemma.systems.ranker.knowledge import TABLES, Knowledge
from unilemma.systems.ranker.scorer import PRIOR_WEIGHT, Recipe, Rows, ScoringNetwork
from unilemma.systems.ranker.shortlists import Shortlist, probabilities_of, shortlist
from unilemma.systems.ranker.sources import AFFIXES
from unilemma.systems.ranker.sources.quick_rules import propose_quickly
from unilemma.systems.ranker.storage import stored

# With this many examples, dropout gains nothing.
RECIPE = Recipe(
    hidden=64, batch=128, epochs=20, max_steps=3000, rate=0.01, input_dropout=0, hidden_dropout=0
)
HEAD_START = 3  # on the scores of the candidates, against the 0 of any other lemma
HELD_OUT = 0.2  # the share of the forms that set the threshold
# The regret is the share of new forms that the full ranker expects to get right where the shortcut
# does not. Up to a fifth of a text's tokens are new forms, so this is a tenth of a point.
MAX_REGRET = 0.005
MIN_PROBABILITY = 0.35  # below it, the shortlist and its confidence would be poor
MIN_SETTLED = 0.3  # a shortcut that settles fewer of the forms costs more time than it saves
# Features that a new form lacks, that its source does not give, or that gain less than they cost
_WITHOUT = {
    *("letters only", "prefix changed", "chain", "network", "form count", "count ratio"),
    *("form capitals", "capitals gap", "rule context", "lemma context"),
    *("labels listed", "labels inflected", "labels head", "tables head", "text listed"),
    *("labels short ending", "tables short ending", "text short ending"),
}


@dataclass
class Shortcut:
    features: list[str] = stored("features")
    network: ScoringNetwork = stored("network")
    threshold: float = stored("threshold")  # on the best lemma's probability

    @classmethod
    def learn(cls, scored: Mapping[str, Shortlist], knowledge: Knowledge, seed: int) -> Self | None:
        """`scored` has the full ranker's shortlists, for forms that `knowledge` has not met."""
        forms = list(scored)
        candidates = _candidates(forms, knowledge)
        answers = list(map(probabilities_of, scored.values()))
        features, owners = list(available(candidates, RETIRED | _WITHOUT)), candidates.owners
        pairs = zip(owners.tolist(), candidates.lemmas.strings)
        wanted = np.array([answers[owner].get(lemma, 0) for owner, lemma in pairs])
        rows = Rows(features, describe(candidates, features), owners, wanted)
        rng = np.random.default_rng(seed)
        held = rng.random(len(forms)) < HELD_OUT
        seen = ~held[owners]
        start = _start(candidates)[seen]
        network = ScoringNetwork.fit(rows.take(seen), start, rng, RECIPE, is_open=True)
        shortcut = cls(features, network, 1.0)
        found = shortcut._probabilities(candidates, rows.matrix)
        best = best_within(owners, found, 1)
        regrets = np.array([max(answer.values()) for answer in answers]) - wanted[best]
        threshold = _lowest_threshold(found[best[held]], regrets[held])
        settled = np.mean(found[best] > threshold)
        return replace(shortcut, threshold=threshold) if settled >= MIN_SETTLED else None

    def shortlists(self, forms: Sequence[str], knowledge: Knowledge) -> dict[str, Shortlist]:
        """Those of the forms that it settles."""
        candidates = _candidates(forms, knowledge)
        owners, matrix = candidates.owners, describe(candidates, self.features)
        found = self._probabilities(candidates, matrix)
        best = best_within(owners, found, 1)
        # Small tables may list none of the forms that it learned from, so it may not overrule them.
        overrules = matrix[best, self.features.index(f"{TABLES} listed")] == 0
        settled = (found[best] > self.threshold) & ~overrules
        if not settled.any():
            return {}
        # In the full ranker's prior, its network counts as much as each model of suffixes.
        count = len(knowledge.evidence)
        prior = np.log((count * np.exp(candidates.prior) + found) / (count + 1))
        lists = shortlist(owners, candidates.lemmas.strings, found, prior, candidates.classes)
        return dict(compress(zip(forms, lists), settled.tolist()))

    def _probabilities(self, candidates: Described, matrix: np.ndarray) -> np.ndarray:
        return open_softmax_within(_start(candidates) + self.network(matrix), candidates.owners)


def _candidates(forms: Sequence[str], knowledge: Knowledge) -> Described:
    words = Words(forms)
    return Described(merge(words, {AFFIXES: propose_quickly(words, knowledge)}, knowledge))


def _start(candidates: Described) -> np.ndarray:
    return PRIOR_WEIGHT * candidates.prior + HEAD_START


def _lowest_threshold(probabilities: np.ndarray, regrets: np.ndarray) -> float:
    """Above it, the regrets come to no more than MAX_REGRET a form."""
    order = (-probabilities).argsort()
    too_costly = regrets[order].cumsum() > MAX_REGRET * len(order)
    return float(probabilities[order][too_costly].max(initial=MIN_PROBABILITY))
