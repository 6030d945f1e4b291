"""Lemmatizes files of any length, a piece at a time."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from functools import partial
from pathlib import Path

from unilemma.core.errors import InputError
from unilemma.core.outputs import ending, write_chunks, write_encoded
from unilemma.core.parallel import parallel_map
from unilemma.core.reading import CHUNK_BYTES, Lines
from unilemma.core.source import Source
from unilemma.formats import conllu
from unilemma.formats.inputs import Format, Input, Role, open_input
from unilemma.formats.sheets import SPREADSHEET_ENDINGS, check_sheet_name, write_sheet
from unilemma.formats.treebanks import passages_of
from unilemma.lemmatizer import rendering
from unilemma.lemmatizer.lemmatizer import Lemmatizer
from unilemma.lemmatizer.rendering import Piece, Text

_TAIL = 100  # characters, which is enough to show how a passage ends
# A call costs for each of its types, so blocks are joined where that takes little memory: in
# CoNLL-U, which has few words for its size, and in text for which no object is made for each token.
_JOINED_BLOCKS = 4
_BY_ENDING = {
    **dict.fromkeys((".tsv", *SPREADSHEET_ENDINGS), "tsv"),
    **dict.fromkeys((".conllu", ".conllup"), "conllu"),
    **dict.fromkeys((".jsonl", ".ndjson"), "jsonl"),
}


def output_format(output: str, asked: str | None, details: bool) -> str | None:
    """None leaves it to the inputs: CoNLL-U if they all are, and otherwise rows."""
    named = _BY_ENDING.get(ending(output))
    if ending(output) == ".json":
        named = asked
    if not named:
        check_sheet_name(output)
    if ending(output) in SPREADSHEET_ENDINGS and asked not in (None, "tsv"):
        raise InputError.at(output, f"a spreadsheet cannot hold {asked}; choose another ending")
    chosen = asked or named or ("tsv" if details else None)
    if details and chosen == "conllu":
        raise InputError("CoNLL-U has no place for --details; use --format tsv or jsonl.")
    return chosen


def lemmatize_files(
    model: Lemmatizer,
    paths: Sequence[str],
    output: str,
    format: str | None = None,
    details: bool = False,
    encoding: str = "utf-8",
    workers: int = 1,
) -> None:
    with ExitStack() as pipes:
        # Every input is looked at first. A file is then closed until its turn; a pipe cannot be.
        files: list[AbstractContextManager[Input]] = []
        encodings = []  # of the CoNLL-U inputs
        for path in paths:
            is_file = (
                Source.parse(path).address != "-" and Path(Source.parse(path).address).is_file()
            )
            with ExitStack() as look:
                file = (look if is_file else pipes).enter_context(
                    open_input(path, Role.TEXT, encoding)
                )
            files.append(open_input(path, Role.TEXT, encoding) if is_file else nullcontext(file))
            encodings += [file.encoding] * (file.format is Format.CONLLU)
        are_conllu = len(encodings) == len(paths)
        format = format or ("conllu" if are_conllu else "tsv")
        run = partial(parallel_map, workers=workers, is_urgent=lambda piece: piece.lines.pause)
        is_sheet = ending(output) in SPREADSHEET_ENDINGS
        joins_text = model.system.works_by_type and format == "tsv" and not (details or is_sheet)
        pieces = _pieces(files, format == "conllu", joins_text)
        if is_sheet:
            rows = itertools.chain.from_iterable(
                run(partial(rendering.rows, model, details), pieces)
            )
            write_sheet(output, itertools.chain([rendering.header(details)], rows))
        elif format == "tsv":
            write_encoded(output, run(partial(rendering.tsv, model, details), pieces))
        elif format == "jsonl":
            write_chunks(
                output, _numbered_json(run(partial(rendering.jsonl, model, details), pieces))
            )
        else:
            kept = encodings[0] if are_conllu and len(set(encodings)) == 1 else "utf-8"
            write_chunks(
                output, _joined_conllu(run(partial(rendering.conllu_of, model), pieces)), kept
            )


def _pieces(
    files: Iterable[AbstractContextManager[Input]], as_one_file: bool, joins_text: bool
) -> Iterator[Piece]:
    columns = None
    for opening in files:
        with opening as file:
            for piece in _pieces_of(file, joins_text):
                own = piece.columns if isinstance(piece, conllu.Passage) else conllu.STANDARD
                if as_one_file and piece.lines.text and own != (columns := columns or own):
                    raise InputError.at(file.path, "its columns are not those of the first input")
                yield piece


def _pieces_of(file: Input, joins_text: bool) -> Iterator[Piece]:
    if file.format is Format.DUMP:
        yield from _articles(file)
    elif file.format is Format.TEXT:
        # The first pieces are small, so that even a short text is shared among workers.
        sizes = itertools.chain(range(1, _JOINED_BLOCKS), itertools.repeat(_JOINED_BLOCKS))
        yield from _joined(_texts(file), sizes if joins_text else itertools.repeat(1))
    else:
        yield from _joined(passages_of(file), itertools.repeat(_JOINED_BLOCKS))


def _texts(file: Input) -> Iterator[Text]:
    start = 0
    for lines in file.blocks():
        yield Text(lines, file.path, start)
        start += len(lines.text)


def _joined(pieces: Iterator[Piece], sizes: Iterable[int]) -> Iterator[Piece]:
    for first, size in zip(pieces, sizes):
        parts = [first.lines]
        while len(parts) < size and not parts[-1].pause:
            if not (following := next(pieces, None)):
                break
            parts.append(following.lines)
        text = "".join(part.text for part in parts)
        yield first._replace(lines=Lines(text, first.lines.line, parts[-1].pause))


def _articles(file: Input) -> Iterator[Text]:
    from unilemma.formats.documents import articles_within_limits, paragraphs_of

    pending, size = [], 0
    for article in articles_within_limits(file):
        for paragraph in paragraphs_of(*article):
            pending.append(paragraph)
            size += len(paragraph)
        if size >= CHUNK_BYTES:
            yield Text(Lines("\n".join(pending), 0), file.path, None)
            pending, size = [], 0
    yield Text(Lines("\n".join(pending), 0), file.path, None)


def _numbered_json(results: Iterable[tuple[str, list[str]]]) -> Iterator[str]:
    """A worker cannot know how many sentences came before its piece."""
    counts: dict[str, Iterator[int]] = {}
    for file, sentences in results:
        numbers = counts.setdefault(file, itertools.count(1))
        yield "".join(
            f'{{"file": {file}, "sentence": {number}, {rest}\n'
            for rest, number in zip(sentences, numbers)
        )


def _joined_conllu(results: Iterable[str | list[str]]) -> Iterator[str]:
    """Filled passages, and new sentences that still need their numbers, as one valid file."""
    numbers, last = itertools.count(1), ""
    for result in filter(None, results):
        if isinstance(result, list):
            result = "".join(f"# sent_id = {n}\n{rest}" for rest, n in zip(result, numbers))
        if last:  # the file before may have ended anywhere
            result = conllu.separator_after(last) + conllu.without_opening(result)
        last = (last + result[-_TAIL:])[-_TAIL:]
        yield result
