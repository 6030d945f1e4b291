"""Training and decoding with Lematus."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from unilemma.core.errors import InputError
from unilemma.core.example import Example
from unilemma.core.grouping import chunks
from unilemma.systems.base import Training
from unilemma.systems.lematus import network
from unilemma.systems.lematus.attention import Memory, exponentiate
from unilemma.systems.lematus.batches import (
    CONTROLS,
    FROM_TABLES,
    LEFT,
    RIGHT,
    Batch,
    context_of,
    inference_batch,
    source_symbols,
    target_symbols,
    training_batch,
    with_filtered_context,
)
from unilemma.systems.lematus.conditional import ConditionalGru
from unilemma.systems.neural.beam import Hypothesis, beam_search
from unilemma.systems.neural.graphs import on_device
from unilemma.systems.neural.hardware import tuned
from unilemma.systems.neural.training import Task, Validation, fit, is_long
from unilemma.systems.neural.transducer import (
    IGNORED,
    LEMMA_GROWTH,
    UNKNOWN,
    Symbols,
    Transducer,
    shuffled_batches,
)
from unilemma.systems.settings import LematusSettings

MAX_TRAINING_SYMBOLS = 75  # with 20-ch contexts; wider ones get the room that they take
SMALL_TRAINING_SET = 2000
VALIDATION_BATCH = 100
NEVER_WRITTEN = [UNKNOWN, LEFT, RIGHT]


class Lematus(Transducer[LematusSettings, network.Network]):
    controls = CONTROLS
    settings_type = LematusSettings
    words_per_search = 100
    compile_from_symbols = 300_000

    @classmethod
    def train(cls, training: Training, settings: LematusSettings) -> Self:
        augmented = [
            e._replace(lemma=e.form if settings.autoencode else e.lemma, tags=FROM_TABLES)
            for e in training.augmented
        ]
        examples = [*training.labelled, *augmented]
        width = settings.context_width
        characters = "".join(e.form + e.lemma + "".join(context_of(e, width)) for e in examples)
        system = cls(characters, settings, training.seed)
        with tuned(compile_kernels=is_long(len(examples), settings)):
            task = system.task(examples, training.validation)
            system.summary = fit(system.network, task, settings, training.seed, training.checkpoint)
        return system

    def build_network(self) -> network.Network:
        return network.Network(len(self.alphabet), self.settings)

    def source(self, token: Example) -> Symbols:
        settings, from_tables = self.settings, token.tags == FROM_TABLES
        if settings.filter_contexts and not from_tables:
            token = with_filtered_context(token)
        # Unmarked, auto-encoding would teach that inflected forms are their own lemmas.
        marked = from_tables and (settings.mark_source or settings.autoencode)
        return source_symbols(token, settings.context_width, self.alphabet, marked)

    def pair(self, example: Example) -> tuple[Symbols, Symbols]:
        return self.source(example), target_symbols(example.lemma, self.alphabet)

    def task(self, examples: Sequence[Example], validation: Sequence[Example]) -> Task:
        limit = MAX_TRAINING_SYMBOLS + 2 * max(0, self.settings.context_width - 20)
        pairs = [pair for pair in map(self.pair, examples) if max(map(len, pair)) <= limit]
        if not pairs:
            raise InputError(f"Every training example has {limit} or more symbols.")
        lengths = np.array([(len(target), len(source)) for source, target in pairs])

        def batches(rng: np.random.Generator) -> Iterator[Batch]:
            for chosen in shuffled_batches(lengths, self.settings.batch_size, rng):
                sources, targets = zip(*(pairs[i] for i in chosen))
                yield training_batch(sources, targets, self.length_multiple)

        held_out = self._validation_batches(validation)
        burn_in, interval = (20, 5) if len(examples) <= SMALL_TRAINING_SET else (10, 2)
        return Task(
            batches,
            lambda batch: _losses(self.network(batch), batch.targets).mean(),
            lambda: self._validate(held_out),
            burn_in,
            interval,
        )

    def _validation_batches(self, examples: Sequence[Example]) -> list[tuple[Batch, Tensor]]:
        """Each distinct pair once, with its share of the tokens."""
        words = [e for e in examples if not e.is_overlong]
        counts = Counter(map(self.pair, words))
        pairs = sorted(counts, key=lambda pair: (len(pair[1]), len(pair[0])))
        batches = []
        for chosen in chunks(pairs, VALIDATION_BATCH * self.batch_growth):
            sources, targets = zip(*chosen)
            batch = on_device(inference_batch(sources, targets, len(self.alphabet)), self.device)
            shares = torch.tensor([counts[pair] / len(words) for pair in chosen])
            batches.append((batch, shares.to(self.device)))
        return batches

    def _validate(self, batches: list[tuple[Batch, Tensor]]) -> Validation:
        """Greedy decoding is right exactly when each teacher-forced step is, so one pass does."""
        accuracy = loss = 0.0
        for batch, shares in batches:
            logits = self.network(batch)
            loss += float(_losses(logits, batch.targets) @ shares)
            logits[..., NEVER_WRITTEN] = -math.inf
            right = ((logits.argmax(-1) == batch.targets) | (batch.targets == IGNORED)).all(0)
            accuracy += float(shares[right].sum())
        return Validation(accuracy, loss)

    def search(self, sources: Sequence[Symbols], width: int) -> list[list[Hypothesis]]:
        batch = on_device(inference_batch(sources, (), len(self.alphabet)), self.device)
        steps = [source.index(RIGHT) - source.index(LEFT) + 2 + LEMMA_GROWTH for source in sources]
        decoder = _Decoder(self.network.weights(), self.network.masks(1), batch)
        return beam_search(decoder, torch.tensor(steps, device=self.device), width, normalise=True)


def _losses(logits: Tensor, targets: Tensor) -> Tensor:
    """Each word's cross-entropy, summed over its symbols."""
    losses = functional.cross_entropy(logits.flatten(0, 1), targets.flatten(), reduction="none")
    return losses.view_as(targets).sum(0)


class _Decoder:
    def __init__(self, weights: Any, masks: Any, batch: Batch) -> None:
        self.weights, self.masks = weights, masks
        state, annotations, keys, scorer, blocked = network.encode(weights, masks, batch)
        self.memory = Memory(annotations, exponentiate(keys), scorer, blocked)
        self.lower = self.upper = state
        # Without dropout, a symbol's projections are rows of a table. The last row starts a word.
        table = functional.pad(weights.embedding, (0, 0, 0, 1))[None, None]
        self.inputs, self.read_previous = network.project_previous(weights, masks, table)
        self.previous = torch.full((len(keys),), len(weights.embedding), device=keys.device)

    def log_probabilities(self) -> Tensor:
        parts = network.conditional_parts(self.weights, self.masks)
        layer = ConditionalGru(self.inputs.index_select(3, self.previous), self.memory, *parts)
        self.lower, context, *_ = layer.step(0, self.lower)
        read_previous = self.read_previous.index_select(1, self.previous)
        logits, upper = network.read_out(
            self.weights, self.masks, self.lower[None], context[None], read_previous, self.upper
        )
        self.upper = upper[0]
        following = logits[0].log_softmax(-1)
        following[:, NEVER_WRITTEN] = -math.inf
        return following

    def extend(self, parents: Tensor, symbols: Tensor, words: Tensor | None) -> None:
        self.lower = self.lower.index_select(1, parents)
        self.upper = self.upper.index_select(1, parents)
        self.previous = symbols
        if words is not None:
            self.memory = Memory(*(part.index_select(0, words) for part in self.memory))
