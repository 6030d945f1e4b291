"""A part-of-speech CRF with MarMoT's features."""

import itertools
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

import pycrfsuite

from unilemma.core.example import Example

RARE_BELOW = 10
MAX_AFFIX = 10
UNTAGGED = "_"


def affixes(word: str) -> list[str]:
    lengths = range(1, min(len(word), MAX_AFFIX) + 1)
    return [f"^{word[:n]}" for n in lengths] + [f"${word[-n:]}" for n in lengths]


class Tagger:
    def __init__(self, model: bytes, frequent: Mapping[str, int]) -> None:
        self.model, self.frequent = model, frequent  # the CRF reads `model` in place
        self.crf = pycrfsuite.Tagger()
        self.crf.open_inmemory(model)

    def __reduce__(self) -> tuple[type[Self], tuple[bytes, Mapping[str, int]]]:
        return type(self), (self.model, self.frequent)

    @classmethod
    def train(cls, examples: Sequence[Example]) -> Self:
        counts = Counter(example.form for example in examples)
        frequent = {form: count for form, count in counts.items() if count >= RARE_BELOW}
        parameters = {"c2": 0.05, "max_iterations": 100, "feature.possible_transitions": True}
        trainer = pycrfsuite.Trainer("lbfgs", parameters, verbose=False)
        for sentence, group in itertools.groupby(examples, key=lambda example: example.sentence):
            words = list(group)
            features = [_features(sentence, word.position, frequent) for word in words]
            trainer.append(features, [word.part_of_speech or UNTAGGED for word in words])
        with tempfile.TemporaryDirectory() as folder:
            trainer.train(str(Path(folder, "crf")))
            return cls(Path(folder, "crf").read_bytes(), frequent)

    def tag(self, sentence: tuple[str, ...]) -> list[str]:
        return self.crf.tag([_features(sentence, i, self.frequent) for i in range(len(sentence))])


def _features(sentence: tuple[str, ...], position: int, frequent: Mapping[str, int]) -> list[str]:
    word = sentence[position]
    before = sentence[position - 1] if position else ""
    after = sentence[position + 1] if position + 1 < len(sentence) else ""
    features = [
        "bias",
        f"={word}",
        f"<{before}",
        f">{after}",
        f"<{before} {word}",
        f">{word} {after}",
    ]
    if word not in frequent:
        tests = str.isdigit, str.isupper, str.islower, "-".__eq__
        features += ["rare", f"shape{[any(map(test, word)) for test in tests]}", *affixes(word)]
    return features
