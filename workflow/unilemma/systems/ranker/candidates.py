"""Merges the sources' proposals, and prunes them to the candidates that are worth describing."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from unilemma.systems.ranker.groups import best_within, spread
from unilemma.systems.ranker.hashing import Words, hashes, paired
from unilemma.systems.ranker.knowledge import Knowledge
from unilemma.systems.ranker.letters import without_points
from unilemma.systems.ranker.sources import AFFIXES
from unilemma.systems.ranker.sources.base import Proposals
from unilemma.systems.ranker.vocabulary import FormsInText

CANDIDATES = 10  # for each form, and a few more for each further source
CANDIDATES_PER_SOURCE = 2
MARGIN = 9  # a candidate this far behind the best, in log-probability, is hardly ever right
# What pruning adds to a log-probability. Being a known word counts for much.
KNOWN_LEMMA_BONUS, IN_TEXT_BONUS, LISTED_BONUS, UNCHANGED_BONUS = 2, 1.5, 5, 3
MIN_SUPPORT = 0.5  # self-labelled forms count by their probability


@dataclass
class Candidates:
    """Grouped by form, in the forms' order. Every form has at least one."""

    knowledge: Knowledge
    forms: Words
    owners: np.ndarray  # [candidates]: which form
    lemmas: Words
    prior: np.ndarray  # [candidates]: the logarithm of the sources' mean probability
    proposals: Mapping[str, Proposals]  # by source
    origins: dict[str, np.ndarray]  # [candidates]: where among a source's proposals, or -1

    def detail(self, source: str, name: str, absent: float = np.nan) -> np.ndarray:
        origins, values = self.origins[source], self.proposals[source].details[name]
        if len(self.origins) == 1:
            return values[origins]
        return np.append(values, absent)[origins]

    def take(self, rows: np.ndarray) -> "Candidates":
        origins = {name: values[rows] for name, values in self.origins.items()}
        parts = self.owners[rows], self.lemmas.take(rows), self.prior[rows]
        return Candidates(self.knowledge, self.forms, *parts, self.proposals, origins)

    @cached_property
    def form_hashes(self) -> np.ndarray:
        return self.forms.hashes[self.owners]

    @cached_property
    def pair_hashes(self) -> np.ndarray:
        return paired(self.form_hashes, self.lemmas.hashes)

    @cached_property
    def unchanged(self) -> np.ndarray:
        return self.form_hashes == self.lemmas.hashes

    @cached_property
    def forms_in_text(self) -> FormsInText:
        return self.knowledge.vocabulary.find_forms(self.forms.hashes)

    @cached_property
    def form_in_text(self) -> np.ndarray:
        return self.forms_in_text.rows[self.owners]

    @cached_property
    def _as_in_text(self) -> np.ndarray:
        """The lemmas' hashes, without any points that only lemmas have."""
        if not self.knowledge.letters.pointed_lemmas:
            return self.lemmas.hashes
        return hashes(list(map(self.knowledge.letters.unpointed, self.lemmas.strings)))

    @cached_property
    def spelled_like_form(self) -> np.ndarray:
        return self._as_in_text == self.form_hashes

    @cached_property
    def lemma_in_text(self) -> np.ndarray:
        rows = self.knowledge.vocabulary.find(self._as_in_text)
        return np.where(self.spelled_like_form, self.form_in_text, rows)

    @cached_property
    def rules(self) -> np.ndarray:
        """Each candidate as a cut and an ending, however it was proposed."""
        origins = self.origins[AFFIXES]
        rules, others = self.proposals[AFFIXES].details["rule"][origins], (origins < 0).nonzero()[0]
        if len(others):
            forms, lemmas = self.forms.strings, self.lemmas.strings
            pairs = (
                (forms[o], lemmas[i]) for i, o in zip(others.tolist(), self.owners[others].tolist())
            )
            rules[others] = self.knowledge.edits.known_rules(pairs)
        return rules


def merge(forms: Words, proposals: Mapping[str, Proposals], knowledge: Knowledge) -> Candidates:
    parts = list(proposals.values())
    if len(parts) == 1:
        owners, lemmas, probabilities, _ = parts[0]
        origins = dict.fromkeys(proposals, np.arange(len(owners)))
    else:
        keys = np.concatenate([paired(part.owners, part.lemmas.hashes) for part in parts])
        _, firsts, same = np.unique(keys, return_index=True, return_inverse=True)
        owners = np.concatenate([part.owners for part in parts])[firsts]
        strings = [lemma for part in parts for lemma in part.lemmas.strings]
        lemmas = Words([strings[i] for i in firsts.tolist()])
        probabilities = np.bincount(same, np.concatenate([part.probabilities for part in parts]))
        origins = {name: np.full(len(firsts), -1) for name in proposals}
        ends = np.cumsum([len(part.owners) for part in parts])
        for name, places in zip(proposals, np.split(same, ends)):
            origins[name][places] = np.arange(len(places))
    prior = np.log(probabilities / len(parts))
    return Candidates(knowledge, forms, owners, lemmas, prior, proposals, origins)


def prune(found: Candidates) -> Candidates:
    knowledge, lemmas = found.knowledge, found.lemmas
    known = np.zeros(len(lemmas), dtype=bool)
    for evidence in knowledge.evidence.values():
        known |= evidence.support(found.pair_hashes, lemmas.hashes) > MIN_SUPPORT
    if knowledge.dictionary:
        known |= knowledge.dictionary[lemmas.hashes] > 0
    listed = found.detail(AFFIXES, "listed", 0) > 0
    scores = found.prior + KNOWN_LEMMA_BONUS * known + IN_TEXT_BONUS * (found.lemma_in_text >= 0)
    scores += LISTED_BONUS * listed + UNCHANGED_BONUS * found.unchanged
    rows = (listed | _share_a_letter(found)).nonzero()[0]
    count = CANDIDATES + CANDIDATES_PER_SOURCE * (len(found.proposals) - 1)
    rows = rows[best_within(found.owners[rows], scores[rows], count)]
    best = spread(np.maximum, scores[rows], found.owners[rows])
    return found.take(rows[scores[rows] > best - MARGIN])


def _share_a_letter(found: Candidates) -> np.ndarray:
    """A lemma with nothing of its form is some other word's."""
    forms, lemmas, owners = found.forms, found.lemmas, found.owners
    initials = lemmas.codes[np.arange(len(lemmas)), lemmas.lengths - 1]
    shared = initials == forms.codes[np.arange(len(forms)), forms.lengths - 1][owners]
    doubtful = (~shared).nonzero()[0]
    letters = forms.codes[owners[doubtful]]
    shared[doubtful] = ((letters == initials[doubtful, None]) & (letters > 0)).any(1)
    doubtful = (~shared).nonzero()[0]
    shared[doubtful] = [
        not set(without_points(forms.strings[owner])).isdisjoint(without_points(lemmas.strings[i]))
        for i, owner in zip(doubtful.tolist(), owners[doubtful].tolist())
    ]
    return shared
