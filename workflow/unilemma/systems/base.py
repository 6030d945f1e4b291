"""What every system is given, and what it provides."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from unilemma.core.example import Example

if TYPE_CHECKING:
    from unilemma.core.running_text import RunningText
    from unilemma.core.token_batch import Choices, TokenBatch


@dataclass(frozen=True)
class Training:
    labelled: Sequence[Example] = ()
    augmented: Sequence[Example] = ()  # unambiguous table forms in sentences of the text
    validation: Sequence[Example] = ()
    tables: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # form -> lemmas
    text: "RunningText | None" = None
    fold: Callable[[str], str] = str.lower  # brings the text's words to the examples' case
    seed: int = 1
    checkpoint: Path | None = None
    # For a system that learns from whole resources:
    written: Sequence[Example] = ()  # `labelled` with its capitals, where they are known
    sentences: Sequence[tuple[str, ...]] = ()  # of the label files, with or without lemmas
    dictionary: Sequence[str] = ()  # headwords

    @property
    def examples(self) -> list[Example]:
        return [*self.labelled, *self.augmented]


class Guess(NamedTuple):
    lemma: str
    probability: float


class System(ABC):
    """A lemmatizer of normalised tokens."""

    # Plain facts about how training went, such as the number of epochs.
    summary: Mapping[str, Any] = {}
    # Whether held-out labels have shown that its probabilities match its accuracy.
    calibrated = False
    # Whether `choose` costs by its batch's types and little by its tokens, so that large ones pay.
    works_by_type = False

    @classmethod
    @abstractmethod
    def train(cls, training: Training, settings: Any) -> Self: ...

    @abstractmethod
    def rank(self, tokens: Sequence[Example]) -> list[list[Guess]]:
        """For each token, one or more non-empty lemmas, the best first."""

    @abstractmethod
    def save(self, folder: Path) -> None: ...

    @classmethod
    @abstractmethod
    def load(cls, folder: Path) -> Self: ...

    def predict(self, tokens: Sequence[Example]) -> list[str]:
        return [guesses[0].lemma for guesses in self.rank(tokens)]

    def choose(self, batch: "TokenBatch", best_only: bool) -> "Choices":
        """As `rank`, in arrays. With `best_only`, only each token's first lemma matters."""
        import numpy as np

        from unilemma.core.token_batch import Choices

        ranked = self.rank(batch.examples())
        guesses = [guess for found in ranked for guess in found]
        numbers: dict[str, int] = {}
        return Choices(
            numbers=np.array([numbers.setdefault(g.lemma, len(numbers)) for g in guesses], int),
            lemmas=list(numbers),
            probabilities=np.array([guess.probability for guess in guesses]),
            starts=np.cumsum([0, *map(len, ranked)]),
        )

    @classmethod
    def load_older(cls, folder: Path, format: int) -> Self:
        """For a system whose files have changed since that format."""
        return cls.load(folder)

    def can_spell(self, form: str) -> bool:
        """Whether the system is able to write every character of the form."""
        return True


def by_frequency(counts: Mapping[str, int]) -> list[Guess]:
    """Rank lemmas by count; equal counts keep their order."""
    total = sum(counts.values())
    return [Guess(lemma, count / total) for lemma, count in Counter(counts).most_common()]
