"""Picks the device, the number format and the kernels that this machine is fastest with."""

import functools
import getpass
import itertools
import logging
import os
import shutil
import tempfile
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import ParamSpec, TypeVar

import filelock
import torch

log = logging.getLogger(__name__)
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_BFLOAT_FROM_SIZE = 64
_compiling = ContextVar("compiling", default=False)
_held: list[object] = []
_thread_counts: list[int] = []  # the host's, once for each call that is running
_counting, _drawing = threading.Lock(), threading.RLock()


def tune_process() -> None:
    """Set this process up for neural work, for good. Only a program's own entry point may."""
    warnings.filterwarnings("ignore", r"\s*Online softmax is disabled")  # advice to its authors
    # The optimiser keeps HMAM's weights in its own vector, and cuDNN's copy costs next to nothing.
    warnings.filterwarnings("ignore", "RNN module weights are not part of single contiguous chunk")
    if torch.cuda.is_available() and torch.cuda.device_count() > 1:
        torch.cuda.set_device(take_turn() % torch.cuda.device_count())


def best_device() -> torch.device:
    if torch.cuda.is_available() and _works(device := f"cuda:{torch.cuda.current_device()}"):
        return torch.device(device)
    return torch.device("cpu")


@functools.cache
def _works(device: str) -> bool:
    """A build of torch may see a card for which it has no kernels."""
    try:
        torch.ones(1, device=device).add(1).item()
    except RuntimeError as error:
        cause = str(error).partition("\n")[0]
        log.warning("This build of torch cannot use the GPU, so the CPU is used: %s", cause)
        return False
    return True


@contextmanager
def seeded(seed: int, device: torch.device) -> Iterator[None]:
    """Draw from a seed, and leave the caller's random numbers as they were."""
    cards = [device.index] if device.type == "cuda" else []
    with _drawing, torch.random.fork_rng(cards):
        torch.default_generator.manual_seed(seed)
        for card in cards:
            torch.cuda.default_generators[card].manual_seed(seed)
        yield


def take_turn() -> int:
    """The lowest number that none of this user's running jobs holds. It is free again on exit."""
    for number in itertools.count():
        name = f"unilemma-{getpass.getuser()}-{number}.lock"
        with suppress(filelock.Timeout):
            _held.append(filelock.FileLock(Path(tempfile.gettempdir(), name)).acquire(timeout=0))
            break
    return number


def activation_type(weights: torch.Tensor, state_size: int) -> torch.dtype:
    """bfloat16 on processors that multiply it natively, if the products repay its overhead."""
    native = _is_recent_gpu(weights) or (weights.is_cpu and torch.cpu._is_avx512_bf16_supported())
    return torch.bfloat16 if native and state_size >= _BFLOAT_FROM_SIZE else weights.dtype


def mixed_precision(weights: torch.Tensor, state_size: int) -> torch.autocast:
    """For the CPU only: a GPU's LSTMs would turn to float16, whose gradients underflow."""
    enabled = weights.is_cpu and activation_type(weights, state_size) == torch.bfloat16
    return torch.autocast("cpu", enabled=enabled)


def runs_triton(tensor: torch.Tensor) -> bool:
    """The kernels need 99 KB of shared memory, which AMD's cards do not have."""
    return _compiling.get() and _is_recent_gpu(tensor) and not torch.version.hip


def _is_recent_gpu(tensor: torch.Tensor) -> bool:
    """Tensor cores have had bfloat16 since Ampere."""
    return tensor.is_cuda and torch.cuda.get_device_capability(tensor.device) >= (8, 0)


@contextmanager
def tuned(compile_kernels: bool) -> Iterator[None]:
    """Run on one thread, so that results do not depend on the number of cores.

    Compiling takes seconds even when cached, so callers ask for it only for long work.
    """
    before = _compiling.set(compile_kernels and _can_compile())
    try:
        # A GPU's backward pass would get a thread of its own, which does not see `_compiling`.
        with _one_thread(), _compiler_settings(), torch.autograd.set_multithreading_enabled(False):
            yield
    finally:
        _compiling.reset(before)


@contextmanager
def _one_thread() -> Iterator[None]:
    """A new thread starts with the number that was set last, so it must not take that for the
    host's while another thread is in here."""
    with _counting:
        _thread_counts.append(_thread_counts[0] if _thread_counts else torch.get_num_threads())
        torch.set_num_threads(1)
    try:
        yield
    finally:
        with _counting:
            torch.set_num_threads(_thread_counts.pop())


def _compiler_settings() -> AbstractContextManager[object]:
    if not _compiling.get():
        return nullcontext()
    from torch.fx.experimental import _config as shapes

    # Otherwise sizes that happen to be equal would each cost a compilation.
    return shapes.patch(use_duck_shape=False)  # type: ignore[attr-defined]


def fused(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Mark elementwise work that runs as one compiled kernel where `tuned` allows it."""
    compiled = functools.cache(lambda: torch.compile(function, dynamic=True))

    @functools.wraps(function)
    def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        return (compiled() if _compiling.get() else function)(*arguments, **keywords)

    return call


@functools.cache
def _can_compile() -> bool:
    if not shutil.which(os.environ.get("CXX", "g++")):
        log.info("No C++ compiler was found, so kernels run unfused, which is slower.")
        return False
    try:
        torch.compile(lambda x: x + 1)(torch.zeros(2, device=best_device()))
    except RuntimeError as error:
        log.info("Kernels run unfused, which is slower: %s", str(error).partition("\n")[0])
        return False
    return True
