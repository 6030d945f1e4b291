"""Lemmatizers from a few labelled words, inflection tables and raw text."""

import importlib
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, TextIO

from unilemma.core.errors import InputError

if TYPE_CHECKING:
    from unilemma.lemmatizer.annotating import Sentence, Word
    from unilemma.lemmatizer.lemmatizer import Analysis, Lemmatizer
    from unilemma.systems.base import Guess

__version__ = "0.3.0"
__all__ = ["Analysis", "Guess", "InputError", "Lemmatizer", "Sentence", "Word", "load", "train"]
# These load on first use, so that importing the package, and so --help, is instant.
_MODULES = {
    "Analysis": "lemmatizer.lemmatizer",
    "Guess": "systems.base",
    "Lemmatizer": "lemmatizer.lemmatizer",
    "Sentence": "lemmatizer.annotating",
    "Word": "lemmatizer.annotating",
}

_Path = str | os.PathLike[str]
_File = _Path | TextIO
_Strings = Sequence[str]
_Labels = _File | Mapping[str, str] | Iterable[_File | _Strings | Sequence[_Strings]] | None
_Rows = _File | Iterable[_File | _Strings] | None
_Overrides = Mapping[str, str] | Mapping[tuple[str, str], str] | Mapping[str | tuple[str, str], str]


def load(model: _Path, overrides: _Path | _Overrides | None = None) -> "Lemmatizer":
    """Open a model's folder.

    Args:
        model: The folder that `train` wrote.
        overrides: Lemmas that the model must give: a sheet, or a mapping from a form, or from a
            form and a tag, to its lemma.

    Raises:
        InputError: The model or the overrides are missing or damaged.
    """
    from unilemma.download.local import local_file
    from unilemma.lemmatizer.lemmatizer import Lemmatizer

    if not isinstance(model, str | os.PathLike):
        raise InputError(f"The model must be a folder's path, not {model!r}.")
    if isinstance(overrides, str | os.PathLike):
        overrides = local_file(overrides)
    elif not isinstance(overrides, Mapping | None):
        raise InputError(f"Overrides must be a path or a mapping, not {type(overrides).__name__}.")
    return Lemmatizer.load(model, overrides)


def train(
    language: str,
    *,
    labelled: _Labels = None,
    tables: _Rows = None,
    text: _Rows = None,
    dictionary: _File | Iterable[_File] | None = None,
    system: str = "ranker",
    validation: _Labels = None,
    max_epochs: int | None = None,
    output: _Path | None = None,
    keep_case: bool = False,
    tokenized: bool = False,
    encoding: str = "utf-8",
    seed: int = 1,
    workers: int = 1,
    contact: str = "",
) -> "Lemmatizer":
    """Train a lemmatizer from any of labelled words, inflection tables and text.

    Each kind of data may be a file or a list of files. A string always names a file: it is a path,
    a folder, a URL, `wikipedia:lv` or `unimorph:lav`. An open text file will do too.

    Args:
        language: Any code, such as "lv" or "quc".
        labelled: CoNLL-U, FLEx or sheets. In memory: `(form, lemma)` or `(form, lemma, tags)`,
            sentences as lists of those with "" for no lemma, or a mapping from form to lemma.
        tables: Sheets or LIFT. In memory: `(lemma, form)` or `(lemma, form, tags)`.
        text: Plain text, dumps, CoNLL-U or FLEx. In memory: sentences as lists of tokens.
        dictionary: Headwords, as lists, sheets, Hunspell `.dic` files or LIFT.
        system: "ranker", or another system's name.
        validation: Labels to report accuracy on. A neural system also stops by them.
        max_epochs: For a neural system.
        output: The folder to save the model in. It may replace an earlier model.
        keep_case: Capitals are letters of their own.
        tokenized: Text has a sentence a line and spaces between its tokens, now and in use.
        encoding: Of every file that does not name its own, as in "words.csv#encoding=cp1252".
        seed: The same data and seed give the same model.
        workers: Processes that read the text.
        contact: Your mail address or home page, which Wikimedia asks of those who download.

    Raises:
        InputError: Something given cannot be used. The message says what, and why.
    """
    from unilemma.lemmatizer import training
    from unilemma.lemmatizer.sources import Sources

    training.check_request(system, max_epochs, output)
    sources = Sources(
        language,
        keep_case=keep_case,
        tokenized=tokenized,
        encoding=encoding,
        seed=seed,
        workers=workers,
    ).given(
        labelled=labelled,
        tables=tables,
        text=text,
        dictionary=dictionary,
        validation=validation,
        contact=contact,
    )
    return training.train(sources, system, max_epochs, output)


if not TYPE_CHECKING:  # a type checker would otherwise accept any name

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
