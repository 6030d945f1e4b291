"""Proposes lemmas for forms, and describes each with the evidence for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from unilemma.systems.ranker.cutter import Clues, Cutter
from unilemma.systems.ranker.edits import CUTS, Edits
from unilemma.systems.ranker.evidence import Evidence, backwards
from unilemma.systems.ranker.hashing import Counts, Words, best_within, paired, ranks_within
from unilemma.systems.ranker.suffixes import distinct_edits, edit_keys
from unilemma.systems.ranker.vocabulary import Vocabulary

CHUNK = 2048  # forms at a time, which bounds memory
CANDIDATES = 10
PROPOSALS = 20
FLOOR = 1e-5
LIKELY = 3e-4  # a source proposes the rules that it finds at least this probable
LIKELY_PREFIX = 0.01
LIKELY_PARENT = 0.01
CHAIN_WEIGHT = 0.1
LISTED_BONUS = 2
HOPELESS = 11  # a candidate this far behind in log-odds is not worth describing


class Proposals(NamedTuple):
    rows: np.ndarray  # which form, or form with a changed prefix
    rules: np.ndarray
    lemmas: list[str]
    origins: np.ndarray  # where among the scored rules; -1 if only a chain leads here


class Candidates(NamedTuple):
    """Grouped by form, in the forms' order. Every form has at least one."""

    owners: np.ndarray
    forms: Words
    lemmas: Words
    rules: np.ndarray
    features: dict[str, np.ndarray]


