"""The words of the raw text: how often each occurs, how often with a capital, and its relatives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from unilemma.core.running_text import BOUNDARY, RunningText
from unilemma.systems.ranker.hashing import Index, Lists, Words, hashes, most_common
from unilemma.systems.ranker.storage import halved, stored
from unilemma.text.sentences import opens

MAX_WORDS = 400_000
CONTINUATIONS = 500  # endings by which a stem's relatives are known
MAX_CONTINUATION = 8
MIN_STEM, MIN_PRODUCTIVE_STEM = 2, 4


class CountedText(NamedTuple):
    """The text in the ranker's letters. Only training has it."""

    words: list[str]  # the most frequent first
    counts: np.ndarray  # [words]
    capitals: np.ndarray  # [words]: the share with a capital inside a sentence; NaN if unknown
    tokens: np.ndarray  # numbers of `words`, with len(words) between sentences

    @classmethod
    def of(cls, texts: Sequence[RunningText], normalise: Callable[[str], str]) -> Self:
        numbers: dict[str, int] = {"": BOUNDARY}
        parts = []
        for text in texts:
            own = [numbers.setdefault(normalise(word), len(numbers)) for word in text.words]
            capital = np.array([word[:1].isupper() for word in text.words])[text.tokens]
            inside = ~np.roll(np.array(list(map(opens, text.words)))[text.tokens], 1)
            inside &= text.has_capitals
            parts.append((np.array(own, dtype=np.int32)[text.tokens], inside, inside & capital))
        tokens, inside, capital = map(np.concatenate, zip(*parts))
        counts, seen, capitals = (
            np.bincount(chosen, minlength=len(numbers))
            for chosen in (tokens, tokens[inside], tokens[capital])
        )
        order = (-counts[1:]).argsort(kind="stable") + 1
        ranks = np.full(len(numbers), len(order), dtype=np.int32)
        ranks[order] = np.arange(len(order))
        words = list(map(list(numbers).__getitem__, order.tolist()))
        shares = capitals / np.where(seen, seen, np.nan)
        return cls(words, counts[order], halved(shares[order]), ranks[tokens])


class FormsInText(NamedTuple):
    """[forms] each"""

    rows: np.ndarray  # in the vocabulary, or -1
    counts: np.ndarray
    hidden: np.ndarray  # whether the text has the form only as labelled tokens


@dataclass
class Vocabulary:
    words: Index = stored("words")
    counts: np.ndarray = stored("counts")  # this and `capitals` end in an unknown word's value
    capitals: np.ndarray = stored("capitals", half=True)
    stems: Index = stored("stems")
    continuations: Lists = stored("continuations")  # the endings that the text has after a stem
    strengths: np.ndarray = stored("strengths", half=True)  # of those, by their words' counts
    endings: Index = stored("endings")  # numbers the continuations
    # How many of each word's tokens are labelled ones. A new word would not be in the labels'
    # sentences, so for a form itself those do not count. None once training is over.
    labelled: np.ndarray | None = stored("labelled")

    @classmethod
    def learn(cls, text: CountedText, endings: Sequence[str], labelled: Sequence[str] = ()) -> Self:
        """`endings` are the first continuations, so that the rule network can look them up."""
        words = Words(text.words[:MAX_WORDS], MAX_CONTINUATION)
        index, numbers = Index.of(words.hashes)
        counts, capitals = (np.full(len(index) + 1, v, dtype=np.float32) for v in (0, np.nan))
        for values, known in ((counts, text.counts), (capitals, text.capitals)):
            values[numbers[::-1]] = known[: len(words)][::-1]
        rows, cuts = np.nonzero(np.arange(words.depth + 1) <= words.lengths[:, None] - MIN_STEM)
        stems, suffixes = words.stems[rows, cuts], words.suffixes[rows, cuts]
        # An ending is productive if it follows many stems that other words have too.
        _, same, sizes = np.unique(stems, return_inverse=True, return_counts=True)
        shared = (sizes[same] > 1) & (words.lengths[rows] - cuts >= MIN_PRODUCTIVE_STEM)
        productive = most_common(suffixes, CONTINUATIONS, shared)
        wanted = list(dict.fromkeys([*hashes(endings).tolist(), *productive.tolist()]))
        known_endings = Index.listing(np.array(wanted[:CONTINUATIONS], dtype=np.uint64))
        columns = known_endings.find(suffixes)
        rows, stems, columns = (part[columns >= 0] for part in (rows, stems, columns))
        stem_index, owners = Index.of(stems)
        order = owners.argsort(kind="stable")
        continuations = Lists.of(owners[order], columns[order], len(stem_index))
        strengths = halved(1 + np.log(text.counts[rows[order]]) / 4)
        found = index.find(hashes(labelled))
        own = np.bincount(found[found >= 0], minlength=len(counts)) if labelled else None
        return cls(
            index, counts, capitals, stem_index, continuations, strengths, known_endings, own
        )

    def find(self, words: np.ndarray) -> np.ndarray:
        return self.words.find(words)

    def find_forms(self, forms: np.ndarray) -> "FormsInText":
        rows = self.words.find(forms)
        counts = self.counts[rows]
        if self.labelled is not None:
            counts = np.maximum(counts - self.labelled[rows], 0)
        return FormsInText(np.where(counts > 0, rows, -1), counts, (rows >= 0) & (counts == 0))

    def own_continuations(
        self, forms: Words, hidden: np.ndarray, rows: np.ndarray, cuts: np.ndarray
    ) -> np.ndarray:
        """For cuts of the forms `rows`: the continuation that a hidden form itself gave, or -1."""
        own = np.full(len(rows), -1)
        if hidden.any():
            counted = hidden[rows] & (
                cuts <= np.minimum(forms.lengths[rows] - MIN_STEM, MAX_CONTINUATION)
            )
            own[counted] = self.endings.find(forms.suffixes[rows[counted], cuts[counted]])
        return own

    def relatives(self, stems: np.ndarray) -> np.ndarray:
        """How many words of the text continue each stem with a common ending."""
        return self.continuations.sizes(self.stems.find(stems))
