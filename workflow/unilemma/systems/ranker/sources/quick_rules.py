"""A few candidates by the cheapest means: the form's last letters, the tables, and known stems."""

import numpy as np

from unilemma.systems.ranker.edits import UNCHANGED, cuts_of, rules_of
from unilemma.systems.ranker.groups import best_within
from unilemma.systems.ranker.hashing import POWERS, Words, beginnings
from unilemma.systems.ranker.knowledge import TABLES, TEXT, Knowledge
from unilemma.systems.ranker.sources.affixes import (
    FLOOR,
    LIKELY_PREFIX,
    rule_keys,
    rules_by_key,
    sums_by_key,
)
from unilemma.systems.ranker.sources.base import Proposals

MAX_RULES, LIKELY_RULE = 8, 0.01  # more cost time, and settle no more forms
# The commonest endings are tried after every stem, for the few that make well-known lemmas.
STEM_ENDINGS, STEM_RULES, MIN_STEM, MIN_LEMMA_FORMS = 8, 3, 2, 1.5
PREFIX_LETTERS = 4


def propose_quickly(forms: Words, knowledge: Knowledge) -> Proposals:
    """Grouped by form. No beginning is changed, but a detail says how likely that is right."""
    evidence = knowledge.evidence
    by_suffix = {name: e.suffixes.predict(forms) for name, e in evidence.items()}
    listed = rule_keys(*evidence[TABLES].listed_rules(forms.hashes))
    certain = rule_keys(np.arange(len(forms)), UNCHANGED), listed, _by_stem(forms, knowledge)
    keys, sums = sums_by_key(
        [*(rule_keys(f.rows, f.rules) for f in by_suffix.values()), np.concatenate(certain)],
        [found.shares for found in by_suffix.values()],
    )
    (rows, rules), mean = rules_by_key(keys), sums[:-1].mean(0)
    likely = (mean > LIKELY_RULE) & (cuts_of(rules) < forms.lengths[rows])
    kept = (likely | (sums[-1] > 0)).nonzero()[0]
    kept = kept[best_within(rows[kept], mean[kept] + sums[-1, kept], MAX_RULES)]
    rows, rules, cuts = rows[kept], rules[kept], cuts_of(rules[kept])
    backwards = beginnings(forms.strings, PREFIX_LETTERS)
    same_prefix = evidence[TEXT].prefixes.probability_unchanged(backwards, PREFIX_LETTERS)
    details = {
        "rule": rules,
        "stem": forms.stems[rows, np.minimum(cuts, forms.depth)],
        "prefix": np.log(same_prefix + LIKELY_PREFIX)[rows],
        **dict(zip(by_suffix, np.log(sums[:-1, kept] + FLOOR))),
        **{f"{name} depth": found.depths[rows] - cuts for name, found in by_suffix.items()},
    }
    lemmas = Words(knowledge.edits.apply(forms.strings, rows, rules))
    return Proposals(rows, lemmas, mean[kept] + FLOOR, details)


def _by_stem(forms: Words, knowledge: Knowledge) -> np.ndarray:
    """The keys of rules that lead to the text's lemmas, after however rare a chain of suffixes."""
    endings = Words(knowledge.edits.endings[:STEM_ENDINGS], 0)
    rows, cuts = (np.arange(1, forms.depth + 1) <= forms.lengths[:, None] - MIN_STEM).nonzero()
    cuts += 1
    lemmas = forms.stems[rows, cuts][:, None] * POWERS[endings.lengths] + endings.hashes
    counts = knowledge.evidence[TEXT].lemmas[lemmas]
    places, added = (counts > MIN_LEMMA_FORMS).nonzero()
    rows, cuts, counts = rows[places], cuts[places], counts[places, added]
    # An ending that starts with the letter just cut is a shorter cut in disguise.
    initials = endings.codes[added, endings.lengths[added] - 1]
    kept = (initials != forms.codes[rows, cuts - 1]).nonzero()[0]
    kept = kept[best_within(rows[kept], np.log(counts[kept]) - cuts[kept], STEM_RULES)]
    return rule_keys(rows[kept], rules_of(added[kept], cuts[kept]))
