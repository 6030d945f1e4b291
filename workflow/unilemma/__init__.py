"""Lemmatizers from a few labelled words, inflection tables and raw text."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any

from unilemma.core.errors import InputError

if TYPE_CHECKING:
    from unilemma.lemmatizer.lemmatizer import Lemmatizer

__version__ = "0.1.0"
__all__ = ["InputError", "load", "train"]

_Path = str | PathLike[str]
_Paths = _Path | Sequence[_Path]


def load(model: _Path, overrides: _Path | Mapping[str, str] | None = None) -> "Lemmatizer":
    """Open a model folder. `overrides` gives forms their lemmas, as a sheet or a dictionary."""
    from unilemma.lemmatizer.lemmatizer import Lemmatizer

    return Lemmatizer.load(model, overrides)


def train(
    language: str,
    *,
    labelled: _Paths = (),
    tables: _Paths = (),
    text: _Paths = (),
    system: str = "ranker",
    validation: _Paths = (),
    max_epochs: int | None = None,
    output: _Path | None = None,
    **reading: Any,
) -> "Lemmatizer":
    """As `unilemma train`. `reading` takes keep_case, tokenized, encoding, seed and workers."""
    from unilemma.lemmatizer import training
    from unilemma.lemmatizer.resources import Sources

    def listed(paths: _Paths) -> Sequence[_Path]:
        return [paths] if isinstance(paths, str | PathLike) else paths

    sources = Sources(language, listed(labelled), listed(tables), listed(text), **reading)
    return training.train(sources, system, listed(validation), max_epochs, output)
