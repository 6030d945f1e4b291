"""Replays whole updates as CUDA graphs, since launching these tiny kernels one by one is slow."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

Update = Callable[[Any], None]  # takes a named tuple of tensors
Capture = Callable[[Callable[[], None]], Callable[[], None]]


class ReplayedUpdate:
    """Keeps, for each shape of batch, fixed input buffers and a recording that reads them."""

    def __init__(self, update: Update, device: torch.device, capture: Capture) -> None:
        self.update, self.device, self.capture = update, device, capture
        self.recordings: dict[tuple[torch.Size, ...], tuple[Any, Callable[[], None]]] = {}

    def __call__(self, batch: Any) -> None:
        shapes = tuple(tensor.shape for tensor in batch)
        if shapes in self.recordings:
            buffers, replay = self.recordings[shapes]
            for buffer, tensor in zip(buffers, batch):
                buffer.copy_(tensor, non_blocking=True)
            replay()
        else:
            buffers = type(batch)(*(tensor.to(self.device, copy=True) for tensor in batch))
            self.recordings[shapes] = buffers, self.capture(lambda: self.update(buffers))


def cuda_capture() -> Capture:
    """A capture does the work once, which also warms it up, and returns a way to repeat it."""
    stream = torch.cuda.Stream()
    pool = torch.cuda.graph_pool_handle()  # updates never overlap, so graphs share memory

    def capture(work: Callable[[], None]) -> Callable[[], None]:
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            work()
        torch.cuda.current_stream().wait_stream(stream)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, pool=pool, stream=stream):
            work()
        return graph.replay

    return capture


def on_device(batch: Any, device: torch.device) -> Any:
    return type(batch)(*(part.to(device) if isinstance(part, Tensor) else part for part in batch))
