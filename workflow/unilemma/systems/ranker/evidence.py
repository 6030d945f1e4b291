"""What one list of forms with lemmas says: the labels, the tables, or the self-labelled text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from unilemma.systems.ranker.edits import Edits, Pair
from unilemma.systems.ranker.hashing import Counts, Words, hashes, paired
from unilemma.systems.ranker.suffixes import SuffixModel

MAX_SUFFIX_EXAMPLES = 200_000
PREFIX_DEPTH = 8
ENDING_DEPTH = 5
MIN_HEAD = 3


def backwards(forms: Sequence[str]) -> Words:
    """A model of suffixes learns prefixes from these."""
    return Words([form[PREFIX_DEPTH::-1] for form in forms], PREFIX_DEPTH)


@dataclass
class Evidence:
    forms: Counts
    lemmas: Counts
    pairs: Counts
    listed: csr_array  # a row for each form, whose values are 1 + its rules
    suffixes: SuffixModel
    prefixes: SuffixModel
    lemma_endings: Counts

    @classmethod
    def learn(
        cls,
        pairs: Sequence[Pair],
        edits: Edits,
        weights: np.ndarray | None = None,
        typicality: np.ndarray | None = None,
        least: float = 0,
    ) -> Self:
        """`typicality` also weighs a pair in the models of rules, but not in the counts."""
        weights = np.ones(len(pairs)) if weights is None else weights
        forms, lemmas = (hashes([pair[side] for pair in pairs]) for side in (0, 1))
        analyses = edits.analyse(pairs)
        form_counts, lemma_counts = Counts.of(forms, weights), Counts.of(lemmas, weights)
        rows = form_counts.index.find(forms)
        starts = np.append(0, np.bincount(rows, minlength=len(form_counts.values)).cumsum())
        rules = analyses.direct_rules[rows.argsort(kind="stable")] + 1
        listed = csr_array((rules, np.zeros(len(rules), np.int32), starts), (len(starts) - 1, 1))

        typical = weights if typicality is None else weights * typicality
        shuffled = np.random.default_rng(0).permutation(len(pairs))
        chosen = shuffled[np.argsort(-typical[shuffled], kind="stable")[:MAX_SUFFIX_EXAMPLES]]
        bases = Words([analyses.bases[i] for i in chosen])
        beginnings = backwards([pairs[i][0] for i in chosen])
        distinct = Words(list(dict.fromkeys(lemma for _, lemma in pairs)), ENDING_DEPTH)
        presence = lemma_counts[distinct.hashes].clip(max=1)[np.nonzero(distinct.fits)[0]]
        return cls(
            form_counts,
            lemma_counts,
            Counts.of(paired(forms, lemmas), weights),
            listed,
            SuffixModel.learn(bases, analyses.rules[chosen], typical[chosen], least),
            SuffixModel.learn(beginnings, analyses.prefix_rules[chosen], typical[chosen], 1),
            Counts.of(distinct.suffixes[distinct.fits], presence),
        )

    def listed_rules(self, forms: Words) -> tuple[np.ndarray, np.ndarray]:
        found = self.listed[self.forms.index.find(forms.hashes)]
        return np.repeat(np.arange(len(forms)), np.diff(found.indptr)), found.data - 1

    def support(self, forms: np.ndarray, lemmas: np.ndarray) -> np.ndarray:
        """How many other forms have the lemma."""
        return self.lemmas[lemmas] - self.pairs[paired(forms, lemmas)]

    def describe(self, forms: np.ndarray, lemmas: Words) -> dict[str, np.ndarray]:
        """Features of candidates, given the hash of each one's form."""
        own, total = self.pairs[paired(forms, lemmas.hashes)], self.forms[forms]
        as_form = self.forms[lemmas.hashes]
        unchanged = self.pairs[paired(lemmas.hashes, lemmas.hashes)]
        endings = self.lemma_endings[lemmas.suffixes[:, : ENDING_DEPTH + 1]]
        # How likely each of the last letters is in a lemma, given the ones after it.
        steps = (
            np.log((endings[:, 1:] + 0.1) / (endings[:, :-1] + 3))
            * lemmas.fits[:, 1 : ENDING_DEPTH + 1]
        )
        lengths = np.arange(MIN_HEAD, lemmas.depth + 1)
        heads = (self.lemmas[lemmas.suffixes[:, MIN_HEAD:]] > 0.7) & (
            lengths < lemmas.lengths[:, None] - 1
        )
        return {
            "listed": np.where(total > 0, own / total.clip(min=1e-6), np.nan),
            "support": np.log1p((self.lemmas[lemmas.hashes] - own).clip(min=0)),
            "inflected": np.where(as_form > 0, 1 - unchanged / as_form.clip(min=1e-6), np.nan),
            "short ending": steps[:, :2].sum(1),
            "long ending": steps[:, :4].sum(1),
            "stable": np.log(self.suffixes.probability_unchanged(lemmas, 6) + 1e-3),
            "head": (heads * lengths).max(1, initial=0),
        }
