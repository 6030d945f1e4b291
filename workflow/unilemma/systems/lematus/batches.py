"""Lematus's symbols, and batches of them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from unilemma.core.example import Example
from unilemma.systems.neural.beam import END
from unilemma.systems.neural.transducer import IGNORED, Alphabet, Symbols, padded

# <w>, </w>, <lc> and <rc> follow END and UNKNOWN. The paper's <s> is the space character.
OPEN, CLOSE, LEFT, RIGHT = range(2, 6)
CONTROLS = 6
FROM_TABLES = "<table>"  # the tag of an augmented example
_FILTERED = re.compile(r"[\d+.,/-]")


def with_filtered_context(token: Example) -> Example:
    """Drop punctuation and numbers around a token, as Bergmanis & Goldwater's 2018 code does.

    That code also consults the neighbours' gold tags and lemmas, which no system is shown here.
    """

    def kept(words: Sequence[str]) -> list[str]:
        return [w for w in words if any(map(str.isalpha, w)) and not _FILTERED.search(w)]

    return Example.of(token.form, token.lemma, kept(token.left), kept(token.right))


def context_of(token: Example, width: int) -> tuple[str, str]:
    sentence, position = token.sentence, token.position
    words = (width + 2) // 2  # a word and its separator are at least two symbols
    left = " ".join(sentence[max(0, position - words) : position])
    right = " ".join(sentence[position + 1 : position + 1 + words])
    return left[max(0, len(left) - width) :], right[:width]


def source_symbols(token: Example, width: int, alphabet: Alphabet, marked: bool = False) -> Symbols:
    left, right = map(alphabet.encode, context_of(token, width))
    first = CLOSE if marked else OPEN
    return first, *left, LEFT, *alphabet.encode(token.form), RIGHT, *right, CLOSE, END


def target_symbols(lemma: str, alphabet: Alphabet) -> Symbols:
    return OPEN, *alphabet.encode(lemma), CLOSE, END


class Batch(NamedTuple):
    """A source's dropout mask is the same at every step, so each of its distinct symbols is
    projected once. Those projections are then spread over the steps of both directions."""

    distinct: Tensor  # [K, B], or the whole alphabet as [K, 1] when nothing is dropped
    spread: Tensor  # [2 x T x B] rows of the projections [2 x K x B]
    gather: Tensor  # the steps, sorted by the row that they read
    offsets: Tensor  # where each row's steps start in `gather`
    padding: Tensor  # [T, B]
    targets: Tensor  # [L, B], padded with IGNORED


def inference_batch(sources: Sequence[Symbols], targets: Sequence[Symbols], size: int) -> Batch:
    symbols = padded(sources, -1)
    unused = np.zeros(0, dtype=np.int64)
    spread = _both_directions(symbols.clip(0), size)
    outputs = padded(targets, IGNORED) if targets else unused
    parts = np.arange(size)[:, None], spread, unused, unused, symbols < 0, outputs
    return Batch(*map(torch.from_numpy, parts))


def training_batch(sources: Sequence[Symbols], targets: Sequence[Symbols], multiple: int) -> Batch:
    """Lengths are rounded up to `multiple`."""
    symbols = padded(sources, -1, multiple)
    distinct = padded([sorted(set(source)) for source in sources], END, multiple)
    columns = np.arange(len(sources))
    slots = np.zeros((distinct.max() + 1, len(sources)), dtype=np.int64)
    slots[distinct, columns] = np.arange(len(distinct))[:, None]
    rows = slots[symbols.clip(0), columns] * len(sources) + columns
    spread = _both_directions(rows, distinct.size)
    counts = np.bincount(spread, minlength=2 * distinct.size)
    gather, offsets = np.argsort(spread, kind="stable"), counts.cumsum() - counts
    outputs = padded(targets, IGNORED, max(1, multiple // 2))
    return Batch(*map(torch.from_numpy, (distinct, spread, gather, offsets, symbols < 0, outputs)))


def _both_directions(rows: np.ndarray, count: int) -> np.ndarray:
    return np.stack([rows, rows[::-1] + count]).ravel()
