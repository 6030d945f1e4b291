"""Finds cleaned tokens in the text as it was written."""

import bisect
import re
from collections.abc import Callable, Iterable

from unilemma.text.spelling import Spelling, normalized
from unilemma.text.tokens import CONTROLS

_CHUNK = re.compile(r"\S+")
Span = tuple[int, int]


def is_clean(line: str, spelling: Spelling) -> bool:
    """Whether its tokens are as it writes them."""
    return spelling.clean(line) == line and not CONTROLS.search(line)


def locate(line: str, forms: Iterable[str], spelling: Spelling, offset: int = 0) -> list[Span]:
    """Each form's start and end, plus `offset`. What cleaning dropped counts to the token that it
    touches."""
    spans, end = [], 0
    if is_clean(line, spelling):
        for form in forms:
            start = line.index(form, end)
            end = start + len(form)
            spans.append((offset + start, offset + end))
        return spans

    def size(text: str) -> int:
        """The same before and after cleaning, and never less for a longer text."""
        return len(normalized("NFD", spelling.clean(CONTROLS.sub("", text))))

    chunks = _CHUNK.finditer(line, len(line) - len(line.lstrip("\ufeff")))
    start = limit = 0
    for form in forms:
        if start == limit:
            start, limit = next(chunk.span() for chunk in chunks if _holds(chunk[0], form, size))
        whole = limit - start == len(form) and line.startswith(form, start)
        end = limit if whole else _end(line, start, limit, size(form), size)
        spans.append((offset + start, offset + end))
        start = end
    return spans


def _holds(chunk: str, form: str, size: Callable[[str], int]) -> bool:
    return chunk.isalpha() or form in chunk or size(chunk) > 0


def _end(line: str, start: int, limit: int, wanted: int, size: Callable[[str], int]) -> int:
    """The last place before `limit` up to which the text has no more than the wanted size."""
    reach = wanted + 1
    while start + reach < limit and size(line[start : start + reach]) <= wanted:
        reach *= 2
    ends = range(start + 1, min(limit, start + reach) + 1)
    return start + max(1, bisect.bisect_right(ends, wanted, key=lambda end: size(line[start:end])))
