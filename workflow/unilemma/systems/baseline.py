"""The paper's Baseline: a seen form's most frequent lemma, and otherwise the form itself."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from unilemma.core.example import Example
from unilemma.core.files import read_json, write_json
from unilemma.core.grouping import count_lemmas
from unilemma.systems.base import Guess, System, Training, by_frequency
from unilemma.systems.settings import NoSettings


class Baseline(System):
    def __init__(self, counts: dict[str, dict[str, int]]) -> None:
        self.counts = counts

    @classmethod
    def train(cls, training: Training, settings: NoSettings) -> Self:
        rng = random.Random(training.seed)
        counts = count_lemmas((example.form, example.lemma) for example in training.examples)
        # The order of a form's lemmas breaks ties, so it is drawn once and stored.
        return cls(
            {form: dict(rng.sample(sorted(n.items()), len(n))) for form, n in counts.items()}
        )

    def rank(self, tokens: Sequence[Example]) -> list[list[Guess]]:
        forms = [token.form for token in tokens]
        guesses = {form: by_frequency(self.counts.get(form, {form: 1})) for form in set(forms)}
        return [guesses[form] for form in forms]

    def save(self, folder: Path) -> None:
        write_json(folder / "counts.json", self.counts)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(read_json(folder / "counts.json"))
