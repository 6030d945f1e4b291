"""Training and decoding with HMAM."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from unilemma.core.errors import InputError
from unilemma.core.example import MAX_WORD_LENGTH, Example
from unilemma.systems.base import Training
from unilemma.systems.hmam.aligner import align
from unilemma.systems.hmam.network import BEGIN, CONTROLS, FINISH, STEP, Network, State, oracle
from unilemma.systems.neural.beam import Hypothesis, beam_search
from unilemma.systems.neural.hardware import mixed_precision, tuned
from unilemma.systems.neural.training import Task, Validation, fit
from unilemma.systems.neural.transducer import (
    IGNORED,
    LEMMA_GROWTH,
    Symbols,
    Transducer,
    padded,
    shuffled_batches,
)
from unilemma.systems.settings import HmamSettings


class Batch(NamedTuple):
    sources: Tensor  # [T, B]
    ends: Tensor  # [B]
    actions: Tensor  # [L, B]


class Hmam(Transducer[HmamSettings, Network]):
    controls = CONTROLS
    settings_type = HmamSettings
    words_per_search = 256

    @classmethod
    def train(cls, training: Training, settings: HmamSettings) -> Self:
        examples = [e for e in training.examples if len(e.form + e.lemma) <= MAX_WORD_LENGTH]
        if not examples:
            raise InputError("Every training example is too long.")
        system = cls("".join(e.form + e.lemma for e in examples), settings, training.seed)
        with tuned(compile_kernels=False):
            task = system.task(examples, training)
            system.summary = fit(system.network, task, settings, training.seed, training.checkpoint)
        return system

    def build_network(self) -> Network:
        return Network(len(self.alphabet), self.settings)

    def source(self, token: Example) -> Symbols:
        return BEGIN, *self.alphabet.encode(token.form), FINISH

    def task(self, examples: Sequence[Example], training: Training) -> Task:
        pairs = [(self.alphabet.encode(e.form), self.alphabet.encode(e.lemma)) for e in examples]
        aligned = align(pairs, self.settings.alignment_sweeps, np.random.default_rng(training.seed))
        sources, actions = list(map(self.source, examples)), list(map(oracle, aligned))
        lengths = np.array([(len(a), len(s)) for a, s in zip(actions, sources)])

        def batches(rng: np.random.Generator) -> Iterator[Batch]:
            for chosen in shuffled_batches(lengths, self.settings.batch_size, rng):
                targets = padded([actions[i] for i in chosen], IGNORED, self.length_multiple)
                forms = _as_tensors([sources[i] for i in chosen], self.length_multiple)
                yield Batch(*forms, torch.from_numpy(targets))

        def validate() -> Validation:
            ranked = self.decode(training.validation, width=1)
            # A search that never ends gives the form back, which must not pass for learning.
            pairs = zip(ranked, training.validation)
            right = [best.lemma == e.lemma and best.probability > 0 for (best, *_), e in pairs]
            return Validation(accuracy := sum(right) / len(right), cost=-accuracy)

        return Task(batches, self.loss, validate)

    def loss(self, batch: Batch) -> Tensor:
        with mixed_precision(self.network.embedding, self.settings.state_size):
            return self.network(*batch)

    def search(self, sources: Sequence[Symbols], width: int) -> list[list[Hypothesis]]:
        symbols, ends = (tensor.to(self.device) for tensor in _as_tensors(sources))
        with mixed_precision(self.network.embedding, self.settings.state_size):
            decoder = _Decoder(self.network, symbols, ends)
            return beam_search(decoder, 2 * ends + LEMMA_GROWTH, width, normalise=False)


def _as_tensors(sources: Sequence[Symbols], multiple: int = 1) -> tuple[Tensor, Tensor]:
    ends = torch.tensor([len(source) - 1 for source in sources])
    return torch.from_numpy(padded(sources, FINISH, multiple)), ends


class _Decoder:
    def __init__(self, network: Network, sources: Tensor, ends: Tensor) -> None:
        self.network, self.encoded, self.ends = network, network.encode(sources, ends), ends
        self.words = torch.arange(len(ends), device=ends.device)
        self.pointers = torch.zeros_like(ends)
        self.previous = torch.full_like(ends, BEGIN)
        self.state: State | None = None

    def log_probabilities(self) -> Tensor:
        attended = self.encoded[self.pointers, self.words]
        at_end = self.pointers == self.ends[self.words]
        following, self.state = self.network.decode(
            attended[None], self.previous[None], at_end[None], self.state
        )
        return following[0]

    def extend(self, parents: Tensor, symbols: Tensor, words: Tensor | None) -> None:
        assert self.state
        self.state = self.state[0][:, parents], self.state[1][:, parents]
        self.words, self.previous = self.words[parents], symbols
        # Rows that only fill up the beam may hold an invalid step.
        self.pointers = torch.minimum(
            self.pointers[parents] + (symbols == STEP), self.ends[self.words]
        )
