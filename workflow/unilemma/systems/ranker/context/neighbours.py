"""Which neighbours go with which class of rule, learned from the self-labelled text."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from unilemma.systems.ranker.edits import UNCHANGED, cuts_of
from unilemma.systems.ranker.groups import ranks_within
from unilemma.systems.ranker.hashing import DEPTH, Index, Words, hashes, most_common, paired
from unilemma.systems.ranker.storage import stored
from unilemma.systems.ranker.vocabulary import CountedText, Vocabulary

OFFSETS = np.array([-2, -1, 1, 2])
FUNCTION_WORDS = 200  # neighbours known by their whole form; the rest are known by their ending
KINDS = 512  # of neighbour. The first is the sentence's edge, and the last is no occurrence
CLASSES = 800
OCCURRENCES = 12  # kept for each word of the text
SMOOTHING = 300  # how many occurrences the text's overall distribution of neighbours is worth
MAX_ENDING_WEIGHT = 100  # so that one frequent word does not make its ending common


def classes_of(forms: Words, owners: np.ndarray, lemmas: Words, rules: np.ndarray) -> np.ndarray:
    """Hashes [2, candidates]: the change with the form's ending, and the lemma's ending."""
    removed = forms.suffixes[owners, cuts_of(rules).clip(1, DEPTH)]
    return np.array([paired(removed, rules), paired(lemmas.suffixes[:, 2], rules == UNCHANGED)])


def around(values: np.ndarray, places: np.ndarray) -> np.ndarray:
    """[places, OFFSETS] of a text's values, in which 0 is a sentence's edge."""
    found = values.take(places[:, None] + OFFSETS, mode="clip")
    found[:, ::3] *= found[:, 1:3] != 0  # nothing lies beyond the edge
    return found


@dataclass
class NeighbourKinds:
    whole: Index = stored("whole")
    endings: Index = stored("endings")

    @classmethod
    def learn(cls, text: CountedText) -> Self:
        weights = text.counts.clip(max=MAX_ENDING_WEIGHT)
        endings = most_common(
            Words(text.words, 2).suffixes[:, 2], KINDS - FUNCTION_WORDS - 3, weights
        )
        return cls(
            Index.listing(hashes(["", *text.words[:FUNCTION_WORDS]])), Index.listing(endings)
        )

    def __call__(self, words: Words) -> np.ndarray:
        whole, ending = self.whole.find(words.hashes), self.endings.find(words.suffixes[:, 2])
        return np.where(whole >= 0, whole, FUNCTION_WORDS + 2 + ending).astype(np.int16)

    def occurrences(
        self, text: CountedText, vocabulary: Vocabulary, rng: np.random.Generator
    ) -> np.ndarray:
        """[vocabulary + 1, OCCURRENCES, OFFSETS]: the kinds around some tokens of each word."""
        words = Words([*text.words, ""], 2)
        places = rng.permutation(len(text.tokens)).astype(np.int32)
        rows = vocabulary.find(words.hashes).astype(np.int32)[text.tokens[places]]
        order = rows.argsort(kind="stable")
        order = order[rows[order] >= 0]
        ranks = ranks_within(rows[order])
        chosen, ranks = order[ranks < OCCURRENCES], ranks[ranks < OCCURRENCES]
        seen = np.full((len(vocabulary.counts), OCCURRENCES, len(OFFSETS)), KINDS - 1, np.int16)
        seen[rows[chosen], ranks] = around(self(words)[text.tokens], places[chosen])
        return seen


@dataclass
class TextContext:
    kinds: NeighbourKinds = stored("kinds")
    classes: list[Index] = stored("classes")
    # [2, classes + 1, OFFSETS, KINDS]: log P(kind | class) / P(kind), in steps of LIFT_STEP
    lifts: np.ndarray = stored("lifts")
    # See `NeighbourKinds.occurrences`. None once the text's words have their shortlists.
    occurrences: np.ndarray | None = stored("occurrences")

    LIFT_STEP = np.float32(1 / 24)

    @classmethod
    def learn(
        cls,
        kinds: NeighbourKinds,
        occurrences: np.ndarray,
        rows: np.ndarray,
        classes: np.ndarray,
        weights: np.ndarray,
    ) -> Self:
        """The text's words `rows` have the `classes` [2, rows] with probabilities `weights`."""
        seen = occurrences[rows] + KINDS * np.arange(len(OFFSETS))
        indexes = [Index.listing(most_common(keys, CLASSES, weights)) for keys in classes]
        shape = max(map(len, indexes)) + 1, len(OFFSETS), KINDS
        lifts = np.zeros((len(classes), *shape))
        for index, keys, lift in zip(indexes, classes, lifts):
            cells = (index.find(keys) % shape[0])[:, None, None] * shape[1] * KINDS + seen
            counts = np.bincount(cells.ravel(), weights.repeat(seen[0].size), lift.size)
            counts = counts.reshape(shape)[..., :-1]
            overall = (counts.sum(0) + 1) / (counts.sum(0) + 1).sum(1, keepdims=True)
            likely = (counts + SMOOTHING * overall) / (counts.sum(2, keepdims=True) + SMOOTHING)
            lift[:-1, :, :-1] = np.log(likely / overall)[:-1]
        return cls(kinds, indexes, cls.stepped(lifts), occurrences)

    @classmethod
    def stepped(cls, lifts: np.ndarray) -> np.ndarray:
        return (lifts / cls.LIFT_STEP).round().clip(-127, 127).astype(np.int8)

    def find(self, classes: np.ndarray) -> np.ndarray:
        """Hashes [2, N] -> numbers [N, 2]."""
        return np.array([index.find(keys) for index, keys in zip(self.classes, classes)]).T

    def lifts_of(self, classes: np.ndarray, kinds: np.ndarray) -> np.ndarray:
        """Classes [N, 2] and kinds [N, tokens, OFFSETS] -> [N, 2, OFFSETS], summed over tokens."""
        _, count, offsets, _ = self.lifts.shape
        # With N last, numpy's inner loops are long. -1 is the last class.
        rows = classes.T.astype(np.int64, order="C")
        rows += (rows < 0) * count + np.array([[0], [count]])
        cells = np.ascontiguousarray(kinds.transpose(1, 2, 0)) + KINDS * np.arange(offsets)[:, None]
        found = self.lifts.take(rows[:, None] * (offsets * KINDS) + cells[:, None])
        return (found.sum(0, dtype=np.int16) * self.LIFT_STEP).transpose(2, 0, 1)

    def fit(self, classes: np.ndarray, rows: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """[N, 2]: how well classes suit the places where the text has the words `rows`."""
        fit, known = np.zeros(classes.shape, dtype=np.float32), (rows >= 0).nonzero()[0]
        if self.occurrences is not None and len(known):
            fit[known] = self.lifts_of(classes[known], self.occurrences[rows[known]]).sum(2)
        return fit / np.sqrt(counts.clip(1, OCCURRENCES))[:, None]
