"""The recurrent layers as autograd functions. Their time loops run step by step, or as kernels."""

from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor

from unilemma.systems.lematus.attention import Memory, exponentiate
from unilemma.systems.lematus.conditional import ConditionalGru, Masks, Steps, Weights
from unilemma.systems.lematus.gru import Recurrence
from unilemma.systems.neural.hardware import runs_triton

LARGEST_KERNEL_STATE = 128  # a GRU's matrices must fit in one multiprocessor's registers
_STEPWISE = SimpleNamespace(
    scan=Recurrence.scan,
    scan_back=Recurrence.scan_back,
    conditional_scan=ConditionalGru.scan,
    conditional_scan_back=ConditionalGru.scan_back,
)


def _loops(state: Tensor) -> Any:
    if not runs_triton(state) or state.shape[-1] > LARGEST_KERNEL_STATE:
        return _STEPWISE
    from unilemma.systems.lematus import kernels

    return kernels


class GruScan(torch.autograd.Function):
    """inputs [3, G, T, B, H], which are consumed, and first states [G, B, H] -> [G, T, B, H]."""

    @staticmethod
    def forward(ctx: Any, inputs: Tensor, first: Tensor, weights: Tensor, masks: Tensor) -> Tensor:
        ctx.run, ctx.loops = Recurrence(inputs.data, weights, masks), _loops(first)
        return ctx.loops.scan(ctx.run, first)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        run, ctx.run = ctx.run, None
        run.reverse()
        of_first, of_states = ctx.loops.scan_back(run, gradient)
        of_inputs, of_weights, _ = run.gradients(of_states)
        return of_inputs, of_first, of_weights, None


class ConditionalScan(torch.autograd.Function):
    """Teacher-forced steps -> states [1, L, B, H] and contexts [1, L, B, A]."""

    @staticmethod
    def forward(
        ctx: Any,
        masks: Masks,
        blocked: Tensor,
        inputs: Tensor,
        first: Tensor,
        annotations: Tensor,
        keys: Tensor,
        scorer: Tensor,
        *weights: Tensor,
    ) -> tuple[Tensor, Tensor]:
        memory = Memory(annotations.data, exponentiate(keys.data), scorer.data, blocked)
        ctx.layer = ConditionalGru(inputs.data, memory, Weights(*weights), masks)
        ctx.loops = _loops(first)
        steps = ctx.loops.conditional_scan(ctx.layer, first)
        ctx.save_for_backward(*steps)
        return steps.states, steps.contexts

    @staticmethod
    def backward(ctx: Any, of_states: Tensor, of_contexts: Tensor) -> tuple[Tensor | None, ...]:
        layer, ctx.layer, steps = ctx.layer, None, Steps(*ctx.saved_tensors)
        layer.first.reverse()
        layer.second.reverse()
        of_steps = ctx.loops.conditional_scan_back(layer, steps, of_states, of_contexts)
        of_inputs, of_memory, of_weights = layer.gradients(steps, of_steps)
        return None, None, of_inputs, of_steps.first, *of_memory, *of_weights
