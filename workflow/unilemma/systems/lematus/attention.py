"""Additive attention and its gradients.

tanh(k + q) = 1 - 2 / (1 + exp(2k) exp(2q)), and a softmax ignores the constant. So keys and
queries are exponentiated once, and each of their many pairs costs only a division.
B counts the words, T the source symbols, L the output steps or hypotheses, and A the units.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from unilemma.systems.neural.hardware import fused

LARGEST_EXPONENT = 40  # the product of two powers still fits in a float


class Memory(NamedTuple):
    annotations: Tensor  # [B, T, A]
    keys: Tensor  # [B, T, A], exponentiated
    scorer: Tensor  # [B, A], the vector v under each word's dropout mask
    blocked: Tensor  # [B, T], minus infinity at padding


@fused
def exponentiate(values: Tensor) -> Tensor:
    return (2 * values).clamp(-LARGEST_EXPONENT, LARGEST_EXPONENT).exp()


@fused
def attend(memory: Memory, queries: Tensor) -> tuple[Tensor, Tensor]:
    """Exponentiated queries [B, L, A] -> weights [B, L, T] and contexts [B, L, A]."""
    pairs = memory.scorer[:, None, None] / (1 + memory.keys[:, None] * queries[:, :, None])
    scores = -2 * pairs.sum(-1, dtype=memory.blocked.dtype) + memory.blocked[:, None]
    weights = scores.softmax(-1).to(queries.dtype)
    if queries.shape[1] == 1:  # a matrix product of single rows is slow
        return weights, (weights[..., None] * memory.annotations[:, None]).sum(2)
    return weights, torch.bmm(weights, memory.annotations)


@fused
def attend_back(
    memory: Memory, query: Tensor, weights: Tensor, of_context: Tensor
) -> tuple[Tensor, Tensor]:
    """One step's gradients of the scores [B, T], and of the query [B, A] before exponentiation."""
    of_weights = (memory.annotations * of_context[:, None]).sum(-1, dtype=memory.blocked.dtype)
    centred = of_weights - (weights * of_weights).sum(-1, keepdim=True)
    of_scores = (weights * centred).to(query.dtype)
    share = 1 / (1 + memory.keys * query[:, None])
    return of_scores, 4 * memory.scorer * (of_scores[..., None] * share * (1 - share)).sum(1)


@fused
def memory_gradients(memory: Memory, queries: Tensor, of_scores: Tensor) -> tuple[Tensor, Tensor]:
    """Of the keys before exponentiation and of the scorer, from all steps [B, L, ...] at once."""
    share = 1 / (1 + memory.keys[:, :, None] * queries[:, None])  # [B, T, L, A]
    weighted = of_scores.mT[..., None] * share
    of_keys = 4 * memory.scorer[:, None] * (weighted * (1 - share)).sum(2)
    return of_keys, -2 * weighted.sum(2, dtype=memory.blocked.dtype).sum(1).to(queries.dtype)
