"""Which tags go with which lemma, so that a token's tags, predicted or given, can choose."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from unilemma.systems.ranker.context.contest import Contest
from unilemma.systems.ranker.hashing import Index
from unilemma.systems.ranker.storage import halved, stored

MAX_TAGS = 40  # the most frequent; the others count as one
# Counts back off along these keys. A lemma fixes its part of speech, but not its features.
BACKOFF = {
    "part of speech": ("unchanged", "ending", "change", "long change", "lemma", "pair"),
    "features": ("unchanged", "ending", "change", "long change", "pair"),
}
BACKOFF_WEIGHT = {"lemma": 0.7, "pair": 0.7}  # how many tokens the keys before are worth
CLASS_BACKOFF_WEIGHT = 3
UNTAGGED = -1


def _at_level(level: str, tags: str) -> str:
    return tags.partition("|")[0] if level == "part of speech" else tags


@dataclass
class TagSet:
    level: str = stored("level")  # a key of BACKOFF
    tags: list[str] = stored("tags")

    @classmethod
    def learn(cls, tags: Sequence[str]) -> list[Self]:
        """Those levels that tell more tokens apart than the one before."""
        found, fewest = [], 1
        for level in BACKOFF:
            counts = Counter(_at_level(level, tag) for tag in tags if tag)
            if len(counts) > fewest:
                found.append(cls(level, [tag for tag, _ in counts.most_common(MAX_TAGS)]))
                fewest = len(counts)
        return found

    def __len__(self) -> int:
        return len(self.tags) + 1

    def numbers(self, tags: Sequence[str], other: int | None = None) -> np.ndarray:
        """`other` is for a tag outside the set, which by default has the last number."""
        known = {tag: number for number, tag in enumerate(self.tags)} | {"": UNTAGGED}
        other = len(self.tags) if other is None else other
        numbers = {tag: known.get(_at_level(self.level, tag), other) for tag in set(tags)}
        return np.fromiter(map(numbers.__getitem__, tags), np.int64, len(tags))


@dataclass
class TagCounts:
    keys: dict[str, Index] = stored("keys")
    counts: dict[str, np.ndarray] = stored("counts", half=True)  # [keys + 1, tags]

    @classmethod
    def learn(cls, gold: Contest, tag_set: TagSet, tags: np.ndarray) -> Self:
        """`gold` has each token's right lemma alone, and `tags` is [rows]."""
        entries, tags = gold.distinct[tags != UNTAGGED], tags[tags != UNTAGGED]
        # The classes are for rare words, so a frequent word counts in them little more than once.
        rarity = np.bincount(entries)[entries] ** -0.75
        keys, counts = {}, {}
        for name in BACKOFF[tag_set.level]:
            keys[name], numbers = Index.of(gold.keys[name][entries])
            shape = len(keys[name]) + 1, len(tag_set)
            weights = None if name == "pair" else rarity
            found = np.bincount(numbers * shape[1] + tags, weights, shape[0] * shape[1])
            counts[name] = halved(found.reshape(shape).clip(max=np.finfo(np.float16).max))
        return cls(keys, counts)

    def __call__(self, contest: Contest) -> np.ndarray:
        """[rows, tags]: P(tag | form and lemma)."""
        likely: np.ndarray | float = 1 / self.counts["pair"].shape[1]
        for name, index in self.keys.items():
            counts = self.counts[name][index.find(contest.keys[name])]
            weight = BACKOFF_WEIGHT.get(name, CLASS_BACKOFF_WEIGHT)
            likely = (counts + weight * likely) / (counts.sum(1, keepdims=True) + weight)
        return np.asarray(likely)[contest.distinct]
