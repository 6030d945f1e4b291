"""The GPU's kernels and graphs against the plain code. Without a GPU, Triton interprets kernels."""

import os

import numpy as np
import pytest
import torch

from unilemma.core.example import Example
from unilemma.systems import find_system
from unilemma.systems.base import Training
from unilemma.systems.lematus import batches, loops
from unilemma.systems.neural import training
from unilemma.systems.neural.graphs import on_device
from unilemma.systems.neural.hardware import tuned
from unilemma.systems.neural.optimizer import Adadelta

HAS_GPU = torch.cuda.is_available()
needs_gpu = pytest.mark.skipif(not HAS_GPU, reason="needs a GPU")


def random_examples(count):
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("abcdef"), rng.integers(1, 12))) for _ in range(count + 6)]
    return [Example.of(w, w[:3], words[:i], words[i + 1 :]) for i, w in enumerate(words[:count])]


def untrained(name, **changes):
    entry = find_system(name).with_settings(**changes)
    return entry.implementation("abcdef ", entry.settings, seed=3)


def distance(actual, expected):
    return float((actual - expected).norm().detach() / expected.norm().detach())


@pytest.mark.parametrize(
    ("size", "dtype", "tolerance"),
    [(10, torch.float32, 1e-4), pytest.param(100, torch.bfloat16, 0.05, marks=needs_gpu)],
)
def test_kernels_equal_the_stepwise_loops(monkeypatch, size, dtype, tolerance):
    if not HAS_GPU:
        monkeypatch.setitem(os.environ, "TRITON_INTERPRET", "1")
    pytest.importorskip("triton")
    system = untrained("lematus20", embedding_size=12, state_size=size, embedding_scale=0.3)
    network, examples = system.network, random_examples(10)  # more than one program takes
    with torch.no_grad():
        for bias in network.biases.values():
            bias += 0.2 * torch.randn_like(bias)
    batch = batches.training_batch(*zip(*map(system.pair, examples)), 1)
    batch, loss = on_device(batch, system.device), system.task(examples, examples).loss
    results = []
    for kernels, activations in ((True, dtype), (False, torch.float32)):
        monkeypatch.setattr(loops, "runs_triton", lambda state, kernels=kernels: kernels)
        monkeypatch.setattr(type(network), "dtype", activations)
        torch.manual_seed(1)
        network.train()
        gradients = torch.autograd.grad(loss(batch), network.parameters())
        results.append([network.eval()(batch), *gradients])
    assert max(map(distance, *results)) < tolerance


@needs_gpu
@pytest.mark.parametrize(
    ("name", "changes"), [("lematus20", {"dropout": 0, "embedding_scale": 0.3}), ("hmam", {})]
)
def test_graphs_equal_direct_updates(name, changes):
    examples, moves = random_examples(50), []
    for captured in (True, False):
        system = untrained(name, embedding_size=12, state_size=10, batch_size=8, **changes)
        task = system.task(examples, Training() if name == "hmam" else examples)
        optimizer = Adadelta(system.network.train(), system.settings)
        start = optimizer.weights.clone()
        with tuned(compile_kernels=False):
            update = training.updater(task, optimizer, captured)
            for batch in 3 * list(task.batches(np.random.default_rng(0))):
                update(batch)
        moves.append(optimizer.weights - start)
    assert distance(*moves) < 1e-2


@needs_gpu
def test_each_replay_draws_new_dropout_masks():
    system, examples = untrained("lematus20", learning_rate=0), random_examples(20)
    task = system.task(examples, examples)
    optimizer = Adadelta(system.network.train(), system.settings)
    update, (batch,) = training.updater(task, optimizer), task.batches(np.random.default_rng(0))
    squares = []
    for seed in (0, 1, 2, 1):
        torch.manual_seed(seed)
        optimizer.gradient_squares.zero_()
        update(batch)
        squares.append(optimizer.gradient_squares.clone())
    assert distance(squares[3], squares[1]) < 0.1 * distance(squares[2], squares[1])
