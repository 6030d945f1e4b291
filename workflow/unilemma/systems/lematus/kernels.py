"""The time loops of `gru` and `conditional` as Triton kernels, one launch for a whole loop.

A step is far too small for a GPU, which would spend its time starting kernels. Sequences are
independent, so each program here takes a few of them through all of their steps. Vectors are
tiles [rows, units], padded with zeros to a power of two.
"""

from typing import Any, NamedTuple

import torch
import triton
import triton.language as tl
from torch import Tensor

from unilemma.systems.lematus import attention
from unilemma.systems.lematus.conditional import ConditionalGru, StepGradients, Steps
from unilemma.systems.lematus.gru import Recurrence

LARGEST_EXPONENT = tl.constexpr(attention.LARGEST_EXPONENT)
ROWS = tl.constexpr(4)  # of a plain GRU's program; more would outgrow 99 KB of shared memory
SPAN = tl.constexpr(32)  # source symbols attended at a time
LAUNCH = {"num_warps": 8, "num_stages": 1}


class _Gru(NamedTuple):
    matrices: Tensor
    masks: Tensor
    activations: Tensor
    before: Tensor
    candidate_products: Tensor
    slopes: Tensor


def scan(run: Recurrence, first: Tensor) -> Tensor:
    inputs, states = _take_inputs(run), torch.empty_like(run.before)
    groups, steps, rows, size = states.shape
    grid = triton.cdiv(rows, ROWS.value), groups
    _scan[grid](_gru(run), inputs, first.contiguous(), states, steps, rows, size, **LAUNCH)
    return states


def scan_back(run: Recurrence, gradient: Tensor) -> tuple[Tensor, Tensor]:
    groups, steps, rows, size = gradient.shape
    results = gradient.new_empty(groups, rows, size), torch.empty_like(run.before)
    grid = triton.cdiv(rows, ROWS.value), groups
    _scan_back[grid](_gru(run), gradient.contiguous(), *results, steps, rows, size, **LAUNCH)
    return results


def conditional_scan(layer: ConditionalGru, first: Tensor) -> Steps:
    _, steps, rows, size = layer.first.before.shape
    length = layer.memory.keys.shape[1]
    inputs = _take_inputs(layer.first)
    result = Steps(
        torch.empty_like(layer.first.before),
        first.new_empty(1, steps, rows, 2 * size),
        first.new_empty(rows, steps, 2 * size),
        layer.memory.blocked.new_empty(rows, steps, length),  # the scores, for now
    )
    _conditional_scan[rows,](
        *_parts(layer), inputs, first.contiguous(), result, steps, rows, length, size, **LAUNCH
    )
    return result._replace(attention=result.attention.softmax(-1).to(first.dtype))


def conditional_scan_back(
    layer: ConditionalGru, run: Steps, of_states: Tensor, of_contexts: Tensor
) -> StepGradients:
    _, steps, rows, size = of_states.shape
    length = layer.memory.keys.shape[1]
    like = run.states[:, 0], run.states, run.states, run.contexts, run.contexts[0], run.attention
    result = StepGradients(*(part.new_empty(part.shape) for part in like))
    given = of_states.contiguous(), of_contexts.contiguous()
    _conditional_scan_back[rows,](
        *_parts(layer), run, *given, result, steps, rows, length, size, **LAUNCH
    )
    return result


def _take_inputs(run: Recurrence) -> Tensor:
    """Several threads may read one input, so the activations cannot overwrite it here."""
    inputs = run.activations.contiguous()
    run.activations = torch.empty_like(inputs)
    return inputs


def _gru(run: Recurrence) -> _Gru:
    masks = run.masks.expand_as(run.activations[:, :, 0]).contiguous()
    saved = run.activations, run.before, run.candidate_products, run.slopes
    return _Gru(run.matrices, masks, *saved)


