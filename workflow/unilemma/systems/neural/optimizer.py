"""Adadelta with clipping, over all of a network's weights as one vector."""

import torch
from torch import Tensor, nn

from unilemma.systems.neural.hardware import fused
from unilemma.systems.settings import NeuralSettings

DECAY = 0.95


class Adadelta:
    """Unlike torch.optim's, an update is one pass over memory and never waits for the device."""

    def __init__(self, network: nn.Module, settings: NeuralSettings) -> None:
        self.parameters = list(network.parameters())
        self.weights = nn.utils.parameters_to_vector(self.parameters).detach()
        nn.utils.vector_to_parameters(self.weights, self.parameters)  # they become views
        self.gradient_squares = torch.zeros_like(self.weights)
        self.step_squares = torch.zeros_like(self.weights)
        self.clip_norm = settings.clip_norm
        self.rate, self.epsilon = self.weights.new_tensor(
            [settings.learning_rate, settings.epsilon]
        )

    def descend(self, loss: Tensor) -> None:
        gradient = torch.cat([g.flatten() for g in torch.autograd.grad(loss, self.parameters)])
        scale = (self.clip_norm / torch.linalg.vector_norm(gradient)).clamp(max=1)
        squares = self.gradient_squares, self.step_squares
        _update(self.weights, *squares, gradient, scale, self.rate, self.epsilon)


@fused
def _update(
    weights: Tensor,
    gradient_squares: Tensor,
    step_squares: Tensor,
    gradient: Tensor,
    scale: Tensor,
    rate: Tensor,
    epsilon: Tensor,
) -> None:
    gradient = gradient * scale
    # The floor keeps the averages of unused weights from decaying into slow denormal numbers.
    gradient_squares.lerp_(gradient.square().clamp_(min=1e-30), 1 - DECAY)
    step = (gradient_squares + epsilon).div_(step_squares + epsilon).rsqrt_().mul_(gradient)
    step_squares.lerp_(step.square().clamp_(min=1e-30), 1 - DECAY)
    weights.sub_(step.mul_(rate))
