"""What one list of forms with lemmas says: the labels, the tables, or the self-labelled text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from unilemma.systems.ranker.edits import Edits, Pair
from unilemma.systems.ranker.hashing import Counts, Lists, Words, beginnings, hashes, paired
from unilemma.systems.ranker.storage import stored
from unilemma.systems.ranker.suffixes import SuffixModel

MAX_SUFFIX_EXAMPLES = 200_000  # bounds time and memory; the most typical pairs are kept
PREFIX_DEPTH = 8
ENDING_DEPTH = 5


@dataclass
class Evidence:
    forms: Counts = stored("forms")
    lemmas: Counts = stored("lemmas")
    pairs: Counts = stored("pairs")
    rules: Lists = stored("rules")  # each form's
    suffixes: SuffixModel = stored("suffixes")
    prefixes: SuffixModel = stored("prefixes")
    lemma_endings: Counts = stored("lemma_endings")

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
        order = rows.argsort(kind="stable")
        typical = weights if typicality is None else weights * typicality
        shuffled = np.random.default_rng(0).permutation(len(pairs))
        chosen = shuffled[np.argsort(-typical[shuffled], kind="stable")[:MAX_SUFFIX_EXAMPLES]]
        bases = Words([analyses.bases[i] for i in chosen])
        prefixes = beginnings([pairs[i][0] for i in chosen], PREFIX_DEPTH)
        distinct = Words(list(dict.fromkeys(lemma for _, lemma in pairs)), ENDING_DEPTH)
        presence = lemma_counts[distinct.hashes].clip(max=1)[np.nonzero(distinct.fits)[0]]
        return cls(
            form_counts,
            lemma_counts,
            Counts.of(paired(forms, lemmas), weights),
            Lists.of(rows[order], analyses.direct_rules[order], len(form_counts.index)),
            SuffixModel.learn(bases, analyses.rules[chosen], typical[chosen], least),
            SuffixModel.learn(prefixes, analyses.prefix_rules[chosen], typical[chosen], 1),
            Counts.of(distinct.suffixes[distinct.fits], presence),
        )

    def with_counts_of(self, other: "Evidence") -> Self:
        return replace(
            self, forms=other.forms, lemmas=other.lemmas, pairs=other.pairs, rules=other.rules
        )

    def listed_rules(self, forms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which of the hashed forms each listed rule is for, and the rules."""
        places, rows = self.rules.places(self.forms.index.find(forms))
        return rows, self.rules.items.take(places).astype(np.int64)

    def support(self, pairs: np.ndarray, lemmas: np.ndarray) -> np.ndarray:
        """How many other forms have the lemma."""
        return np.maximum(self.lemmas[lemmas] - self.pairs[pairs], 0)