def _parts(layer: ConditionalGru) -> tuple[Any, ...]:
    _, _, rows, size = layer.first.before.shape
    masks = layer.masks._replace(
        query=layer.masks.query.expand(rows, size).contiguous(),
        second_input=layer.masks.second_input.expand(3, 1, rows, 2 * size).contiguous(),
    )
    return _gru(layer.first), _gru(layer.second), layer.memory, layer.weights, masks


@triton.constexpr_function
def _padded(size: int) -> int:
    return max(16, triton.next_power_of_2(size))


@triton.jit
def _tile(first: tl.tensor, rows: tl.tensor, height: tl.constexpr, width: tl.constexpr) -> tl.tuple:
    """The offsets of `height` rows of a matrix [rows, width], and which of them exist."""
    row, unit = first + tl.arange(0, height)[:, None], tl.arange(0, _padded(width))[None]
    return row * width + unit, (row < rows) & (unit < width)


@triton.jit
def _load(pointer: tl.tensor, tile: tl.tuple) -> tl.tensor:
    return tl.load(pointer + tile[0], tile[1], other=0.0)


@triton.jit
def _store(pointer: tl.tensor, tile: tl.tuple, values: tl.tensor) -> None:
    tl.store(pointer + tile[0], values, tile[1])


@triton.jit
def _gates(pointer: tl.tensor, stride: tl.tensor, tile: tl.tuple) -> tl.tuple:
    return _load(pointer, tile), _load(pointer + stride, tile), _load(pointer + 2 * stride, tile)


@triton.jit
def _matrix(height: tl.constexpr, width: tl.constexpr) -> tl.tuple:
    return _tile(0, height, _padded(height), width)


@triton.jit
def _product(vectors: tl.tensor, matrix: tl.tensor) -> tl.tensor:
    return tl.dot(vectors.to(matrix.dtype), matrix, input_precision="ieee")


@triton.jit
def _step(
    gru: tl.tuple,
    at: tl.tensor,
    stride: tl.tensor,
    tile: tl.tuple,
    state: tl.tensor,
    inputs: tl.tuple,
    matrices: tl.tuple,
    masks: tl.tuple,
    inner_bias: tl.tensor,
) -> tl.tensor:
    reset = tl.sigmoid(inputs[0] + _product(state * masks[0], matrices[0]))
    update = tl.sigmoid(inputs[1] + _product(state * masks[1], matrices[1]))
    candidate_product = _product(state * masks[2], matrices[2]) + inner_bias
    candidate = 2 * tl.sigmoid(2 * (inputs[2] + reset * candidate_product)) - 1  # tanh
    _store(gru.before + at, tile, state)
    _store(gru.candidate_products + at, tile, candidate_product)
    _store(gru.activations + at, tile, reset)
    _store(gru.activations + at + stride, tile, update)
    _store(gru.activations + at + 2 * stride, tile, candidate)
    return candidate + update * (state - candidate)


@triton.jit
def _step_back(
    gru: tl.tuple,
    at: tl.tensor,
    stride: tl.tensor,
    tile: tl.tuple,
    gradient: tl.tensor,
    transposed: tl.tuple,
    masks: tl.tuple,
) -> tl.tensor:
    slopes = _gates(gru.slopes + at, stride, tile)
    earlier = gradient * _load(gru.activations + at + stride, tile)
    for gate in tl.static_range(3):
        earlier += masks[gate] * _product(gradient * slopes[gate], transposed[gate])
    return earlier


@triton.jit
def _constants(gru: tl.tuple, tile: tl.tuple, rows: tl.tensor, size: tl.constexpr) -> tl.tuple:
    """The matrices and masks of this program's GRU."""
    group, groups = tl.program_id(1), tl.num_programs(1)
    return (
        _gates(gru.matrices + group * size * size, groups * size * size, _matrix(size, size)),
        _gates(gru.masks + group * rows * size, groups * rows * size, tile),
    )


# Or each length that happens to be 1 or a multiple of 16 would cost a compilation.
_kernel = triton.jit(do_not_specialize=["steps", "rows", "length"])


