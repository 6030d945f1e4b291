"""The ranker as a system: from labels, tables and text, or any of them, to a model."""

import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from unilemma.core.errors import InputError
from unilemma.core.example import Example
from unilemma.core.files import read_json
from unilemma.core.token_batch import Choices, TokenBatch
from unilemma.systems.base import Guess, System, Training
from unilemma.systems.ranker.features import BEHIND, FEATURES
from unilemma.systems.ranker.model import Model
from unilemma.systems.ranker.settings import RankerSettings
from unilemma.systems.ranker.storage import DESCRIPTION, load_parts, save_parts


class Ranker(System):
    works_by_type = True

    def __init__(self, model: Model) -> None:
        self.model, self.calibrated = model, model.calibration is not None

    @classmethod
    def train(cls, training: Training, settings: RankerSettings) -> Self:
        from threadpoolctl import threadpool_limits

        from unilemma.systems.ranker.learning import learn

        # More threads do not speed up such small products, and their number changes the rounding.
        with threadpool_limits(1, user_api="blas"):
            model, summary = learn(training, settings)
        system = cls(model)
        system.summary = summary
        return system

    def choose(self, batch: TokenBatch, best_only: bool) -> Choices:
        return self.model.choose(batch, best_only)

    def rank(self, tokens: Sequence[Example]) -> list[list[Guess]]:
        lemmas, numbers, probabilities, starts = self.choose(TokenBatch.of(tokens), False)
        guesses = [Guess(lemmas[n], p) for n, p in zip(numbers.tolist(), probabilities.tolist())]
        return [guesses[start:end] for start, end in itertools.pairwise(starts.tolist())]

    def save(self, folder: Path) -> None:
        save_parts(self.model, folder)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls._described(folder, read_json(folder / DESCRIPTION))

    @classmethod
    def load_older(cls, folder: Path, format: int) -> Self:
        if format == 1:
            from unilemma.systems.ranker.migration import from_format_1

            return cls(from_format_1(folder))
        # Format 2's shortcut was a threshold on the form's ending. Such forms are now scored.
        description = read_json(folder / DESCRIPTION)
        del description["sure_ending"]
        if description["compounds"]:
            description["compounds"]["hopeless"] = 0
        return cls._described(folder, {**description, "shortcut": None})

    @classmethod
    def _described(cls, folder: Path, description: object) -> Self:
        model = load_parts(Model, folder, description)
        features = model.scorer.features + (model.shortcut.features if model.shortcut else [])
        if unknown := sorted({name.removesuffix(BEHIND) for name in features} - FEATURES.keys()):
            cause = f"the feature {unknown[0]!r} needs a newer unilemma"
            raise InputError.at(folder / DESCRIPTION, cause)
        return cls(model)
