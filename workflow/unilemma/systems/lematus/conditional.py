"""The decoder's first layer: a GRU, attention, and a second GRU that reads the attended context.

Shapes are as in `gru` (with G = 1) and `attention`.
"""

from typing import NamedTuple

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


class Steps(NamedTuple):
    states: Tensor  # [1, L, B, H]
    contexts: Tensor  # [1, L, B, A]
    queries: Tensor  # [B, L, A]
    attention: Tensor  # [B, L, T]


class StepGradients(NamedTuple):
    first: Tensor  # [1, B, H], the state before the first step
    states: Tensor  # [1, L, B, H]
    proposals: Tensor  # [1, L, B, H]
    contexts: Tensor  # [1, L, B, A]
    queries: Tensor  # [L, B, A]
    scores: Tensor  # [B, L, T]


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

    def scan(self, state: Tensor) -> Steps:
        steps = []
        for t in range(len(self.second_inputs)):
            steps.append(self.step(t, state))
            state = steps[-1].state
        states, contexts, queries, attention = zip(*steps)
        return Steps(
            torch.stack(states, dim=1),
            torch.stack(contexts, dim=1),
            torch.cat(queries, dim=1),
            torch.cat(attention, dim=1),
        )

    def scan_back(self, steps: Steps, of_states: Tensor, of_contexts: Tensor) -> StepGradients:
        memory, weights, masks = self.memory, self.weights, self.masks
        input_slopes = self.second.input_slopes()[:, 0]
        input_transposed = weights.second_input[:, 0].mT.contiguous()
        of_proposals = torch.zeros_like(of_states)
        of_states = torch.cat([torch.zeros_like(of_states[:, :1]), of_states], dim=1)
        of_contexts = of_contexts.clone()
        of_queries = torch.empty_like(of_contexts[0])
        of_scores = torch.empty_like(steps.attention)
        for t in reversed(range(len(of_queries))):
            of_state, of_proposal = of_states[:, t + 1], of_proposals[:, t]
            self.second.step_back(t, of_state, of_proposal)
            through = torch.bmm(input_slopes[:, t] * of_state, input_transposed)
            of_context = of_contexts[0, t]
            for path, mask in zip(through, masks.second_input[:, 0]):
                of_context.addcmul_(path, mask)
            query, attention = steps.queries[:, t].clone(), steps.attention[:, t].clone()
            of_scores[:, t], of_queries[t] = attend_back(
                memory, query, attention, of_context.clone()
            )
            of_proposal.addcmul_(of_queries[t] @ weights.query.T, masks.query)
            self.first.step_back(t, of_proposal, of_states[:, t])
        return StepGradients(
            of_states[:, 0], of_states[:, 1:], of_proposals, of_contexts, of_queries, of_scores
        )

    def gradients(
        self, steps: Steps, of_steps: StepGradients
    ) -> tuple[Tensor, tuple[Tensor, ...], Weights]:
        """Of the inputs, of the annotations, keys and scorer, and of the weights."""
        of_inputs, of_first_state, _ = self.first.gradients(of_steps.proposals)
        of_second, of_second_state, of_inner_bias = self.second.gradients(of_steps.states)
        assert of_inner_bias is not None
        proposals = (self.second.before[0] * self.masks.query).flatten(0, 1)
        of_weights = Weights(
            of_first_state,
            proposals.T @ of_steps.queries.flatten(0, 1),
            weight_gradient(steps.contexts, self.masks.second_input, of_second),
            of_second_state,
            torch.cat([of_second[:2].sum((1, 2, 3)), of_inner_bias[None]]),
        )
        of_annotations = torch.bmm(steps.attention.mT, of_steps.contexts[0].transpose(0, 1))
        of_memory = of_annotations, *memory_gradients(self.memory, steps.queries, of_steps.scores)
        return of_inputs, of_memory, of_weights
