"""Candidates from the character transducer, which can edit a word anywhere."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import ClassVar, Self

import numpy as np

from unilemma.systems.ranker.hashing import WIDTH, Index, Words, paired
from unilemma.systems.ranker.knowledge import Knowledge
from unilemma.systems.ranker.letters import decomposed
from unilemma.systems.ranker.sources.base import OptionalSource, Proposals, SourceData
from unilemma.systems.ranker.storage import stored
from unilemma.systems.ranker.transducer import BATCH, MAX_FORM_LETTERS, Transducer, letter_edits

TABLE_PAIRS, TABLE_EPOCHS = 5000, 2  # the tables only give it a start, as their spelling may differ
LABEL_PAIRS = 12_000
EPOCHS, MIN_STEPS, MAX_STEPS = 10, 100, 1200


@dataclass
class LetterEdits(OptionalSource):
    transducer: Transducer = stored("transducer")
    beginnings: list[Index] = stored("beginnings")  # of the labels' lemmas, and of the others

    step: ClassVar[int] = 1  # the direction in which it reads

    @classmethod
    def learn(cls, data: SourceData, subsets: Sequence[np.ndarray]) -> list[Self]:
        labels, tables, rng = data.labels[:LABEL_PAIRS], data.tables[:TABLE_PAIRS], data.rng
        pairs = [(cls._letters(form), cls._letters(lemma)) for form, lemma in (*labels, *tables)]
        usable = np.array([max(map(len, pair)) <= MAX_FORM_LETTERS for pair in pairs])
        forms, lemmas = ([pair[side][:MAX_FORM_LETTERS] for pair in pairs] for side in (0, 1))
        assert data.knowledge.distance
        edits = letter_edits(data.knowledge.distance, forms, lemmas)
        general, examples = Transducer.untrained(forms, edits, rng)
        from_tables = examples.of_pairs(usable & (np.arange(len(pairs)) >= len(labels)))
        general = general.trained(from_tables, TABLE_EPOCHS * len(from_tables.edits) // BATCH, rng)
        others, sources = cls._beginnings(data.lemmas), []
        for subset in subsets:
            own = examples.of_pairs(usable & np.pad(subset[: len(labels)], (0, len(tables))))
            steps = min(max(EPOCHS * len(own.edits) // BATCH, MIN_STEPS), MAX_STEPS)
            known = cls._beginnings(lemma for _, lemma in compress(data.labels, subset))
            sources.append(cls(general.trained(own, steps, rng), [known, others]))
        return sources

    def propose(self, forms: Words, knowledge: Knowledge) -> Proposals:
        spelled = list(map(self._letters, forms.strings))
        rows = np.flatnonzero([len(form) <= MAX_FORM_LETTERS for form in spelled])
        owners, found, probabilities = self.transducer.search(
            [spelled[row] for row in rows.tolist()], self._begins_lemma
        )
        lemmas = Words([knowledge.letters.recomposed(lemma[:: self.step]) for lemma in found])
        # Marks in another order compose to the same lemma.
        _, kept, same = np.unique(paired(owners, lemmas.hashes), True, True)
        probabilities = np.bincount(same, probabilities, len(kept))
        details = {"score": np.log(probabilities)}
        return Proposals(rows[owners[kept]], lemmas.take(kept), probabilities, details)

    def _begins_lemma(self, hashes: np.ndarray) -> np.ndarray:
        return np.logical_or(*(index.find(hashes) >= 0 for index in self.beginnings))

    @classmethod
    def _letters(cls, word: str) -> str:
        return decomposed(word)[:: cls.step]

    @classmethod
    def _beginnings(cls, lemmas: Iterable[str]) -> Index:
        words = Words(list(map(cls._letters, dict.fromkeys(lemmas))), WIDTH // 2)
        return Index.of(words.stems[words.fits])[0]


class BackwardLetterEdits(LetterEdits):
    """From the end of the word, so that prefixes are treated as the other treats suffixes."""

    step = -1
