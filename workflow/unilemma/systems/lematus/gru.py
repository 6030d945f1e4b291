"""GRUs with the backward pass written out, so that only the recurrence stays in the time loop.

Several independent GRUs run together. A leading 3 holds the reset gate, the update gate and the
candidate; G counts the GRUs, T the steps, B the sequences and H the state's units.
"""

import torch
from torch import Tensor

from unilemma.systems.lematus.projection import weight_gradient


class Recurrence:
    """One run of the GRUs, step by step, which keeps what the backward pass needs.

    `inputs` [3, G, T, B, H] are the projected inputs, and are overwritten with the activations.
    `inner_bias` is the part of the candidate's bias that lies inside the reset product.
    """

    def __init__(
        self, inputs: Tensor, weights: Tensor, masks: Tensor, inner_bias: Tensor | None = None
    ) -> None:
        _, groups, steps, rows, size = inputs.shape
        self.activations, self.masks, self.inner_bias = inputs, masks, inner_bias
        self.before = inputs.new_empty(groups, steps, rows, size)
        self.candidate_products = torch.empty_like(self.before)
        self.slopes = inputs.new_empty(0)  # until `reverse`
        # Slicing costs as much as this arithmetic, so every view is made ahead of the loop.
        self._operand, product = inputs.new_empty(2, 3, groups, rows, size)
        self._stacked_operand, self._stacked = self._operand.flatten(0, 1), product.flatten(0, 1)
        self._gate_products, self._candidate_product = product[:2], product[2]
        self._paths = list(zip(product, masks))
        self.matrices = weights.flatten(0, 1).contiguous()
        parts = self.before, self.candidate_products, *inputs
        self._views = list(zip(inputs[:2].unbind(2), *(part.unbind(1) for part in parts)))

    def step(self, t: int, state: Tensor) -> Tensor:
        gates, before, candidate_product, reset, update, candidate = self._views[t]
        before.copy_(state)
        torch.mul(state, self.masks, out=self._operand)
        torch.bmm(self._stacked_operand, self.matrices, out=self._stacked)
        if self.inner_bias is None:
            candidate_product.copy_(self._candidate_product)
        else:
            torch.add(self._candidate_product, self.inner_bias, out=candidate_product)
        gates.add_(self._gate_products).sigmoid_()
        candidate.addcmul_(reset, candidate_product).tanh_()
        return torch.lerp(candidate, state, update)

    def scan(self, state: Tensor) -> Tensor:
        """The first states [G, B, H] -> those after each step [G, T, B, H]."""
        for t in range(len(self._views)):
            state = self.step(t, state)
        return torch.cat([self.before[:, 1:], state[:, None]], dim=1)

    def reverse(self) -> None:
        """Prepare the backward steps. All is linear in a state's gradient, so slopes come first."""
        self.slopes = _slopes(self.activations, self.candidate_products, self.before)
        self.matrices = self.matrices.mT.contiguous()
        self._slopes = self.slopes[:3].unbind(2)

    def step_back(self, t: int, gradient: Tensor, earlier: Tensor) -> None:
        """Add to `earlier` the gradient of the state that step t read."""
        torch.mul(self._slopes[t], gradient, out=self._operand)
        torch.bmm(self._stacked_operand, self.matrices, out=self._stacked)
        update = self._views[t][4]
        earlier.addcmul_(gradient, update)
        for path, mask in self._paths:
            earlier.addcmul_(path, mask)

    def scan_back(self, gradient: Tensor) -> tuple[Tensor, Tensor]:
        """The whole gradients of the first states, and of those after each step."""
        totals = torch.cat([torch.zeros_like(gradient[:, :1]), gradient], dim=1)
        of_states = totals.unbind(1)
        for t in reversed(range(gradient.shape[1])):
            self.step_back(t, of_states[t + 1], of_states[t])
        return of_states[0], totals[:, 1:]

    def input_slopes(self) -> Tensor:
        return torch.cat([self.slopes[:2], self.slopes[3:]])

    def gradients(self, of_states: Tensor) -> tuple[Tensor, Tensor, Tensor | None]:
        """Of the inputs, weights and inner bias, from every state's whole gradient [G, T, B, H]."""
        scaled = self.slopes.mul_(of_states)
        of_weights = weight_gradient(self.before, self.masks, scaled[:3])
        of_bias = None if self.inner_bias is None else scaled[2].sum((0, 1, 2))
        scaled[2] = scaled[3]
        return scaled[:3], of_weights, of_bias


def _slopes(activations: Tensor, candidate_product: Tensor, before: Tensor) -> Tensor:
    """The new state's derivatives by the 3 recurrent products, then by the candidate's input."""
    reset, update, candidate = activations.unbind()
    slopes = before.new_empty(4, *before.shape)
    by_reset, by_update, by_product, by_candidate = slopes.unbind()
    torch.sub(before.new_ones(before.shape[-2:]), update, out=by_candidate)
    torch.ops.aten.tanh_backward(by_candidate, candidate, grad_input=by_candidate)
    torch.mul(by_candidate, reset, out=by_product)
    torch.mul(by_candidate, candidate_product, out=by_reset)
    torch.sub(before, candidate, out=by_update)
    torch.ops.aten.sigmoid_backward(slopes[:2], activations[:2], grad_input=slopes[:2])
    return slopes
