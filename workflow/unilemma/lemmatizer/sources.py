"""What a user gives to learn from: files, addresses, or data in memory."""

import io
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Self, TypeVar

from unilemma.core.errors import InputError
from unilemma.download.local import local_files
from unilemma.formats import conllu
from unilemma.formats.inputs import Readable
from unilemma.formats.labels import Label, LabelSource
from unilemma.formats.tables import TableSource

Item = TypeVar("Item")
TextSource = Readable | list[tuple[str, ...]]  # a file, or sentences of tokens
MAX_SEED = 2**31 - 1


@dataclass(frozen=True)
class Sources:
    """A language's data, as local files or in memory, and how to read it."""

    language: str
    labelled: Sequence[LabelSource] = ()
    tables: Sequence[TableSource] = ()
    text: Sequence[TextSource] = ()
    dictionary: Sequence[Readable] = ()
    validation: Sequence[LabelSource] = ()
    keep_case: bool = False
    tokenized: bool = False
    encoding: str = "utf-8"
    seed: int = 1
    workers: int = 1

    def __post_init__(self) -> None:
        if not isinstance(self.language, str) or not self.language.strip():
            raise InputError(f"The language must be a code, such as 'lv', not {self.language!r}.")
        check_count("seed", self.seed, 0, MAX_SEED)
        check_count("workers", self.workers, 1)

    def given(
        self,
        *,
        labelled: object = None,
        tables: object = None,
        text: object = None,
        dictionary: object = None,
        validation: object = None,
        contact: str = "",
    ) -> Self:
        """With this data, in any shape that `unilemma.train` takes. Downloads happen here."""
        return replace(
            self,
            labelled=_gathered("labelled", labelled, _label, contact),
            validation=_gathered("validation", validation, _label, contact),
            tables=_gathered("tables", tables, _table_row, contact),
            dictionary=[
                f for item in _listed("dictionary", dictionary) for f in _files(item, contact)
            ],
            text=_gathered("text", text, _tokens, contact),
        )


def check_count(name: str, value: object, least: int, most: int = MAX_SEED) -> None:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}.")


def _listed(name: str, argument: object) -> list[object]:
    if argument is None:
        return []
    if isinstance(argument, str | os.PathLike | io.TextIOBase):
        return [argument]
    if isinstance(argument, Mapping) and name in ("labelled", "validation"):
        return list(argument.items())
    if isinstance(argument, Mapping | bytes | io.IOBase) or not isinstance(argument, Iterable):
        raise InputError(f"{name} must be a path or a list, not {type(argument).__name__}.")
    # A set has no order, and the order of the data decides the model.
    return sorted(argument, key=str) if isinstance(argument, set | frozenset) else list(argument)


def _gathered(
    name: str, argument: object, convert: Callable[[Sequence[object]], Item], contact: str
) -> list[Readable | list[Item]]:
    files: list[Readable] = []
    items: list[Item] = []
    for item in _listed(name, argument):
        if isinstance(item, str | os.PathLike | io.TextIOBase):
            files += _files(item, contact)
        else:
            try:
                if parts := _parts(item):
                    items.append(convert(parts))
            except TypeError as error:
                raise InputError(f"{name}: expected a path or {error}, not {item!r:.80}.") from None
    return [*files, items] if items else [*files]


def _files(item: object, contact: str) -> Sequence[Readable]:
    if isinstance(item, str | os.PathLike):
        return local_files(item, contact)
    if not isinstance(item, io.TextIOBase):
        raise InputError(f"Expected a path or an open text file, not {item!r:.80}.")
    return [item]


def _parts(item: object) -> Sequence[object]:
    return list(item) if isinstance(item, Iterable) and not isinstance(item, str) else [item]


def _strings(parts: Sequence[object], expected: str) -> list[str]:
    """Two or three of them, as three."""
    strings = [" ".join(part.split()) for part in parts if isinstance(part, str)]
    if len(strings) != len(parts) or len(parts) not in (2, 3):
        raise TypeError(expected)
    return [*strings, ""][:3]


def _label(parts: Sequence[object]) -> Label | conllu.Sentence:
    expected = "strings of (form, lemma) or (form, lemma, tags), or a list of those as a sentence"
    if isinstance(parts[0], str):
        form, lemma, tags = _strings(parts, expected)
        return Label(form, lemma, tags=tags)
    rows = []
    for number, word in enumerate(parts, 1):
        form, lemma, tags = _strings(_parts(word), expected)
        if not form:
            raise TypeError("words whose forms are not empty")
        upos, _, features = tags.partition("|")
        rows.append([str(number), form, lemma or "_", upos or "_", "_", features or "_", *"____"])
    return conllu.Sentence([], rows, [])


def _table_row(parts: Sequence[object]) -> tuple[str, str, str]:
    lemma, form, tags = _strings(parts, "strings of (lemma, form) or (lemma, form, tags)")
    return lemma, form, tags


def _tokens(parts: Sequence[object]) -> tuple[str, ...]:
    if not all(isinstance(part, str) for part in parts):
        raise TypeError("a sentence as a list of strings")
    return tuple(map(str, parts))
