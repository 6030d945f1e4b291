"""Beam search over many words at once. The beam shrinks as hypotheses finish."""

import math
from typing import NamedTuple, Protocol

import torch
from torch import Tensor

END = 0  # the symbol that finishes a hypothesis, in every system
# Matrix kernels are built anew for each shape, which costs more than a few idle rows do.
WORD_MULTIPLE, BEAM_MULTIPLE = 10, 4


class Decoder(Protocol):
    """Holds the state of each hypothesis, in rows [words x beam]. It starts with one a word."""

    def log_probabilities(self) -> Tensor:
        """Of the next symbol: [words x beam, symbols]."""

    def extend(self, parents: Tensor, symbols: Tensor, words: Tensor | None) -> None:
        """Continue the rows `parents` with `symbols`; if `words` is given, only those are left."""


class Hypothesis(NamedTuple):
    score: float
    log_probability: float
    symbols: list[int]


def beam_search(
    decoder: Decoder, max_steps: Tensor, width: int, normalise: bool
) -> list[list[Hypothesis]]:
    """Each word's finished hypotheses, the best first; none if none ends within `max_steps`.

    With `normalise`, the score is the log-probability divided by the length.
    """
    device, count = max_steps.device, len(max_steps)
    finished: list[list[Hypothesis]] = [[] for _ in range(count)]
    words = torch.arange(count, device=device)
    places = torch.full((count,), width, device=device)
    best = torch.full((count,), -math.inf, device=device)
    totals = torch.zeros(count, 1, device=device)  # [words, beam]
    history = torch.zeros(count, 0, dtype=torch.long, device=device)  # [words x beam, steps]
    for step in range(1, int(max_steps.max()) + 1):
        count, beam = totals.shape
        following = decoder.log_probabilities().view(count, beam, -1)
        options = (totals[:, :, None] + following).flatten(1)
        needed = min(width, rounded_up(int(places.max()), BEAM_MULTIPLE))
        totals, chosen = options.topk(min(needed, options.shape[1]))
        totals[torch.arange(totals.shape[1], device=device) >= places[:, None]] = -math.inf
        symbols = chosen % following.shape[2]
        parents = chosen // following.shape[2] + beam * torch.arange(count, device=device)[:, None]

        ended = (symbols == END) & (totals > -math.inf)
        length = step if normalise else 1
        for word, total, path in zip(
            words[ended.nonzero()[:, 0]].tolist(),
            totals[ended].tolist(),
            history[parents[ended]].tolist(),
        ):
            finished[word].append(Hypothesis(total / length, total, path))
        best = torch.maximum(best, totals.masked_fill(~ended, -math.inf).amax(1) / length)
        places = places - ended.sum(1)
        totals[ended] = -math.inf

        # A log-probability only falls, so this is the most that an open hypothesis can score.
        bound = totals.amax(1) / (max_steps if normalise else 1)
        unsettled = (bound > best) & (step < max_steps)
        if not unsettled.any():
            break
        totals[~unsettled] = -math.inf
        left, needed = None, rounded_up(int(unsettled.sum()), WORD_MULTIPLE)
        if needed < count:
            left = unsettled.int().argsort(descending=True, stable=True)[:needed]
            words, places, best, max_steps = words[left], places[left], best[left], max_steps[left]
            totals, parents, symbols = totals[left], parents[left], symbols[left]
        history = torch.cat([history[parents.flatten()], symbols.view(-1, 1)], dim=1)
        decoder.extend(parents.flatten(), symbols.flatten(), left)
    return [sorted(hypotheses, key=lambda h: -h.score) for hypotheses in finished]


def rounded_up(count: int, multiple: int) -> int:
    return -(-count // multiple) * multiple
