"""What the labelled sentences teach about context."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from unilemma.systems.ranker.context.contest import CAPITAL, LOWER, Contest, Passage
from unilemma.systems.ranker.context.neighbours import KINDS, OFFSETS
from unilemma.systems.ranker.context.network import ContextNetwork, window_keys
from unilemma.systems.ranker.context.tags import UNTAGGED, TagCounts, TagSet
from unilemma.systems.ranker.context.text_tagger import TextTagger
from unilemma.systems.ranker.groups import spread
from unilemma.systems.ranker.hashing import Counts, paired
from unilemma.systems.ranker.storage import stored

NEIGHBOUR_SMOOTHING = 3
NEARNESS = np.array([0.4, 0.8, 0.8, 0.4])  # neighbours are not independent, so each counts for less
MIN_NETWORK_TOKENS = 100
OTHER_POINTS = 0.1  # what a lemma counts if no label gives it to the form with these points
TAG_ERRORS = 0.01  # the share of given tags that is taken to be wrong


class Gold(NamedTuple):
    """Labelled tokens, each as it would be seen without its own label."""

    contest: Contest
    prior: np.ndarray  # [rows]
    right: np.ndarray  # [rows]
    answers: Contest  # a row for each token, with its lemma even where that is not shortlisted
    capitalised: np.ndarray  # [tokens]: whether its label counts as one with a capital
    tags: np.ndarray  # [tokens] of strings

    def of_tokens(self, chosen: np.ndarray) -> "Gold":
        rows = chosen[self.contest.owners]
        own = self.answers.of_rows(chosen), self.capitalised[chosen], self.tags[chosen]
        return Gold(self.contest.of_rows(rows), self.prior[rows], self.right[rows], *own)


@dataclass
class LabelledContext:
    neighbours: Counts = stored("neighbours")  # of each lemma of the forms that have several
    lemma_cases: Counts = stored("lemma_cases")  # each lemma's labels, without and with a capital
    pointed: Counts | None = stored("pointed")  # the labels by their forms' points, if any
    network: ContextNetwork | None = stored("network")
    tag_sets: list[TagSet] = stored("tag_sets")
    tag_counts: list[TagCounts] = stored("tag_counts")
    text_tagger: TextTagger | None = stored("text_tagger")

    @classmethod
    def learn(
        cls, gold: Gold, tag_sets: list[TagSet], pointed: bool, rng: np.random.Generator
    ) -> Self:
        answers, tags = gold.answers, gold.tags.tolist()
        lists = answers.passage.shortlists
        lemmas = np.add.reduceat(lists.fields["labels"].any(1), lists.starts, dtype=np.int64)
        numbers = [tag_set.numbers(tags) for tag_set in tag_sets]
        network = None
        if len(tags) >= MIN_NETWORK_TOKENS:
            windows = window_keys(gold.contest, pointed).whole
            levels = list(zip(numbers, map(len, tag_sets)))
            network = ContextNetwork.learn(
                gold.contest, windows, gold.prior, gold.right, levels, rng
            )
        return cls(
            Counts.of(_neighbour_keys(answers, lemmas[answers.types] > 1).ravel()),
            Counts.of(paired(answers.word_keys["lemma"][answers.distinct], gold.capitalised)),
            Counts.of(_pointed_keys(answers)) if pointed else None,
            network,
            tag_sets,
            [TagCounts.learn(answers, *level) for level in zip(tag_sets, numbers)],
            None,
        )

    def learn_from_text(self, text: Passage, rng: np.random.Generator) -> None:
        if self.network and self.tag_sets:
            counts, pointed = self.tag_counts[-1], bool(self.pointed)
            self.text_tagger = TextTagger.learn(text, self.network, counts, pointed, rng)

    def describe(
        self, contest: Contest, prior: np.ndarray, tags: Sequence[str] | None
    ) -> dict[str, np.ndarray]:
        """Features [rows]. `tags` are those that the tokens were given, if any."""
        cases, owners = contest.cases[contest.owners], contest.owners
        lower, capital = self.lemma_cases[paired(contest.word_keys["lemma"], [[LOWER], [CAPITAL]])]
        leaning = ((capital - lower) / (capital + lower + 1))[contest.distinct]
        features = {
            "labelled neighbours": self._neighbour_lifts(contest),
            "capital, and lemma's case": leaning * (cases == CAPITAL),
            "lower case, and lemma's case": leaning * (cases == LOWER),
        }
        if self.pointed:
            features["same points"] = np.log(self.pointed[_pointed_keys(contest)] + OTHER_POINTS)
        predicted: list[np.ndarray] = []
        if self.network:
            windows = window_keys(contest, bool(self.pointed))
            features["network"], predicted = self.network(contest, windows.whole)
        for level, (tag_set, counts) in enumerate(zip(self.tag_sets, self.tag_counts)):
            # P(lemma | form, tag) / P(lemma | form), to be averaged over the token's tags
            by_lemma = counts(contest)
            ratios = by_lemma / spread(np.add, by_lemma * np.exp(prior)[:, None], owners)
            if predicted:
                features[tag_set.level] = np.log(
                    np.einsum("rt,rt->r", ratios, predicted[level][owners])
                )
            if predicted and self.text_tagger and tag_set is self.tag_sets[-1]:
                lifts = self.text_tagger(windows.around)[owners]
                features["tags by the text"] = np.log(np.einsum("rt,rt->r", by_lemma, lifts))
            if tags is not None:
                given = tag_set.numbers(tags, UNTAGGED)[owners]
                lifts = np.log(ratios[np.arange(len(given)), given] + TAG_ERRORS)
                features[f"given {tag_set.level}"] = lifts * (given != UNTAGGED)
        return features

    def _neighbour_lifts(self, contest: Contest) -> np.ndarray:
        """Naive Bayes, which learns a form's lemmas apart from a handful of examples."""
        lifts = np.zeros(len(contest.owners))
        counted = (self.neighbours[paired(contest.word_keys["pair"], 0)] > 0)[contest.distinct]
        if contest.passage.kinds and counted.any():
            rows = spread(np.logical_or, counted, contest.owners).nonzero()[0]
            counts = self.neighbours[_neighbour_keys(contest, rows)]
            both = spread(np.add, counts, contest.owners[rows])
            overall = (both[:, 1:] + 0.5) / (both[:, :1] + NEIGHBOUR_SMOOTHING)
            likely = (counts[:, 1:] + NEIGHBOUR_SMOOTHING * overall) / (
                counts[:, :1] + NEIGHBOUR_SMOOTHING
            )
            lifts[rows] = np.log(likely / overall) @ NEARNESS
        return lifts


def _pointed_keys(contest: Contest) -> np.ndarray:
    points = contest.passage.points[0, contest.types[contest.owners]]
    return paired(contest.word_keys["lemma"][contest.distinct], points)


def _neighbour_keys(contest: Contest, rows: np.ndarray) -> np.ndarray:
    """[rows, 1 + OFFSETS]: the form and lemma alone, then with each neighbour."""
    kinds = contest.neighbour_kinds[rows]
    slots = np.zeros((len(kinds), 1 + len(OFFSETS)), dtype=np.uint64)
    slots[:, 1:] = 1 + kinds + KINDS * np.arange(len(OFFSETS))
    return paired(contest.word_keys["pair"][contest.distinct[rows], None], slots)
