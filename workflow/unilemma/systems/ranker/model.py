"""A trained ranker: a shortlist for each form, then a choice for each token in its context."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from unilemma.core.example import MAX_WORD_LENGTH, Example
from unilemma.core.grouping import chunks
from unilemma.systems.ranker.candidates import CHUNK, Proposer
from unilemma.systems.ranker.compounds import Compounds
from unilemma.systems.ranker.context import Context, LabelledContexts, classes_of
from unilemma.systems.ranker.hashing import best_within, ranks_within
from unilemma.systems.ranker.scorer import Scorer

SHORTLIST = 4
UNLIKELY = 0.003  # a lemma below this probability is not shortlisted
DOUBT = 0.4  # against a form's labels, the scorer's opinion counts as this many more
REMEMBERED_FORMS = 500_000


class Shortlists(NamedTuple):
    lemmas: np.ndarray  # [forms, SHORTLIST]; empty where a form has fewer
    odds: np.ndarray  # log-probabilities
    classes: np.ndarray  # [forms, SHORTLIST, 2]


@dataclass
class Model:
    proposer: Proposer
    scorer: Scorer
    context: Context | None
    labelled_contexts: LabelledContexts | None
    weights: np.ndarray  # see `tuning`
    reach: float  # how often the right lemma of an unknown form is proposed at all
    labels: dict[str, dict[str, int]]  # form -> lemma without marks -> count
    marked: dict[str, str]  # the labelled lemmas that have compound marks
    compounds: Compounds | None

    def choose(self, tokens: Sequence[Example]) -> tuple[np.ndarray, np.ndarray]:
        """Lemmas, still without compound marks, and their probabilities [tokens, SHORTLIST]."""
        forms = [token.sentence[token.position] for token in tokens]
        rows = self._memory.rows(forms, self._shortlists)
        lemmas, odds, classes = (part[rows] for part in self._memory.shortlists)
        scores = self.weights[0] * odds
        doubtful = np.flatnonzero(np.isfinite(odds[:, 1]))
        if self.context and len(doubtful):
            kinds = self.context.neighbours.around([tokens[i] for i in doubtful.tolist()])
            kinds = kinds.repeat(SHORTLIST, axis=0)
            lifts = np.hstack(list(self.context.fit(classes[doubtful].reshape(-1, 2).T, kinds)))
            scores[doubtful] += (lifts @ self.weights[1:]).reshape(-1, SHORTLIST)
            if self.labelled_contexts:
                doubted = [forms[i] for i in doubtful.tolist()]
                scores[doubtful] += self.labelled_contexts.fit(doubted, lemmas[doubtful], kinds)
        return lemmas, softmax(scores, axis=1)

    def mark(self, lemmas: Sequence[str]) -> list[str]:
        if not self.compounds:
            return list(lemmas)
        known = self._marked
        new = [lemma for lemma in dict.fromkeys(lemmas) if lemma not in known]
        for chunk in chunks(new, CHUNK):
            divided = self.compounds.mark(chunk, self.proposer.vocabulary, self.proposer.sources)
            known.update(zip(chunk, divided))
        marked = [known[lemma] for lemma in lemmas]
        if len(known) > REMEMBERED_FORMS:
            del self._marked
        return marked

    @cached_property
    def _marked(self) -> dict[str, str]:
        return {
            lemma: self.marked.get(lemma, lemma)
            for lemmas in self.labels.values()
            for lemma in lemmas
        }

    @cached_property
    def _memory(self) -> "_Memory":
        return _Memory()

    def _shortlists(self, forms: Sequence[str]) -> Shortlists:
        lists = _empty(len(forms))
        lists.lemmas[:, 0], lists.odds[:, 0] = forms, 0
        # Numbers and signs are their own lemmas, whatever their last characters suggest.
        words = np.flatnonzero(
            [len(f) <= MAX_WORD_LENGTH and any(map(str.isalpha, f)) for f in forms]
        )
        if len(words):
            candidates = self.proposer([forms[i] for i in words.tolist()])
            classes = np.zeros((2, len(candidates.owners)), dtype=np.int16)
            if self.context:
                candidates.features.update(
                    self.context.describe(candidates, self.proposer.vocabulary)
                )
                classes = self.context.find(classes_of(candidates))
            found = self.scorer(candidates.features, candidates.owners)
            best = best_within(candidates.owners, found, SHORTLIST)
            best = best[found[best] > UNLIKELY]
            places = words[candidates.owners[best]], ranks_within(candidates.owners[best])
            lists.lemmas[places] = [candidates.lemmas.strings[i] for i in best.tolist()]
            lists.odds[places], lists.classes[places] = np.log(found[best]), classes.T[best]
        for row, form in enumerate(forms):
            if form in self.labels:
                _include_labels(lists, row, self.labels[form])
        return lists


def _include_labels(lists: Shortlists, row: int, counts: dict[str, int]) -> None:
    lemmas, odds, classes = (part[row] for part in lists)
    weights = {lemma: DOUBT * np.exp(value) for lemma, value in zip(lemmas, odds) if lemma}
    known_classes = dict(zip(lemmas, classes.copy()))
    for lemma, count in counts.items():
        weights[lemma] = weights.get(lemma, 0) + count
    lemmas[:], odds[:] = "", -np.inf
    for place, lemma in enumerate(sorted(weights, key=lambda key: -weights[key])[:SHORTLIST]):
        lemmas[place], classes[place] = lemma, known_classes.get(lemma, -1)
        odds[place] = np.log(weights[lemma] / sum(weights.values()))


def _empty(count: int) -> Shortlists:
    shape = count, SHORTLIST
    return Shortlists(
        np.full(shape, "", dtype=object),
        np.full(shape, -np.inf, np.float32),
        np.full((*shape, 2), -1, np.int16),
    )


class _Memory:
    """The shortlists of the forms met so far, since running text repeats most of its words."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.shortlists = _empty(0)

    def rows(
        self, forms: Sequence[str], compute: Callable[[Sequence[str]], Shortlists]
    ) -> np.ndarray:
        if len(self.numbers) > REMEMBERED_FORMS:
            self.numbers, self.shortlists = {}, _empty(0)
        if new := [form for form in dict.fromkeys(forms) if form not in self.numbers]:
            parts = map(compute, chunks(new, CHUNK))
            self.shortlists = Shortlists(*map(np.concatenate, zip(self.shortlists, *parts)))
            self.numbers.update(zip(new, range(len(self.numbers), len(self.numbers) + len(new))))
        return np.fromiter(map(self.numbers.__getitem__, forms), np.int64, len(forms))
