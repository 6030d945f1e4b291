"""What Lematus and HMAM have in common: an alphabet, a network, and decoding by beam search."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np
import safetensors.torch
import torch
from torch import nn

from unilemma.core.example import MAX_WORD_LENGTH, Example
from unilemma.core.files import read_json, write_json
from unilemma.core.grouping import chunks
from unilemma.systems.base import Guess, System
from unilemma.systems.neural.beam import Hypothesis, rounded_up
from unilemma.systems.neural.hardware import best_device, seeded, tuned
from unilemma.systems.settings import NeuralSettings

Symbols = tuple[int, ...]
Settings = TypeVar("Settings", bound=NeuralSettings)
Network = TypeVar("Network", bound=nn.Module)

UNKNOWN = 1
IGNORED = -100  # pads targets; PyTorch's losses skip it
LEMMA_GROWTH = 20  # how many more symbols than its form a lemma may have
POOL_BATCHES = 20
GPU_BATCH_GROWTH = 10  # outside training, a GPU takes so many times more words at once
GPU_LENGTH_MULTIPLE = 8  # rounding lengths up leaves a GPU few shapes of batch to capture


class Alphabet:
    """Numbers characters after a system's control symbols, so the two can never be confused."""

    def __init__(self, characters: Iterable[str], controls: int) -> None:
        self.characters = "".join(sorted(set(characters)))
        self.controls = controls
        self.numbers = {c: number for number, c in enumerate(self.characters, controls)}

    def __len__(self) -> int:
        return self.controls + len(self.characters)

    def encode(self, text: str) -> list[int]:
        return [self.numbers.get(character, UNKNOWN) for character in text]

    def decode(self, symbols: Iterable[int]) -> str:
        return "".join(self.characters[s - self.controls] for s in symbols if s >= self.controls)


class Transducer(System, Generic[Settings, Network]):
    controls: ClassVar[int]
    settings_type: ClassVar[Any]
    words_per_search: ClassVar[int]
    compile_from_symbols: float = math.inf  # how much input repays compiling the kernels

    def __init__(self, characters: Iterable[str], settings: Settings, seed: int = 0) -> None:
        self.alphabet = Alphabet(characters, self.controls)
        self.settings = settings
        self.device = best_device()
        on_gpu = self.device.type == "cuda"
        self.batch_growth = GPU_BATCH_GROWTH if on_gpu else 1
        self.length_multiple = GPU_LENGTH_MULTIPLE if on_gpu else 1
        with seeded(seed, self.device), tuned(compile_kernels=False):
            self.network = self.build_network().to(self.device).eval()

    @abstractmethod
    def build_network(self) -> Network: ...

    @abstractmethod
    def source(self, token: Example) -> Symbols: ...

    @abstractmethod
    def search(self, sources: Sequence[Symbols], width: int) -> list[list[Hypothesis]]: ...

    def can_spell(self, form: str) -> bool:
        return self.alphabet.numbers.keys() >= set(form)

    def rank(self, tokens: Sequence[Example]) -> list[list[Guess]]:
        return self.decode(tokens, self.settings.beam_width)

    @torch.no_grad()
    def decode(self, tokens: Sequence[Example], width: int) -> list[list[Guess]]:
        sources = [self.source(t) if len(t.form) <= MAX_WORD_LENGTH else () for t in tokens]
        lengths = {source: len(token.form) for source, token in zip(sources, tokens) if source}
        # Forms of a like length finish together.
        distinct = sorted(lengths, key=lambda source: (lengths[source], len(source)))
        guesses: dict[Symbols, list[Guess]] = {}
        with tuned(compile_kernels=sum(map(len, distinct)) >= self.compile_from_symbols):
            for batch in chunks(distinct, self.words_per_search * self.batch_growth):
                guesses.update(zip(batch, map(self._spell, self.search(batch, width))))
        return [guesses.get(s) or [Guess(token.form, 0.0)] for s, token in zip(sources, tokens)]

    def _spell(self, hypotheses: list[Hypothesis]) -> list[Guess]:
        probabilities: dict[str, float] = {}
        for hypothesis in hypotheses:
            if lemma := self.alphabet.decode(hypothesis.symbols).strip():
                known = probabilities.get(lemma, 0.0)
                probabilities[lemma] = known + math.exp(hypothesis.log_probability)
        return [Guess(*item) for item in probabilities.items()]

    def save(self, folder: Path) -> None:
        description = {"characters": self.alphabet.characters, "settings": asdict(self.settings)}
        write_json(folder / "network.json", description)
        weights = {name: value.cpu().clone() for name, value in self.network.state_dict().items()}
        (folder / "weights.safetensors").write_bytes(safetensors.torch.save(weights))

    @classmethod
    def load(cls, folder: Path) -> Self:
        description = read_json(folder / "network.json")
        system = cls(description["characters"], cls.settings_type(**description["settings"]))
        system.network.load_state_dict(safetensors.torch.load_file(folder / "weights.safetensors"))
        return system


def shuffled_batches(
    lengths: np.ndarray, size: int, rng: np.random.Generator
) -> Iterator[np.ndarray]:
    """Shuffle, then sort pools by the lengths [examples, (target, source)] to save padding."""
    targets, sources = lengths.T
    # Sources rise and fall in turn, so a batch that spans two target lengths is still even.
    sources = np.where(targets % 2, sources, -sources)
    order = rng.permutation(len(lengths))
    for start in range(0, len(order), size * POOL_BATCHES):
        pool = order[start : start + size * POOL_BATCHES]
        pool = pool[np.lexsort((sources[pool], targets[pool]))]
        for first in rng.permutation(range(0, len(pool), size)):
            yield pool[first : first + size]


def padded(sequences: Sequence[Sequence[int]], fill: int, multiple: int = 1) -> np.ndarray:
    """[steps, sequences], with the steps rounded up to a multiple."""
    steps = rounded_up(max(map(len, sequences)), multiple)
    array = np.full((len(sequences), steps), fill, dtype=np.int64)
    for row, sequence in zip(array, sequences):
        row[: len(sequence)] = sequence
    return np.ascontiguousarray(array.T)
