"""Reads running text: all of it, or a uniform sample of its documents if it is too long."""

import heapq
from collections.abc import Sequence

from unilemma.core.errors import InputError
from unilemma.core.parallel import parallel_map
from unilemma.core.running_text import RunningText
from unilemma.formats.documents import Block, TextReader
from unilemma.formats.inputs import Readable, name_of
from unilemma.sampling.keys import position_keys

MAX_TOKENS = 10_000_000


def read_running_text(
    paths: Sequence[Readable], reader: TextReader, seed: int, workers: int, limit: int = MAX_TOKENS
) -> RunningText:
    sample = _Sample(reader, seed, limit)
    for documents in parallel_map(_Sample(reader, seed, limit).scan, reader.blocks(paths), workers):
        for document in documents:
            sample.offer(document)
    ordered = sorted(sample.kept, key=lambda document: document[1])
    text = RunningText.of(line.split(" ") for *_, lines in ordered for line in lines.split("\n"))
    if not len(text):
        raise InputError.at(name_of(*paths), "there is no text in it")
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
