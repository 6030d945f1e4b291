"""What a source of candidates is given, and what it provides."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from unilemma.systems.ranker.edits import Pair
from unilemma.systems.ranker.hashing import Words
from unilemma.systems.ranker.knowledge import Knowledge


class Proposals(NamedTuple):
    """In any order, and each lemma at most once for a form."""

    owners: np.ndarray  # [proposals]: which form
    lemmas: Words
    probabilities: np.ndarray  # [proposals]; rough, as they are only for pruning and a first score
    details: dict[str, np.ndarray]  # [proposals] each; they become features


class Source(ABC):
    @abstractmethod
    def propose(self, forms: Words, knowledge: Knowledge) -> Proposals: ...


class SourceData(NamedTuple):
    labels: Sequence[Pair]
    tables: Sequence[Pair]  # a sample of typical rows
    lemmas: Sequence[str]  # all of the tables' and the dictionary's
    knowledge: Knowledge
    rng: np.random.Generator


class OptionalSource(Source):
    """A costly source, which a model keeps only if cross-validation shows a gain."""

    @classmethod
    @abstractmethod
    def learn(cls, data: SourceData, subsets: Sequence[np.ndarray]) -> list[Self]:
        """One source for each mask over the labels, which knows only the labels in it."""