@_kernel
def _scan(
    gru: tl.tuple,
    inputs: tl.tensor,
    first: tl.tensor,
    states: tl.tensor,
    steps: tl.tensor,
    rows: tl.tensor,
    size: tl.constexpr,
) -> None:
    group, stride = tl.program_id(1), tl.num_programs(1) * steps * rows * size
    tile = _tile(tl.program_id(0) * ROWS, rows, ROWS, size)
    matrices, masks = _constants(gru, tile, rows, size)
    state = _load(first + group * rows * size, tile).to(tl.float32)
    for t in range(steps):
        at = (group * steps + t) * rows * size
        projected = _gates(inputs + at, stride, tile)
        state = _step(gru, at, stride, tile, state, projected, matrices, masks, 0.0)
        _store(states + at, tile, state)


@_kernel
def _scan_back(
    gru: tl.tuple,
    gradient: tl.tensor,
    of_first: tl.tensor,
    of_states: tl.tensor,
    steps: tl.tensor,
    rows: tl.tensor,
    size: tl.constexpr,
) -> None:
    group, stride = tl.program_id(1), tl.num_programs(1) * steps * rows * size
    tile = _tile(tl.program_id(0) * ROWS, rows, ROWS, size)
    transposed, masks = _constants(gru, tile, rows, size)
    of_state = tl.zeros(masks[0].shape, tl.float32)
    for done in range(steps):
        at = (group * steps + steps - 1 - done) * rows * size
        of_state += _load(gradient + at, tile)
        _store(of_states + at, tile, of_state)
        of_state = _step_back(gru, at, stride, tile, of_state, transposed, masks)
    _store(of_first + group * rows * size, tile, of_state)


@triton.jit
def _span(memory: tl.tuple, start: tl.tensor, length: tl.tensor, width: tl.constexpr) -> tl.tuple:
    """This word's keys and annotations from the symbol `start` on, and those symbols' places."""
    tile, at = _tile(start, length, SPAN, width), tl.program_id(0) * length * width
    symbols = start + tl.arange(0, SPAN)
    keys, annotations = _load(memory.keys + at, tile), _load(memory.annotations + at, tile)
    return keys, annotations, (symbols, symbols < length)


@_kernel
def _conditional_scan(
    first: tl.tuple,
    second: tl.tuple,
    memory: tl.tuple,
    weights: tl.tuple,
    masks: tl.tuple,
    inputs: tl.tensor,
    start: tl.tensor,
    result: tl.tuple,
    steps: tl.tensor,
    rows: tl.tensor,
    length: tl.tensor,
    size: tl.constexpr,
) -> None:
    width: tl.constexpr = 2 * size
    row, stride = tl.program_id(0), steps * rows * size
    tile, wide = _tile(row, rows, 1, size), _tile(row, rows, 1, width)
    bias = _gates(weights.second_bias, size, _tile(0, 1, 1, size))
    scorer = _load(memory.scorer, wide)
    state = _load(start, tile).to(tl.float32)
    for t in range(steps):
        at, turn = t * rows * size, row * steps + t
        matrices, kept = _constants(first, tile, rows, size)
        projected = _gates(inputs + at, stride, tile)
        proposal = _step(first, at, stride, tile, state, projected, matrices, kept, 0.0)
        matrix = _load(weights.query, _matrix(size, width))
        query = _product(proposal * _load(masks.query, tile), matrix)
        query = tl.exp(tl.clamp(2 * query, -LARGEST_EXPONENT, LARGEST_EXPONENT))
        _store(result.queries + turn * width, _tile(0, 1, 1, width), query)

        # The softmax runs along: what has been summed fades when a higher score turns up.
        top, total, context = -float("inf"), 0.0, tl.zeros_like(query)
        for symbol in range(0, length, SPAN):
            keys, annotations, places = _span(memory, symbol, length, width)
            blocked = tl.load(memory.blocked + row * length + places[0], places[1], -float("inf"))
            scores = blocked - 2 * tl.sum(scorer / (1 + keys * query), 1)
            _store(result.attention + turn * length, places, scores)
            higher = tl.maximum(top, tl.max(scores))
            shares, fading, top = tl.exp(scores - higher), tl.exp(top - higher), higher
            total = total * fading + tl.sum(shares)
            context = context * fading + tl.sum(shares[:, None] * annotations, 0)[None]
        context /= total
        _store(result.contexts + 2 * at, wide, context)

        kept, shape = _gates(masks.second_input, rows * width, wide), _matrix(width, size)
        # Shared memory holds one of these at a time. The cast keeps the last from being put off.
        matrix_at, apart = weights.second_input, width * size
        read = (
            _product(context * kept[0], _load(matrix_at, shape)) + bias[0],
            _product(context * kept[1], _load(matrix_at + apart, shape)) + bias[1],
            _product(context * kept[2], _load(matrix_at + 2 * apart, shape)).to(scorer.dtype),
        )
        recurrent, held = _constants(second, tile, rows, size)
        state = _step(second, at, stride, tile, proposal, read, recurrent, held, bias[2])
        _store(result.states + at, tile, state)


