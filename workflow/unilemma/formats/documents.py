"""Dumps and plain text as one stream of numbered documents."""

import logging
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from tqdm import tqdm

from unilemma.core.files import StrPath, decode_lines, open_bytes
from unilemma.core.parallel import parallel_map
from unilemma.formats import dumps, wikitext
from unilemma.text.spelling import Spelling
from unilemma.text.tokens import Tokenizer

log = logging.getLogger(__name__)
BLOCK_CHARACTERS = 1 << 19


class Block(NamedTuple):
    """Documents that follow each other in one file: articles, or lines of plain text."""

    start: int  # the first one's number among all documents
    documents: list[str]
    namespaces: frozenset[str] | None  # None for plain text


@dataclass
class TextReader:
    spelling: Spelling
    tokenizer: Tokenizer
    encoding: str = "utf-8"
    documents: int = 0

    @classmethod
    def learn(
        cls,
        spelling: Spelling,
        *forms: Collection[str],
        pretokenized: bool = False,
        encoding: str = "utf-8",
    ) -> Self:
        """A reader that keeps whole the kinds of word found in these lists of forms."""
        tokenizer = Tokenizer.learn(spelling.language, *forms, pretokenized=pretokenized)
        return cls(spelling, tokenizer, encoding)

    def blocks(self, paths: Sequence[StrPath]) -> Iterator[Block]:
        self.documents = 0
        with tqdm(
            desc="Reading text", unit=" chars", unit_scale=True, delay=2, disable=None
        ) as bar:
            for path in paths:
                for block in self._file_blocks(path):
                    bar.update(sum(map(len, block.documents)))
                    yield block

    def _file_blocks(self, path: StrPath) -> Iterator[Block]:
        with open_bytes(path) as stream:
            source: Iterable[tuple[str, frozenset[str] | None]]
            if dumps.is_dump(stream):
                source = _within_limits(dumps.articles(stream, path), path)
            else:
                source = ((line, None) for line in decode_lines(stream, path, self.encoding))
            pending: list[str] = []
            size = 0
            for text, namespaces in source:
                if text := text.lstrip("\ufeff").strip():
                    pending.append(text)
                    size += len(text)
                if size >= BLOCK_CHARACTERS:
                    yield self._block(pending, namespaces)
                    pending, size = [], 0
            if pending:
                yield self._block(pending, namespaces)

    def _block(self, documents: list[str], namespaces: frozenset[str] | None) -> Block:
        self.documents += len(documents)
        return Block(self.documents - len(documents), documents, namespaces)

    def paragraphs(self, document: str, namespaces: frozenset[str] | None) -> list[str]:
        if namespaces is None:
            return [self.spelling.clean(document)]
        return [self.spelling.clean(text) for text in wikitext.paragraphs(document, namespaces)]

    def sentences(self, document: str, namespaces: frozenset[str] | None) -> list[list[str]]:
        paragraphs = self.paragraphs(document, namespaces)
        return [tokens for paragraph in paragraphs for tokens in self.tokenizer.split(paragraph)]

    def tokenized(self, paths: Sequence[StrPath], workers: int) -> Iterator[str]:
        """The text in order, one tokenized sentence a line, several lines at a time."""
        return parallel_map(self._lines, self.blocks(paths), workers)

    def _lines(self, block: Block) -> str:
        return "".join(
            " ".join(tokens) + "\n"
            for document in block.documents
            for tokens in self.sentences(document, block.namespaces)
        )


def _within_limits(
    articles: Iterable[tuple[str, frozenset[str]]], path: StrPath
) -> Iterator[tuple[str, frozenset[str]]]:
    skipped = 0
    for article in articles:
        if wikitext.within_limits(article[0]):
            yield article
        else:
            skipped += 1
    if skipped:
        log.warning("Skipped %d page(s) of %s as too long or too deeply nested.", skipped, path)
