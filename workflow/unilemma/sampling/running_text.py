"""Running text as numbers: all of it, or a uniform sample of its documents if it is too long."""

import heapq
import itertools
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from unilemma.corpus.text import Block, TextReader
from unilemma.errors import InputError
from unilemma.files import StrPath
from unilemma.parallel import parallel_map
from unilemma.sampling.keys import position_keys

MAX_TOKENS = 10_000_000
BOUNDARY = 0  # the number of the empty word, which stands before and after each sentence


@dataclass(frozen=True)
class RunningText:
    words: list[str]  # as written, in their own case
    tokens: np.ndarray  # indices into `words`

    @classmethod
    def of(cls, sentences: Iterable[Iterable[str]]) -> Self:
        numbers: dict[str, int] = defaultdict(itertools.count(1).__next__, {"": BOUNDARY})
        tokens = array("i", [BOUNDARY])
        for sentence in sentences:
            tokens.extend(map(numbers.__getitem__, sentence))
            tokens.append(BOUNDARY)
        return cls(list(numbers), np.array(tokens, dtype=np.int32))

    def __len__(self) -> int:
        return int(np.count_nonzero(self.tokens))

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            words = np.frombuffer("\n".join(self.words).encode(), dtype=np.uint8)
            np.savez(file, words=words, tokens=self.tokens)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        with np.load(path) as stored:
            return cls(stored["words"].tobytes().decode().split("\n"), stored["tokens"])


def read_running_text(
    paths: Sequence[StrPath], reader: TextReader, seed: int, workers: int, limit: int = MAX_TOKENS
) -> RunningText:
    sample = _Sample(reader, seed, limit)
    for documents in parallel_map(_Sample(reader, seed, limit).scan, reader.blocks(paths), workers):
        for document in documents:
            sample.offer(document)
    ordered = sorted(sample.kept, key=lambda document: document[1])
    text = RunningText.of(line.split(" ") for *_, lines in ordered for line in lines.split("\n"))
    if not len(text):
        raise InputError.at(", ".join(map(str, paths)), "there is no text in it")
    return text


_Document = tuple[float, int, int, str]  # minus its key, its number, its tokens' count, its lines


class _Sample:
    """The documents with the lowest keys that reach `limit` tokens."""

    def __init__(self, reader: TextReader, seed: int, limit: int) -> None:
        self.reader, self.seed, self.limit = reader, seed, limit
        self.kept: list[_Document] = []  # a heap with the highest key on top
        self.size = 0

    def offer(self, document: _Document) -> None:
        heapq.heappush(self.kept, document)
        self.size += document[2]
        while self.size - self.kept[0][2] >= self.limit:
            self.size -= heapq.heappop(self.kept)[2]

    def scan(self, block: Block) -> list[_Document]:
        numbers = range(block.start, block.start + len(block.documents))
        keys = position_keys(self.seed, numbers, 0).tolist()
        winners = []
        for key, number, text in zip(keys, numbers, block.documents):
            hopeful = self.size < self.limit or -key > self.kept[0][0]
            if hopeful and (sentences := self.reader.sentences(text, block.namespaces)):
                size = sum(map(len, sentences))
                winners.append((-key, number, size, "\n".join(map(" ".join, sentences))))
                self.offer((-key, number, size, ""))
        return winners
