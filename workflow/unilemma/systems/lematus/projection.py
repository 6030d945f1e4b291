"""The products of GRU inputs or states with their matrices, under dropout. Shapes are as in `gru`.

On a CPU they go matrix by matrix, so that the masked copy of the input stays in its cache. A GPU
takes them all at once.
"""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor


def project(inputs: Tensor, masks: Tensor, weights: Tensor, bias: Tensor) -> Tensor:
    """Inputs [G or 1, T, B, I] -> [3, G, T, B, H]. A sequence keeps its mask over time."""
    if inputs.is_cpu:
        return _Projection.apply(inputs, masks, weights, bias)
    return (_all_masked(inputs, masks) @ weights + bias[:, :, None]).unflatten(2, inputs.shape[1:3])


def _all_masked(inputs: Tensor, masks: Tensor) -> Tensor:
    """[3, G, T x B, I]"""
    return (inputs * masks[:, :, None]).flatten(2, 3)


def _masked(inputs: Tensor, masks: Tensor) -> Iterator[tuple[int, int, Tensor]]:
    """Yield each gate and GRU with its masked input [T x B, I]. The two gates share a mask."""
    inputs = inputs.expand(masks.shape[1], -1, -1, -1)
    scratch = inputs.new_empty(inputs.shape[1:])
    for group, values in enumerate(inputs):
        for gate in range(3):
            if gate != 1:
                torch.mul(values, masks[gate, group], out=scratch)
            yield gate, group, scratch.flatten(0, 1)


def weight_gradient(inputs: Tensor, masks: Tensor, gradient: Tensor) -> Tensor:
    """[G, T, B, I], [3, G, B, I] and [3, G, T, B, H] -> [3, G, I, H]."""
    if not inputs.is_cpu:
        return _all_masked(inputs, masks).mT @ gradient.flatten(2, 3)
    result = gradient.new_empty(*masks.shape[:2], inputs.shape[-1], gradient.shape[-1])
    for gate, group, masked in _masked(inputs, masks):
        torch.mm(masked.T, gradient[gate, group].flatten(0, 1), out=result[gate, group])
    return result


class _Projection(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, masks: Tensor, weights: Tensor, bias: Tensor) -> Tensor:
        ctx.save_for_backward(inputs, masks, weights)
        result = inputs.new_empty(*masks.shape[:2], *inputs.shape[1:3], weights.shape[-1])
        rows = result.flatten(2, 3)
        for gate, group, masked in _masked(inputs, masks):
            torch.addmm(bias[gate, group], masked, weights[gate, group], out=rows[gate, group])
        return result

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        inputs, masks, weights = ctx.saved_tensors
        rows = gradient.flatten(2, 3)
        of_inputs = inputs.new_zeros(inputs.shape)
        through = inputs.new_empty(inputs.shape[1:])
        flat = through.flatten(0, 1)
        for group, total in enumerate(of_inputs.expand(masks.shape[1], -1, -1, -1)):
            torch.mm(rows[0, group], weights[0, group].T, out=flat)
            flat.addmm_(rows[1, group], weights[1, group].T)
            total.addcmul_(through, masks[0, group])
            torch.mm(rows[2, group], weights[2, group].T, out=flat)
            total.addcmul_(through, masks[2, group])
        of_bias = (rows.new_ones(1, rows.shape[2]) @ rows).squeeze(2)  # faster than a sum
        return of_inputs, None, weight_gradient(inputs, masks, gradient), of_bias
