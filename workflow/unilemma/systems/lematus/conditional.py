"""The decoder's first layer: a GRU, attention, and a second GRU that reads the attended context.

Shapes are as in `gru` (with G = 1) and `attention`.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor

from unilemma.systems.lematus.attention import (
    Memory,
    attend,
    attend_back,
    exponentiate,
    memory_gradients,
)
from unilemma.systems.lematus.gru import Recurrence
from unilemma.systems.lematus.projection import weight_gradient


class Weights(NamedTuple):
    first_state: Tensor  # [3, 1, H, H]
    query: Tensor  # [H, A]
    second_input: Tensor  # [3, 1, A, H]
    second_state: Tensor  # [3, 1, H, H]
    second_bias: Tensor  # [3, H]


class Masks(NamedTuple):
    first_state: Tensor  # [3, 1, B, H]
    query: Tensor  # [B, H]
    second_input: Tensor  # [3, 1, B, A]
    second_state: Tensor  # [3, 1, B, H]


class Step(NamedTuple):
    state: Tensor  # [1, rows, H]; a word has one row, or one for each hypothesis
    context: Tensor  # [1, rows, A]
    query: Tensor  # [B, rows / B, A]
    attention: Tensor  # [B, rows / B, T]


class ConditionalGru:
    def __init__(self, inputs: Tensor, memory: Memory, weights: Weights, masks: Masks) -> None:
        self.memory, self.weights, self.masks = memory, weights, masks
        self.first = Recurrence(inputs, weights.first_state, masks.first_state)
        second_inputs = torch.zeros_like(inputs)
        second_inputs[:2] = weights.second_bias[:2, None, None, None]
        self.second_inputs = second_inputs[:, 0].unbind(1)
        self.second = Recurrence(
            second_inputs, weights.second_state, masks.second_state, weights.second_bias[2]
        )

    def step(self, t: int, state: Tensor) -> Step:
        proposal = self.first.step(t, state)
        query = (proposal * self.masks.query) @ self.weights.query
        query = exponentiate(query.view(len(self.memory.keys), -1, query.shape[-1]))
        attention, context = attend(self.memory, query)
        context = context.view(1, state.shape[1], -1)
        dropped = context * self.masks.second_input[:, 0]
        self.second_inputs[t].add_(torch.bmm(dropped, self.weights.second_input[:, 0]))
        return Step(self.second.step(t, proposal), context, query, attention)


class ConditionalScan(torch.autograd.Function):
    """Teacher-forced steps -> states [1, L, B, H] and contexts [1, L, B, A]."""

    @staticmethod
    def forward(
        ctx: Any,
        masks: Masks,
        blocked: Tensor,
        inputs: Tensor,
        state: Tensor,
        annotations: Tensor,
        keys: Tensor,
        scorer: Tensor,
        *weights: Tensor,
    ) -> tuple[Tensor, Tensor]:
        memory = Memory(annotations.data, exponentiate(keys.data), scorer.data, blocked)
        ctx.layer = ConditionalGru(inputs.data, memory, Weights(*weights), masks)
        steps = []
        for t in range(inputs.shape[2]):
            steps.append(ctx.layer.step(t, state))
            state = steps[-1].state
        states, contexts, queries, attention = zip(*steps)
        ctx.queries, ctx.attention = torch.cat(queries, dim=1), torch.cat(attention, dim=1)
        stacked_contexts = torch.stack(contexts, dim=1)
        ctx.save_for_backward(stacked_contexts)
        return torch.stack(states, dim=1), stacked_contexts

    @staticmethod
    def backward(ctx: Any, of_states: Tensor, of_contexts: Tensor) -> tuple[Tensor | None, ...]:
        layer, ctx.layer = ctx.layer, None
        first, second = layer.first, layer.second
        memory, weights, masks = layer.memory, layer.weights, layer.masks
        first.reverse()
        second.reverse()
        input_slopes = second.input_slopes()[:, 0]
        input_transposed = weights.second_input[:, 0].mT.contiguous()
        of_proposals = torch.zeros_like(of_states)
        of_states = torch.cat([torch.zeros_like(of_states[:, :1]), of_states], dim=1)
        of_contexts = of_contexts.clone()
        of_queries = torch.empty_like(of_contexts[0])  # [L, B, A]
        of_scores = torch.empty_like(ctx.attention)  # [B, L, T]
        for t in reversed(range(len(of_queries))):
            of_state, of_proposal = of_states[:, t + 1], of_proposals[:, t]
            second.step_back(t, of_state, of_proposal)
            through = torch.bmm(input_slopes[:, t] * of_state, input_transposed)
            of_context = of_contexts[0, t]
            for path, mask in zip(through, masks.second_input[:, 0]):
                of_context.addcmul_(path, mask)
            of_scores[:, t], of_queries[t] = attend_back(
                memory, ctx.queries[:, t].clone(), ctx.attention[:, t].clone(), of_context.clone()
            )
            of_proposal.addcmul_(of_queries[t] @ weights.query.T, masks.query)
            first.step_back(t, of_proposal, of_states[:, t])

        of_inputs, of_first_state, _ = first.gradients(of_proposals)
        of_second, of_second_state, of_inner_bias = second.gradients(of_states[:, 1:])
        of_weights = Weights(
            of_first_state,
            (second.before[0] * masks.query).flatten(0, 1).T @ of_queries.flatten(0, 1),
            weight_gradient(ctx.saved_tensors[0], masks.second_input, of_second),
            of_second_state,
            torch.cat([of_second[:2].sum((1, 2, 3)), of_inner_bias[None]]),
        )
        of_annotations = torch.bmm(ctx.attention.mT, of_contexts[0].transpose(0, 1))
        of_memory = of_annotations, *memory_gradients(memory, ctx.queries, of_scores)
        return None, None, of_inputs, of_states[:, 0], *of_memory, *of_weights
