"""Candidates by affix rules: those listed for the form, and those that its ending suggests."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from unilemma.systems.ranker.edits import LONGEST_CUT, UNCHANGED, affixes_of, cuts_of, rules_of
from unilemma.systems.ranker.evidence import PREFIX_DEPTH
from unilemma.systems.ranker.groups import best_within
from unilemma.systems.ranker.hashing import Words, beginnings, paired
from unilemma.systems.ranker.knowledge import LABELS, TABLES, Knowledge
from unilemma.systems.ranker.rule_network import CutEncoder, Families, RuleNetwork
from unilemma.systems.ranker.sources.base import Proposals, Source
from unilemma.systems.ranker.storage import stored

FLOOR = 1e-5  # added to probabilities before their logarithm
# How probable a model must find a rule to propose it. Lower ones add time, but no right lemmas.
LIKELY_BY_NETWORK, LIKELY_BY_SUFFIX, LIKELY_PREFIX = 3e-4, 3e-3, 0.01
MAX_RULES = 20  # for each form
LIKELY_PARENT = 0.01  # a proposal this probable is looked up as a form in its turn
CHAIN_WEIGHT = 0.1  # most lemmas that are also listed as forms are still the right ones
LISTED_FACTOR = np.exp(2)  # on the probability of a lemma that the tables give the form


class _Rules(NamedTuple):
    """Distinct, and sorted by row and rule."""

    rows: np.ndarray  # which base
    rules: np.ndarray
    probabilities: dict[str, np.ndarray]  # by model
    listed: np.ndarray  # whether the tables have it


@dataclass
class AffixRules(Source):
    encoder: CutEncoder = stored("encoder")
    networks: dict[str, RuleNetwork] = stored("networks")

    def propose(self, forms: Words, knowledge: Knowledge) -> Proposals:
        base_owners, bases, prefix_scores = _bases(forms, knowledge)
        found, depths = self._rules(forms, bases, knowledge)
        mean = sum(found.probabilities.values()) / len(found.probabilities)
        mean = mean * np.exp(prefix_scores)[found.rows]
        certain = found.listed | (found.rules == UNCHANGED)
        kept = best_within(base_owners[found.rows], mean + certain, MAX_RULES)
        rows, rules = found.rows[kept], found.rules[kept]
        spelled = knowledge.edits.apply(bases.strings, rows, rules)

        parents, parent_rules, shares, chained = _chains(spelled, rules, mean[kept], knowledge)
        cuts = np.minimum(cuts_of(rules[parents]) + cuts_of(parent_rules), LONGEST_CUT)
        rows = np.concatenate([rows, rows[parents]])
        rules = np.concatenate([rules, rules_of(affixes_of(parent_rules), cuts)])
        lemmas, owners = Words(spelled + chained), base_owners[rows]

        # Of the ways to one lemma, the most probable describes it.
        origins = np.concatenate([kept, np.full(len(parents), -1)])
        direct, listed = (_or_zero(values, origins) for values in (mean, found.listed))
        order = (-direct - listed).argsort(kind="stable")
        keys = paired(owners, lemmas.hashes)
        distinct, firsts = np.unique(keys[order], return_index=True)
        chains = np.bincount(distinct.searchsorted(keys[len(kept) :]), shares, len(distinct))
        best = order[firsts]
        rows, rules, origins, listed = rows[best], rules[best], origins[best], listed[best]
        cuts = cuts_of(rules)
        details = {
            "rule": rules,
            "listed": listed,
            "stem": bases.stems[rows, np.minimum(cuts, bases.depth)],
            "prefix": prefix_scores[rows],
            "prefix changed": rows >= len(forms),
            "chain": np.log(chains + FLOOR),
            **{k: np.log(_or_zero(v, origins) + FLOOR) for k, v in found.probabilities.items()},
            **{f"{name} depth": values[rows] - cuts for name, values in depths.items()},
        }
        probabilities = (direct[best] + CHAIN_WEIGHT * chains + FLOOR) * LISTED_FACTOR**listed
        return Proposals(owners[best], lemmas.take(best), probabilities, details)

    def _rules(
        self, forms: Words, bases: Words, knowledge: Knowledge
    ) -> tuple[_Rules, dict[str, np.ndarray]]:
        """Every rule that some model finds likely. Also how long a suffix each model knew."""
        evidence = knowledge.evidence
        by_suffix = {name: e.suffixes.predict(bases) for name, e in evidence.items()}
        listed = {
            k: rule_keys(*e.listed_rules(forms.hashes)) for k, e in evidence.items() if k != LABELS
        }
        cuts = self.encoder.cuts(bases, knowledge.vocabulary)
        families = Families.of(cuts, knowledge.vocabulary)
        starts, owners = cuts.starts, np.arange(len(bases)).repeat(cuts.counts)
        by_network = {
            name: network.predict(cuts, families) for name, network in self.networks.items()
        }
        likeliest = np.maximum.reduce(list(by_network.values()))
        places, endings = np.divmod(
            np.flatnonzero(likeliest > LIKELY_BY_NETWORK), likeliest.shape[1]
        )
        certain = [
            rule_keys(np.arange(len(bases)), UNCHANGED),
            rule_keys(owners[places], rules_of(endings, places - starts[owners[places]])),
            *listed.values(),
        ]
        entries = [rule_keys(found.rows, found.rules) for found in by_suffix.values()]
        keys, sums = sums_by_key(
            [*entries, np.concatenate(certain)], [found.shares for found in by_suffix.values()]
        )
        kept = (sums.max(0) > LIKELY_BY_SUFFIX).nonzero()[0]
        keys, probabilities = keys[kept], dict(zip(by_suffix, sums[:, kept]))
        rows, rules = rules_by_key(keys)
        endings, lengths = affixes_of(rules), cuts_of(rules)
        scored = (lengths < cuts.counts[rows]) & (endings < likeliest.shape[1])
        cells = ((starts[rows] + lengths) * likeliest.shape[1] + endings) * scored
        probabilities |= {name: found.take(cells) * scored for name, found in by_network.items()}
        in_tables = np.zeros(len(keys), dtype=bool)
        in_tables[keys.searchsorted(listed[TABLES])] = True
        depths = {name: found.depths for name, found in by_suffix.items()}
        return _Rules(rows, rules, probabilities, in_tables), depths


def _bases(forms: Words, knowledge: Knowledge) -> tuple[np.ndarray, Words, np.ndarray]:
    """The forms, then what likely changes of prefix leave of them: whose each base is, the
    bases, and their log-probabilities."""
    everyone = np.arange(len(forms))
    if len(knowledge.edits.prefixes) == 1:
        return everyone, forms, np.zeros(len(forms))
    backwards = beginnings(forms.strings, PREFIX_DEPTH)
    found = [evidence.prefixes.predict(backwards) for evidence in knowledge.evidence.values()]
    entries = [*(rule_keys(f.rows, f.rules) for f in found), rule_keys(everyone, UNCHANGED)]
    keys, sums = sums_by_key(entries, [f.shares for f in found])
    (rows, rules), probabilities = rules_by_key(keys), sums[:-1].max(0)
    leaves_stem = backwards.lengths[rows] > cuts_of(rules) + 1
    changed = ((rules != UNCHANGED) & (probabilities > LIKELY_PREFIX) & leaves_stem).nonzero()[0]
    kept = np.concatenate([(rules == UNCHANGED).nonzero()[0], changed])
    bases = knowledge.edits.apply_prefixes(forms.strings, rows[changed], rules[changed])
    words = Words([*forms.strings, *bases]) if bases else forms
    return rows[kept], words, np.log(probabilities[kept] + LIKELY_PREFIX)


def _chains(
    lemmas: Sequence[str], rules: np.ndarray, probabilities: np.ndarray, knowledge: Knowledge
) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[str]]:
    """The lemmas of proposals that are themselves listed forms, such as participles: the
    proposal that each comes from, its rule from there, its probability, and the lemmas."""
    likely = ((probabilities > LIKELY_PARENT) & (rules != UNCHANGED)).nonzero()[0]
    middles = Words([lemmas[i] for i in likely.tolist()], 0)
    found = [evidence.listed_rules(middles.hashes) for evidence in knowledge.evidence.values()]
    sources = np.arange(len(found)).repeat([len(rows) for rows, _ in found])
    rows, rules = map(np.concatenate, zip(*found))
    sources, rows, rules = (part[rules != UNCHANGED] for part in (sources, rows, rules))
    chained = knowledge.edits.apply(middles.strings, rows, rules)
    shares = probabilities[likely[rows]]
    if chained:
        forms = middles.hashes[rows]
        pairs = paired(forms, Words(chained, 0).hashes)
        for number, evidence in enumerate(knowledge.evidence.values()):
            own = sources == number
            shares[own] *= evidence.pairs[pairs[own]] / evidence.forms[forms[own]]
    return likely[rows], rules, shares, chained


def rule_keys(rows: np.ndarray, rules: np.ndarray | int) -> np.ndarray:
    return (rows << 32) + rules


def rules_by_key(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows and the rules."""
    return keys >> 32, keys & 0xFFFFFFFF


def sums_by_key(
    keys: Sequence[np.ndarray], values: Sequence[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """The distinct keys, and [lists, keys] the sum of each list's values. The last list of keys
    has no values, and counts 1 for each."""
    distinct, numbers = np.unique(np.concatenate(keys), return_inverse=True)
    numbers += (len(distinct) * np.arange(len(keys))).repeat(list(map(len, keys)))
    weights = np.concatenate([*values, np.ones(len(keys[-1]))])
    return distinct, np.bincount(numbers, weights, len(keys) * len(distinct)).reshape(len(keys), -1)


def _or_zero(values: np.ndarray, places: np.ndarray) -> np.ndarray:
    return values[places] * (places >= 0)
