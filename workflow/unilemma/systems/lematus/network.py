"""The Nematus architecture that Lematus uses. Shapes are as in `gru` and `attention`."""

import math
from types import SimpleNamespace
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from unilemma.systems.lematus import conditional
from unilemma.systems.lematus.batches import Batch
from unilemma.systems.lematus.loops import ConditionalScan, GruScan
from unilemma.systems.lematus.projection import project
from unilemma.systems.neural.hardware import activation_type, fused
from unilemma.systems.settings import LematusSettings

INITIAL_SCALE = 0.01
NORM_EPSILON = 1e-5
SATURATED = 1e4  # an update gate with this input copies the state, which skips padding


class Encoding(NamedTuple):
    state: Tensor  # [1, B, H]
    annotations: Tensor  # [B, T, A]
    keys: Tensor  # [B, T, A]
    scorer: Tensor  # [B, A]
    blocked: Tensor  # [B, T]


class Network(nn.Module):
    def __init__(self, symbols: int, settings: LematusSettings) -> None:
        super().__init__()
        embedding, state = settings.embedding_size, settings.state_size
        context = 2 * state
        self.dropout = settings.dropout
        self.state_size = state
        # Each matrix, as [..., inputs, outputs], has dropout on its inputs.
        self.shapes = {
            "lower_input": (3, 2, embedding, state),
            "lower_state": (3, 2, state, state),
            "upper_input": (3, 2, state, state),
            "upper_state": (3, 2, state, state),
            "start": (context, state),
            "key": (context, context),
            "query": (state, context),
            "scorer": (context, 1),
            "first_input": (3, 1, embedding, state),
            "first_state": (3, 1, state, state),
            "second_input": (3, 1, context, state),
            "second_state": (3, 1, state, state),
            "third_input": (3, 1, state, state),
            "third_state": (3, 1, state, state),
            "read_state": (state, embedding),
            "read_previous": (embedding, embedding),
            "read_context": (context, embedding),
        }
        biases = {
            "lower": (3, 2, state),
            "upper": (3, 2, state),
            "start": (state,),
            "key": (context,),
            "first": (3, 1, state),
            "second": (3, state),
            "third": (3, 1, state),
            "read": (embedding,),
            "output": (symbols,),
        }
        self.embedding = nn.Parameter(settings.embedding_scale * torch.randn(symbols, embedding))
        self.matrices = nn.ParameterDict({n: _initial(n, s) for n, s in self.shapes.items()})
        self.gains = nn.ParameterDict(
            {name: torch.ones(*shape[:-2], 1, shape[-1]) for name, shape in self.shapes.items()}
        )
        self.biases = nn.ParameterDict({name: torch.zeros(shape) for name, shape in biases.items()})

    @property
    def dtype(self) -> torch.dtype:
        return activation_type(self.embedding, self.state_size)

    def weights(self) -> SimpleNamespace:
        """The normalised matrices, the biases and the embedding, in the activations' type."""
        matrices = [self.matrices[name] for name in self.shapes]
        gains = [self.gains[name] for name in self.shapes]
        return SimpleNamespace(
            embedding=self.embedding.to(self.dtype),
            **dict(zip(self.shapes, _normalise(matrices, gains, self.dtype))),
            **{f"{name}_bias": bias.to(self.dtype) for name, bias in self.biases.items()},
        )

    def masks(self, rows: int) -> SimpleNamespace:
        """Dropout masks [..., B, inputs], named after their matrices; ones outside training."""
        sites = {name: shape[:-1] for name, shape in self.shapes.items()}
        sites["output"] = (self.embedding.shape[1],)
        if not self.training:
            one = self.embedding.new_ones((), dtype=self.dtype)
            return SimpleNamespace(**{n: one.expand(*s[:-1], 1, 1) for n, s in sites.items()})
        # A GRU draws two masks: one for both of its gates, and one for its candidate.
        shapes = [(2, s[1], rows, s[2]) if len(s) > 1 else (rows, *s) for s in sites.values()]
        sizes = [math.prod(shape) for shape in shapes]
        # One 64-bit draw yields four decisions.
        bits = torch.empty(sum(sizes) // 4 + 1, dtype=torch.long, device=self.embedding.device)
        draws = bits.random_(-(1 << 63), None).view(torch.int16)[: sum(sizes)]
        kept = (draws >= round(self.dropout * 65536) - 32768).view(torch.uint8).to(self.dtype)
        parts = kept.div_(1 - self.dropout).split(sizes)
        masks = [part.view(shape) for part, shape in zip(parts, shapes)]
        return SimpleNamespace(
            **{n: torch.cat([m[:1], m]) if m.dim() > 2 else m for n, m in zip(sites, masks)}
        )

    def forward(self, batch: Batch) -> Tensor:
        """Teacher-forced logits [L, B, symbols]."""
        weights, masks = self.weights(), self.masks(batch.padding.shape[1])
        encoding = encode(weights, masks, batch)
        previous = embed(weights, batch.targets[:-1].clamp(min=0))
        previous = functional.pad(previous, (0, 0, 0, 0, 1, 0))[None]
        inputs, read_previous = project_previous(weights, masks, previous)
        layer_weights, layer_masks = conditional_parts(weights, masks)
        states, contexts = ConditionalScan.apply(
            layer_masks, encoding.blocked, inputs, *encoding[:4], *layer_weights
        )
        return read_out(weights, masks, states, contexts, read_previous, encoding.state)[0]


def encode(weights: Any, masks: Any, batch: Batch) -> Encoding:
    """Two streams that alternate direction. The backward GRUs' steps are stored reversed."""
    padding = batch.padding
    zeros = weights.start.new_zeros(2, padding.shape[1], weights.start.shape[1])
    skip = SATURATED * torch.stack([padding, padding.flip(0)])[..., None].to(zeros.dtype)

    def scan(inputs: Tensor, matrices: Tensor, mask: Tensor) -> Tensor:
        inputs.data[1].add_(skip)
        return GruScan.apply(inputs, zeros, matrices, mask)

    distinct = embed(weights, batch.distinct)[None]
    projected = project(distinct, masks.lower_input, weights.lower_input, weights.lower_bias)
    lower = scan(_Spread.apply(projected, batch), weights.lower_state, masks.lower_state)
    below = lower.flip(0, 1)
    inputs = project(below, masks.upper_input, weights.upper_input, weights.upper_bias)
    upper = below + scan(inputs, weights.upper_state, masks.upper_state)
    forwards, backwards = upper.transpose(1, 2).unbind()
    annotations = torch.cat([forwards, backwards.flip(1)], dim=2)

    present = (~padding.T).to(zeros.dtype)[:, None]  # [B, 1, T]
    mean = (annotations * present.mT).sum(1) / present.sum(2)
    state = torch.tanh(torch.addmm(weights.start_bias, mean * masks.start, weights.start))
    keys = functional.linear(annotations * masks.key[:, None], weights.key.T, weights.key_bias)
    scorer = (weights.scorer.T * masks.scorer).expand(len(keys), -1).contiguous()
    blocked = torch.where(padding.T, -math.inf, 0.0).to(_at_least_single(keys.dtype)).contiguous()
    return Encoding(state[None], annotations, keys, scorer, blocked)


def embed(weights: Any, symbols: Tensor) -> Tensor:
    """A product with one-hot rows, whose gradient is much faster than a lookup's."""
    alphabet = torch.arange(len(weights.embedding), device=symbols.device)
    return (symbols[..., None] == alphabet).to(weights.embedding.dtype) @ weights.embedding


def project_previous(weights: Any, masks: Any, previous: Tensor) -> tuple[Tensor, Tensor]:
    """What the previous outputs' embeddings [1, L, B, E] give the first GRU and the read-out."""
    inputs = project(previous, masks.first_input, weights.first_input, weights.first_bias)
    dropped = previous[0] * masks.read_previous
    return inputs, functional.linear(dropped, weights.read_previous.T, weights.read_bias)


def conditional_parts(weights: Any, masks: Any) -> tuple[conditional.Weights, conditional.Masks]:
    return (
        conditional.Weights(*(getattr(weights, name) for name in conditional.Weights._fields)),
        conditional.Masks(*(getattr(masks, name) for name in conditional.Masks._fields)),
    )


def read_out(
    weights: Any, masks: Any, states: Tensor, contexts: Tensor, read_previous: Tensor, start: Tensor
) -> tuple[Tensor, Tensor]:
    """The decoder's second layer and its output: logits [L, B, symbols] and states [1, L, B, H]."""
    inputs = project(states, masks.third_input, weights.third_input, weights.third_bias)
    upper = GruScan.apply(inputs, start, weights.third_state, masks.third_state)
    hidden = torch.tanh(
        ((states + upper)[0] * masks.read_state) @ weights.read_state
        + (contexts[0] * masks.read_context) @ weights.read_context
        + read_previous
    )
    logits = functional.linear(hidden * masks.output, weights.embedding, weights.output_bias)
    return logits.to(_at_least_single(logits.dtype)), upper


class _Spread(torch.autograd.Function):
    """Projections [3, 2, K, B, H] -> [3, 2, T, B, H]. Autograd's own gradient for this is slow."""

    @staticmethod
    def forward(ctx: Any, projected: Tensor, batch: Batch) -> Tensor:
        ctx.batch, ctx.shape = batch, projected.shape
        steps = projected.new_empty(3, 2, *batch.padding.shape, projected.shape[-1])
        for rows, gate in zip(projected.flatten(1, 3), steps.flatten(1, 3)):
            torch.index_select(rows, 0, batch.spread, out=gate)
        return steps

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        gather, offsets = ctx.batch.gather, ctx.batch.offsets
        gates = gradient.flatten(1, 3)
        sums = [functional.embedding_bag(gather, gate, offsets, mode="sum") for gate in gates]
        return torch.stack(sums).view(ctx.shape), None


@fused
def _normalise(matrices: list[Tensor], gains: list[Tensor], dtype: torch.dtype) -> list[Tensor]:
    return [
        (matrix * (torch.rsqrt(matrix.square().sum(-2, True) + NORM_EPSILON) / gain)).to(dtype)
        for matrix, gain in zip(matrices, gains)
    ]


def _initial(name: str, shape: tuple[int, ...]) -> Tensor:
    if shape[-1] != shape[-2] or name == "read_previous":
        return INITIAL_SCALE * torch.randn(shape)
    squares = torch.empty(shape)
    for square in squares.view(-1, *shape[-2:]):
        nn.init.orthogonal_(square)
    return squares


def _at_least_single(dtype: torch.dtype) -> torch.dtype:
    return torch.promote_types(dtype, torch.float32)