@dataclass
class Proposer:
    edits: Edits
    vocabulary: Vocabulary
    clues: Clues
    cutters: dict[str, Cutter]
    sources: dict[str, Evidence]

    def __call__(self, strings: Sequence[str]) -> Candidates:
        forms = Words(strings)
        owners, bases, prefix_odds = self._bases(strings)
        rows, rules, odds, depths = self._rules(forms, bases)
        belief = np.mean(list(odds.values()), axis=0) * np.exp(prefix_odds[rows])
        listed = self._listed(forms, rows, rules)
        kept = best_within(
            owners[rows], np.log(belief + FLOOR) + 8 * listed + 3 * (rules == 0), PROPOSALS
        )
        spelled = self.edits.apply(bases.strings, rows[kept], rules[kept])
        proposals = Proposals(rows[kept], rules[kept], spelled, kept)
        proposals, chains = self._chain(proposals, belief[kept], owners)

        # Being a known word counts for much, but can only be seen once the lemmas are spelled out.
        lemmas, owner = Words(proposals.lemmas), owners[proposals.rows]
        keys = paired(owner, lemmas.hashes)
        direct, listed = (np.append(values, 0)[proposals.origins] for values in (belief, listed))
        prior = np.log(direct + CHAIN_WEIGHT * chains[keys] + FLOOR) + LISTED_BONUS * listed
        known = np.any([s.lemmas[lemmas.hashes] > 0.5 for s in self.sources.values()], axis=0)
        merit = prior + 2 * known + 1.5 * (self.vocabulary.find(lemmas.hashes) >= 0)
        merit += 5 * listed + 3 * (proposals.rules == 0) - 100 * (lemmas.lengths == 0)
        order = best_within(owner, merit, len(merit))
        order = order[np.sort(np.unique(keys[order], return_index=True)[1])]
        ranks = ranks_within(owner[order])
        best = merit[order[ranks == 0]][owner[order]]
        order = order[(ranks < CANDIDATES) & (merit[order] > best - HOPELESS)]

        rows, rules, origins = (
            proposals.rows[order],
            proposals.rules[order],
            proposals.origins[order],
        )
        cuts = rules % CUTS
        features = {
            "prior": prior[order],
            "prefix": prefix_odds[rows],
            "changed": rows >= len(forms),
        }
        features["chain odds"] = np.log(chains[keys[order]] + FLOOR)
        features |= {f"{k} odds": np.log(np.append(v, 0)[origins] + FLOOR) for k, v in odds.items()}
        features |= {f"{name} depth": values[rows] - cuts for name, values in depths.items()}
        lemmas = Words([proposals.lemmas[i] for i in order.tolist()])
        candidates = Candidates(owner[order], forms, lemmas, rules, features)
        features |= self._describe(candidates, bases.stems[rows, cuts.clip(max=bases.depth)])
        return candidates

    def _listed(self, forms: Words, rows: np.ndarray, rules: np.ndarray) -> np.ndarray:
        """Whether the labels or the tables have exactly this lemma for the form."""
        keys = [edit_keys(*self.sources[name].listed_rules(forms)) for name in ("labels", "tables")]
        return np.isin(edit_keys(rows, rules), np.concatenate(keys))

    def _chain(
        self, first: Proposals, belief: np.ndarray, owners: np.ndarray
    ) -> tuple[Proposals, Counts]:
        """Add the lemmas of proposals that are themselves known forms, such as participles.

        Also returns how strongly such chains lead from each form to each lemma.
        """
        parents = np.flatnonzero((belief > LIKELY_PARENT) & (first.rules > 0))
        middles = Words([first.lemmas[i] for i in parents.tolist()])
        parts, keys, strengths = [first], [], []
        for source in self.sources.values():
            found, rules = source.listed_rules(middles)
            found, rules = found[rules > 0], rules[rules > 0]
            lemmas = Words(self.edits.apply(middles.strings, found, rules))
            rows, earlier = first.rows[parents[found]], first.rules[parents[found]]
            share = (
                source.pairs[paired(middles.hashes[found], lemmas.hashes)]
                / source.forms[middles.hashes[found]]
            )
            keys.append(paired(owners[rows], lemmas.hashes))
            strengths.append(belief[parents[found]] * share)
            cuts = (earlier % CUTS + rules % CUTS).clip(max=CUTS - 1)
            parts.append(
                Proposals(
                    rows, rules - rules % CUTS + cuts, list(lemmas.strings), np.full(len(rows), -1)
                )
            )
        rows, rules, spelled, origins = zip(*parts)
        merged = Proposals(
            np.concatenate(rows), np.concatenate(rules), [*chain(*spelled)], np.concatenate(origins)
        )
        return merged, Counts.of(np.concatenate(keys), np.concatenate(strengths))

    def _bases(self, forms: Sequence[str]) -> tuple[np.ndarray, Words, np.ndarray]:
        """The forms, followed by what is left of them after likely changes of prefix."""
        everyone = np.arange(len(forms))
        if len(self.edits.prefixes) == 1:
            return everyone, Words(forms), np.zeros(len(forms))
        beginnings = backwards(forms)
        found = [source.prefixes.predict(beginnings) for source in self.sources.values()]
        keys = [
            edit_keys(p.rows, p.rules)[(p.values > LIKELY_PREFIX) & (p.rules > 0)] for p in found
        ]
        rows, rules = distinct_edits(keys)
        roomy = beginnings.lengths[rows] > rules % CUTS + 1
        rows, rules = np.append(everyone, rows[roomy]), np.append(0 * everyone, rules[roomy])
        odds = np.max([p.at(rows, rules) for p in found], axis=0)
        bases = [
            self.edits.apply_prefix(forms[i], rule)
            for i, rule in zip(rows.tolist(), rules.tolist())
        ]
        return rows, Words(bases), np.log(odds + LIKELY_PREFIX)

    def _rules(
        self, forms: Words, bases: Words
    ) -> tuple[np.ndarray, np.ndarray, Mapping[str, np.ndarray], Mapping[str, np.ndarray]]:
        """Every proposed base and rule, with each source's probability and depth of suffix."""
        by_suffix = {name: s.suffixes.predict(bases) for name, s in self.sources.items()}
        keys = [edit_keys(np.arange(len(bases)), np.zeros(len(bases), dtype=np.int64))]
        keys += [edit_keys(*source.listed_rules(forms)) for source in self.sources.values()]
        keys += [edit_keys(p.rows, p.rules)[p.values > 10 * LIKELY] for p in by_suffix.values()]
        cuts = self.clues.cuts(bases, self.vocabulary)
        starts, owners = cuts.starts, cuts.owners
        by_network = {name: cutter.predict(cuts) for name, cutter in self.cutters.items()}
        for scores in by_network.values():
            places, endings = np.nonzero(scores > np.log(LIKELY))
            keys.append(edit_keys(owners[places], endings * CUTS + places - starts[owners[places]]))
        rows, rules = distinct_edits(keys)

        odds = {name: found.at(rows, rules) for name, found in by_suffix.items()}
        endings, lengths = np.divmod(rules, CUTS)
        for name, scores in by_network.items():
            scored = (lengths < cuts.counts[rows]) & (endings < scores.shape[1])
            odds[name] = np.exp(scores[starts[rows] + lengths * scored, endings * scored]) * scored
        return rows, rules, odds, {name: found.depths for name, found in by_suffix.items()}

    def _describe(self, candidates: Candidates, stems: np.ndarray) -> dict[str, np.ndarray]:
        owners, forms, lemmas, rules, _ = candidates
        counts, capitals = self.vocabulary.counts, self.vocabulary.capitals
        form, lemma = (
            self.vocabulary.find(forms.hashes)[owners],
            self.vocabulary.find(lemmas.hashes),
        )
        features = {
            "unchanged": forms.hashes[owners] == lemmas.hashes,
            "cut": rules % CUTS,
            "kept": forms.lengths[owners] - rules % CUTS,
            "growth": lemmas.lengths - forms.lengths[owners],
            "length": forms.lengths[owners],
            "letters": np.array([string.isalpha() for string in forms.strings])[owners],
            "form count": np.log1p(counts[form]),
            "lemma count": np.log1p(counts[lemma]),
            "count ratio": np.log((counts[lemma] + 0.5) / (counts[form] + 0.5)),
            "form capitals": capitals[form],
            "lemma capitals": capitals[lemma],
            "capitals gap": np.abs(capitals[form] - capitals[lemma]),
            "relatives": np.log1p(np.diff(self.vocabulary.continuations(stems).indptr)),
        }
        for name, source in self.sources.items():
            described = source.describe(forms.hashes[owners], lemmas)
            features |= {f"{name} {key}": values for key, values in described.items()}
        return features
