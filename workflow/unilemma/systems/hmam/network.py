"""HMAM's actions and network. T counts the form's symbols, L the actions and B the words."""

import math
from collections.abc import Iterable

import torch
from torch import Tensor, nn

from unilemma.systems.hmam.aligner import GAP, Column
from unilemma.systems.neural.beam import END as STOP
from unilemma.systems.neural.transducer import UNKNOWN
from unilemma.systems.settings import HmamSettings

# A character's symbol is also the action that writes it.
BEGIN, FINISH, STEP = range(2, 5)
CONTROLS = 5
CONSTANT_SIZE = 20  # takes the place of the tags that the model reads when it inflects
State = tuple[Tensor, Tensor]


def oracle(columns: Iterable[Column]) -> list[int]:
    """The actions that rewrite a form as its lemma, with the pointer starting on BEGIN."""
    actions = []
    for read, written in columns:
        actions += [STEP] * (read != GAP) + [written] * (written != GAP)
    return [*actions, STEP, STOP]


class Network(nn.Module):
    def __init__(self, symbols: int, settings: HmamSettings) -> None:
        super().__init__()
        embedding, state = settings.embedding_size, settings.state_size
        self.embedding = nn.Parameter(torch.empty(symbols, embedding))
        self.constant = nn.Parameter(torch.empty(1, CONSTANT_SIZE))
        # Two LSTMs instead of a bidirectional one: packed sequences miss the fused kernels.
        self.forwards, self.backwards = nn.LSTM(embedding, state), nn.LSTM(embedding, state)
        self.decoder = nn.LSTM(2 * state + CONSTANT_SIZE + embedding, state)
        self.output = nn.Linear(state, symbols)
        for parameter in self.parameters():
            (nn.init.xavier_uniform_ if parameter.dim() > 1 else nn.init.zeros_)(parameter)
        # With Glorot's small embeddings, batched training idles for many epochs before it copies.
        nn.init.normal_(self.embedding)
        invalid = torch.zeros(2, symbols)  # before the end of the form, and on it
        invalid[:, [UNKNOWN, BEGIN, FINISH]] = invalid[0, STOP] = invalid[1, STEP] = -math.inf
        self.invalid: Tensor
        self.register_buffer("invalid", invalid, persistent=False)

    def encode(self, sources: Tensor, ends: Tensor) -> Tensor:
        """Symbols [T, B], and where each form's FINISH is -> [T, B, 2 x state]."""
        table = self.embedding
        average = (table.sum(0) - table[UNKNOWN]) / (len(table) - 1)
        embedded = torch.where((sources == UNKNOWN)[..., None], average, table[sources])
        mirrored = (ends - torch.arange(len(sources), device=ends.device)[:, None]) % len(sources)
        backwards = _rows(self.backwards(_rows(embedded, mirrored))[0], mirrored)
        return torch.cat([self.forwards(embedded)[0], backwards], dim=2)

    def decode(
        self, attended: Tensor, previous: Tensor, at_end: Tensor, state: State | None
    ) -> tuple[Tensor, State]:
        """Log-probabilities [L, B, symbols] over the valid actions."""
        constant = self.constant.expand(*previous.shape, -1)
        embedded = nn.functional.embedding(previous, self.embedding)
        outputs, after = self.decoder(torch.cat([attended, constant, embedded], dim=2), state)
        return (self.output(outputs).float() + self.invalid[at_end.long()]).log_softmax(-1), after

    def forward(self, sources: Tensor, ends: Tensor, actions: Tensor) -> Tensor:
        """The loss, summed over words so that each moves the weights as far as it would alone.

        The oracle fixes the pointer, so all steps run in one call.
        """
        previous = torch.cat([torch.full_like(actions[:1], BEGIN), actions[:-1].clamp(min=0)])
        pointers = (previous == STEP).cumsum(0)
        attended = _rows(self.encode(sources, ends), pointers)
        following, _ = self.decode(attended, previous, pointers == ends, None)
        losses = nn.functional.nll_loss(
            following.flatten(0, 1), actions.flatten(), reduction="none"
        )
        return (losses.view_as(actions).sum(0) / (actions >= 0).sum(0)).sum()


def _rows(values: Tensor, steps: Tensor) -> Tensor:
    """Each word's values [T, B, N] at its own steps [L, B]."""
    return values.gather(0, steps[..., None].expand(-1, -1, values.shape[2]))
