"""How likely a form's lemmas are before its context is read, and where that settles the choice."""

import numpy as np

from unilemma.systems.ranker.context.contest import Contest, Passage
from unilemma.systems.ranker.groups import spread

SCORER_AS_LABELS = 0.4  # against a form's labels, the scorer's opinion counts as this many more
# [token's case, label's case]: how much a label counts. `Waren` says little about `waren`.
CASE_MATCH = np.array([[1, 0.15], [0.15, 1], [1, 1]], dtype=np.float32)
# From this prior on, context overturns a lemma as often wrongly as rightly, so it is not read.
# Given tags, and labels that give the form other lemmas too, are worth reading for longer.
SETTLED, SURELY_SETTLED = 0.9, 0.99


def prior_of(contest: Contest) -> tuple[np.ndarray, np.ndarray]:
    """[rows]: each lemma's log-probability without context, and its form's number of labels."""
    counts = np.einsum("rc,rc->r", contest.labels, CASE_MATCH[contest.cases[contest.owners]])
    shares = _shares(counts, contest.field("probability"), contest.owners)
    return np.log(shares), spread(np.add, counts, contest.owners)


def settled_entries(passage: Passage, threshold: float) -> np.ndarray:
    """[tokens]: each one's place among the shortlists if its prior decides, or else -1."""
    lists = passage.shortlists
    labels, owners = lists.fields["labels"].astype(np.float32), lists.all_owners
    shares = _shares(labels @ CASE_MATCH.T, lists.fields["probability"][:, None], owners)
    entries, cases = (shares >= _thresholds(labels, owners, threshold)[:, None]).nonzero()
    settled = np.full((len(lists.sizes), len(CASE_MATCH)), -1)
    settled[owners[entries], cases] = entries
    return settled[passage.batch.types, passage.cases]


def settled_rows(contest: Contest, prior: np.ndarray) -> np.ndarray:
    """The same for training, whose tokens have their own labels taken away: [rows] of flags."""
    decides = np.exp(prior) >= _thresholds(contest.labels, contest.owners, SETTLED)
    return spread(np.logical_or, decides, contest.owners)


def _shares(counts: np.ndarray, probabilities: np.ndarray, owners: np.ndarray) -> np.ndarray:
    weights = counts + SCORER_AS_LABELS * probabilities.astype(np.float32)
    return weights / spread(np.add, weights, owners)


def _thresholds(labels: np.ndarray, owners: np.ndarray, threshold: float) -> np.ndarray:
    lemmas = np.bincount(owners, labels[:, 0] + labels[:, 1] > 0)
    return np.where(lemmas > 1, max(threshold, SURELY_SETTLED), threshold)[owners]
