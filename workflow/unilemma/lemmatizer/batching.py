"""Checks the sentences that a caller gives, and deals them into batches."""

import itertools
from collections.abc import Iterable, Iterator, Sequence, Sized
from contextlib import suppress
from typing import TypeVar

from unilemma.core.errors import InputError
from unilemma.core.running_text import RunningText

Tags = Iterable[Sequence[str]]  # for each sentence, each word's tags
Item = TypeVar("Item")


def numbered(sentences: Sequence[Sequence[str]]) -> RunningText:
    with suppress(TypeError):
        text = RunningText.of(sentences)
        if len(text) == sum(map(len, sentences)) and set(map(type, text.words)) == {str}:
            return text
    tokens = itertools.chain.from_iterable(sentences)
    if wrong := [token for token in tokens if not (isinstance(token, str) and token)]:
        raise InputError(f"A token must be a string that is not empty, not {wrong[0]!r:.60}.")
    return RunningText.of(sentences)  # of subclasses of str


def by_sentence(items: list[Item], sentences: Iterable[Sized]) -> list[list[Item]]:
    ends = itertools.accumulate(map(len, sentences), initial=0)
    return [items[start:end] for start, end in itertools.pairwise(ends)]


def batches(
    sentences: Iterable[Sequence[str]], tags: Tags | None, size: int
) -> Iterator[tuple[list[Sequence[str]], list[str] | None]]:
    """Batches of sentences, each with its tokens' tags if there are any."""
    remaining = iter(tags if isinstance(tags, Iterable) else ())
    for batch in _sentence_batches(sentences, size):
        found = list(itertools.islice(remaining, len(batch)))
        sizes = [
            len(own) if isinstance(own, Sized) and not isinstance(own, str) else -1 for own in found
        ]
        flat = [] if -1 in sizes else list(itertools.chain.from_iterable(found))
        if tags is not None and (sizes != list(map(len, batch)) or set(map(type, flat)) - {str}):
            raise InputError("The tags must be a string for each token, sentence by sentence.")
        yield batch, flat if any(flat) else None


def _sentence_batches(
    sentences: Iterable[Sequence[str]], enough: int
) -> Iterator[list[Sequence[str]]]:
    if not isinstance(sentences, Iterable):
        raise InputError(f"Expected a list of sentences, not {sentences!r:.60}.")
    batch, size = [], 0
    for sentence in sentences:
        if isinstance(sentence, str | bytes) or not isinstance(sentence, Sized):
            raise InputError(
                "Each sentence must be a list of tokens; `tokenize` makes them from text."
            )
        batch.append(sentence)
        size += len(sentence) + 1
        if size >= enough:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
