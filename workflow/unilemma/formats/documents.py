"""Dumps, plain text and the text of treebanks as one stream of numbered documents."""

import logging
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from tqdm import tqdm

from unilemma.core.parallel import parallel_map
from unilemma.formats import conllu, dumps
from unilemma.formats.inputs import Format, Input, Readable, Role, open_input
from unilemma.formats.treebanks import sentences_of
from unilemma.text.spelling import Spelling
from unilemma.text.tokens import SpaceTokenizer, Tokenizer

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
    redact: Callable[[str], str] = str  # takes out of a paragraph what must not be kept
    documents: int = 0

    @classmethod
    def learn(cls, spelling: Spelling, *forms: Collection[str], encoding: str = "utf-8") -> Self:
        """The paper's reader: Moses's tokens, but the kinds of word in these lists stay whole."""
        from unilemma.text.moses import MosesTokenizer

        return cls(spelling, MosesTokenizer.learn(spelling.language, *forms), encoding)

    def blocks(self, paths: Sequence[Readable]) -> Iterator[Block]:
        self.documents = 0
        with tqdm(
            desc="Reading text", unit=" chars", unit_scale=True, delay=2, disable=None
        ) as bar:
            for path in paths:
                for block in self._file_blocks(path):
                    bar.update(sum(map(len, block.documents)))
                    yield block

    def _file_blocks(self, path: Readable) -> Iterator[Block]:
        with open_input(path, Role.TEXT, self.encoding) as file:
            pending: list[str] = []
            size = 0
            for text, namespaces in self._documents(file):
                if text := text.lstrip("\ufeff").strip():
                    pending.append(text)
                    size += len(text)
                if size >= BLOCK_CHARACTERS:
                    yield self._block(pending, namespaces)
                    pending, size = [], 0
            if pending:
                yield self._block(pending, namespaces)

    def _documents(self, file: Input) -> Iterator[tuple[str, frozenset[str] | None]]:
        if file.format is Format.DUMP:
            return articles_within_limits(file)
        if file.format is Format.TEXT:
            return ((line, None) for line in file.lines())
        if isinstance(self.tokenizer, SpaceTokenizer):
            return (
                (" ".join(row[conllu.FORM] for row in s.words), None) for s in sentences_of(file)
            )
        return ((sentence.text, None) for sentence in sentences_of(file))

    def _block(self, documents: list[str], namespaces: frozenset[str] | None) -> Block:
        self.documents += len(documents)
        return Block(self.documents - len(documents), documents, namespaces)

    def paragraphs(self, document: str, namespaces: frozenset[str] | None) -> list[str]:
        return list(map(self.spelling.clean, paragraphs_of(document, namespaces)))

    def sentences(self, document: str, namespaces: frozenset[str] | None) -> list[list[str]]:
        paragraphs = map(self.redact, paragraphs_of(document, namespaces))
        return [tokens for paragraph in paragraphs for tokens in self.tokenizer.split(paragraph)]

    def tokenized(self, paths: Sequence[Readable], workers: int) -> Iterator[str]:
        """The text in order, one tokenized sentence a line, several lines at a time."""
        return parallel_map(self._lines, self.blocks(paths), workers)

    def _lines(self, block: Block) -> str:
        return "".join(
            " ".join(tokens) + "\n"
            for document in block.documents
            for tokens in self.sentences(document, block.namespaces)
        )


def paragraphs_of(document: str, namespaces: frozenset[str] | None) -> list[str]:
    if namespaces is None:
        return [document]
    from unilemma.formats import wikitext

    return list(wikitext.paragraphs(document, namespaces))


def articles_within_limits(file: Input) -> Iterator[tuple[str, frozenset[str]]]:
    from unilemma.formats import wikitext

    skipped = 0
    for article in dumps.articles(file):
        if wikitext.within_limits(article[0]):
            yield article
        else:
            skipped += 1
    if skipped:
        log.warning(
            "Skipped %d page(s) of %s as too long or too deeply nested.", skipped, file.path
        )
