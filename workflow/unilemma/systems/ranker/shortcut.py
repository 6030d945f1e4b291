"""Spares the ranker those new forms whose ending leaves no doubt.

The self-labelled text is the ranker's own answers. Where it gives one rule to nearly all words with
some ending, scoring another such word would only give that rule again.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from unilemma.systems.ranker.context.neighbours import classes_of
from unilemma.systems.ranker.hashing import Words
from unilemma.systems.ranker.knowledge import TABLES, TEXT, Knowledge
from unilemma.systems.ranker.shortlists import SEPARATOR, Shortlist, shortlist

THRESHOLDS = 0.95, 0.97, 0.98, 0.99  # on the rule's probability; a model takes the lowest it can
# The share of new forms whose lemma it may change. About as many changes are right as wrong.
MAX_CHANGED = 0.004
_MOST_PROBABLE = 0.999  # a prior of 1 stands for a form without letters


def by_ending(forms: Sequence[str], knowledge: Knowledge, threshold: float) -> dict[str, Shortlist]:
    """The shortlists of those forms that the tables lack and whose rule is this probable."""
    words = Words(forms)
    found = knowledge.evidence[TEXT].suffixes.predict(words)
    keys, same = np.unique((found.rows << 32) + found.rules, return_inverse=True)
    probabilities = np.bincount(same, found.shares).clip(max=_MOST_PROBABLE)
    unlisted = knowledge.evidence[TABLES].forms[words.hashes] == 0
    sure = (probabilities > threshold) & unlisted[keys >> 32]
    rows, rules, probabilities = keys[sure] >> 32, keys[sure] & 0xFFFFFFFF, probabilities[sure]
    lemmas = knowledge.edits.apply(forms, rows, rules)
    classes = np.full((len(rows), 2), -1)
    if knowledge.text_context:
        classes = knowledge.text_context.find(classes_of(words, rows, Words(lemmas, 2), rules))
    lists = shortlist(rows, lemmas, probabilities, np.log(probabilities), classes)
    return {forms[row]: best for row, best in zip(rows.tolist(), lists) if best[0]}


def lowest_threshold(scored: Mapping[str, Shortlist], knowledge: Knowledge) -> float | None:
    """`scored` has the full ranker's shortlists, for words that were not self-labelled."""
    for threshold in THRESHOLDS:
        quick = by_ending(list(scored), knowledge, threshold)
        changed = sum(scored[f][0].partition(SEPARATOR)[0] != best[0] for f, best in quick.items())
        if changed <= MAX_CHANGED * len(scored):
            return threshold
    return None
