"""The training loop: validation on a schedule, patience, and checkpoints that resume exactly."""

import hashlib
import json
import logging
import math
import time
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn
from tqdm import tqdm

from unilemma.core.errors import InputError
from unilemma.core.files import replacing
from unilemma.systems.neural.graphs import ReplayedUpdate, cuda_capture, on_device
from unilemma.systems.neural.hardware import seeded
from unilemma.systems.neural.optimizer import Adadelta
from unilemma.systems.settings import NeuralSettings

log = logging.getLogger(__name__)
CHECKPOINT_SECONDS = 20
COMPILE_FROM_UPDATES = 3000


class Validation(NamedTuple):
    accuracy: float  # chooses the weights that are kept
    cost: float  # training stops once this no longer falls


@dataclass(frozen=True)
class Task:
    batches: Callable[[np.random.Generator], Iterable[Any]]  # one shuffled epoch
    loss: Callable[[Any], Tensor]  # never reads a value back, so that a GPU can capture it
    validate: Callable[[], Validation]
    burn_in: int = 1
    interval: int = 1


@dataclass
class Progress:
    epochs: int = 0
    updates: int = 0
    best_epoch: int = 0
    best_accuracy: float = -1.0
    lowest_cost: float = math.inf
    stalled: int = 0
    seconds: float = 0.0

    def exhausted(self, settings: NeuralSettings) -> bool:
        return self.epochs >= settings.max_epochs or 0 < settings.max_updates <= self.updates


def fit(
    network: nn.Module, task: Task, settings: NeuralSettings, seed: int, checkpoint: Path | None
) -> dict[str, Any]:
    """Train, leave the best weights in the network, and return a summary."""
    optimizer = Adadelta(network, settings)
    best = optimizer.weights.clone()
    state = {
        "weights": optimizer.weights,
        "gradient_squares": optimizer.gradient_squares,
        "step_squares": optimizer.step_squares,
        "best": best,
    }
    progress = _resume(checkpoint, state) if checkpoint and checkpoint.exists() else Progress()
    update = updater(task, optimizer)
    saved = clock = time.monotonic()
    with tqdm(desc="Training", unit=" epochs", initial=progress.epochs, disable=None) as bar:
        while not progress.exhausted(settings) and progress.stalled < settings.patience:
            # Seeding each epoch afresh means that a checkpoint needs no random state.
            rng = np.random.default_rng([seed, progress.epochs])
            network.train()
            with seeded(int(rng.integers(1 << 62)), best.device):
                for batch in task.batches(rng):
                    update(batch)
                    progress.updates += 1
                    if progress.updates == settings.max_updates:
                        break
            progress.epochs += 1
            due = progress.epochs - task.burn_in
            if (due >= 0 and due % task.interval == 0) or progress.exhausted(settings):
                network.eval()
                if _judge(task, progress):
                    best.copy_(optimizer.weights)
                bar.set_postfix_str(f"best validation accuracy {progress.best_accuracy:.1%}")
            bar.update()
            now = time.monotonic()
            progress.seconds, clock = progress.seconds + now - clock, now
            if checkpoint and now - saved >= CHECKPOINT_SECONDS:
                _save(checkpoint, state, progress)
                saved = now
    optimizer.weights.copy_(best)
    network.eval()
    device = best.device
    return {
        "epochs": progress.epochs,
        "updates": progress.updates,
        "best_epoch": progress.best_epoch,
        "validation_accuracy": round(100 * progress.best_accuracy, 2),
        "training_seconds": round(progress.seconds, 1),
        "device": torch.cuda.get_device_name(device) if device.type == "cuda" else "cpu",
    }


def updater(task: Task, optimizer: Adadelta, captured: bool = True) -> Callable[[Any], None]:
    device = optimizer.weights.device

    def update(batch: Any) -> None:
        optimizer.descend(task.loss(on_device(batch, device)))

    if captured and device.type == "cuda":
        return ReplayedUpdate(update, device, cuda_capture())
    return update


def _judge(task: Task, progress: Progress) -> bool:
    """Validate, and tell whether these weights are the best so far."""
    with torch.no_grad():
        accuracy, cost = task.validate()
    log.debug("Epoch %d: validation accuracy %.4f, cost %.4f", progress.epochs, accuracy, cost)
    progress.stalled = 0 if cost < progress.lowest_cost else progress.stalled + 1
    progress.lowest_cost = min(progress.lowest_cost, cost)
    if accuracy <= progress.best_accuracy:
        return False
    progress.best_accuracy, progress.best_epoch = accuracy, progress.epochs
    return True


def _save(checkpoint: Path, state: dict[str, Tensor], progress: Progress) -> None:
    encoded = torch.tensor(list(json.dumps(asdict(progress)).encode()), dtype=torch.uint8)
    content = safetensors.torch.save({**state, "progress": encoded})
    with replacing(checkpoint) as draft:
        draft.write_bytes(hashlib.sha256(content).digest() + content)


def _resume(checkpoint: Path, state: dict[str, Tensor]) -> Progress:
    stored = checkpoint.read_bytes()
    digest, content = stored[:32], stored[32:]
    if hashlib.sha256(content).digest() != digest:
        raise InputError.at(checkpoint, "the checkpoint is damaged; delete it to train afresh")
    tensors = safetensors.torch.load(content)
    for name, tensor in state.items():
        tensor.copy_(tensors[name])
    progress = Progress(**json.loads(bytes(tensors["progress"].tolist())))
    log.info("Resuming after epoch %d.", progress.epochs)
    return progress


def is_long(examples: int, settings: NeuralSettings) -> bool:
    """Whether training may last long enough to repay compiling its kernels."""
    updates = settings.max_epochs * examples / settings.batch_size
    return min(updates, settings.max_updates or math.inf) >= COMPILE_FROM_UPDATES