@_kernel
def _conditional_scan_back(
    first: tl.tuple,
    second: tl.tuple,
    memory: tl.tuple,
    weights: tl.tuple,
    masks: tl.tuple,
    run: tl.tuple,
    of_states: tl.tensor,
    of_contexts: tl.tensor,
    result: tl.tuple,
    steps: tl.tensor,
    rows: tl.tensor,
    length: tl.tensor,
    size: tl.constexpr,
) -> None:
    width: tl.constexpr = 2 * size
    row, stride = tl.program_id(0), steps * rows * size
    tile, wide = _tile(row, rows, 1, size), _tile(row, rows, 1, width)
    of_state = tl.zeros(tile[0].shape, tl.float32)
    for done in range(steps):
        t = steps - 1 - done
        at, turn = t * rows * size, row * steps + t
        of_state += _load(of_states + at, tile)
        _store(result.states + at, tile, of_state)
        transposed, kept = _constants(second, tile, rows, size)
        of_proposal = _step_back(second, at, stride, tile, of_state, transposed, kept)

        of_context = _load(of_contexts + 2 * at, wide).to(tl.float32)
        for gate in tl.static_range(3):
            # The candidate's input has the fourth slope.
            slope = _load(second.slopes + at + (gate + gate // 2) * stride, tile)
            matrix = _load(weights.second_input + gate * width * size, _matrix(width, size))
            through = _product(of_state * slope, matrix.T)
            of_context += through * _load(masks.second_input + gate * rows * width, wide)
        _store(result.contexts + 2 * at, wide, of_context)

        query = _load(run.queries + turn * width, _tile(0, 1, 1, width)).to(tl.float32)
        centre = tl.sum(of_context * _load(run.contexts + 2 * at, wide))
        of_query = tl.zeros_like(query)
        for symbol in range(0, length, SPAN):
            keys, annotations, places = _span(memory, symbol, length, width)
            shares = _load(run.attention + turn * length, places)
            of_scores = shares * (tl.sum(annotations * of_context, 1) - centre)
            _store(result.scores + turn * length, places, of_scores)
            share = 1 / (1 + keys * query)
            of_query += tl.sum(of_scores[:, None] * share * (1 - share), 0)[None]
        of_query *= 4 * _load(memory.scorer, wide)
        _store(result.queries + 2 * at, wide, of_query)

        through_query = _product(of_query, _load(weights.query, _matrix(size, width)).T)
        of_proposal += through_query * _load(masks.query, tile)
        _store(result.proposals + at, tile, of_proposal)
        transposed, kept = _constants(first, tile, rows, size)
        of_state = _step_back(first, at, stride, tile, of_proposal, transposed, kept)
    _store(result.first, tile, of_state)
