"""The command line. Commands import what they need when they run, so that help is instant."""

import codecs
import gc
import itertools
import logging
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import click

import unilemma
from unilemma.core.errors import InputError, describe

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
Paths = Sequence[str]
FILE = click.Path(exists=True, dir_okay=False, allow_dash=True)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        log = logging.getLogger("unilemma")
        log.setLevel(logging.INFO)
        log.handlers = [logging.StreamHandler()]
        gc.set_threshold(200_000)  # millions of small tuples are made, and none is in a cycle
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly, as a pipeline expects
        except (InputError, OSError) as error:
            raise click.ClickException(describe(error)) from None


def _known_encoding(ctx: click.Context, parameter: click.Parameter, name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise click.BadParameter(f"unknown encoding {name!r}") from None
    return codecs.lookup(name).name


def _files(name: str, help: str, required: bool = False) -> Decorator:
    return click.option(
        name, type=FILE, multiple=True, required=required, help=f"{help} Repeatable."
    )


def _together(*decorators: Decorator) -> Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


LABELLED = "CoNLL-U, or a sheet of form, lemma and optionally left and right context."
TABLES = "Inflection tables: lemma, form, tags."
TEXT = "Plain text or a MediaWiki dump."
language = click.option(
    "--language", required=True, metavar="CODE", help="Any code, such as lv or quc."
)
encoding = click.option(
    "--encoding",
    default="utf-8",
    show_default=True,
    callback=_known_encoding,
    help="Of the input files.",
)
tokenized = click.option(
    "--tokenized",
    is_flag=True,
    help="The text has a sentence a line, with spaces between its tokens.",
)
workers = click.option(
    "--workers",
    type=click.IntRange(1),
    default=min(8, os.cpu_count() or 1),
    help="Processes that read the text.  [default: the cores, up to 8]",
)
output = click.option(
    "--output", type=click.Path(dir_okay=False), help="Write here instead of to standard output."
)
overrides = click.option(
    "--overrides", type=FILE, help="A sheet of form and lemma that the model must follow."
)
reading = _together(
    click.option("--keep-case", is_flag=True, help="Capitals are letters of their own."),
    tokenized,
    encoding,
    click.option("--seed", type=click.IntRange(0, 2**31 - 1), default=1, show_default=True),
    workers,
)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(unilemma.__version__)
def main() -> None:
    """Lemmatizers from a few labelled words, inflection tables and raw text."""


@main.command()
@language
@_files("--labelled", LABELLED)
@_files("--tables", TABLES)
@_files("--text", TEXT)
@click.option("--output", type=click.Path(), required=True, help="The model's folder.")
@click.option(
    "--system",
    default="ranker",
    show_default=True,
    help="ranker, baseline, lemming, hmam, autoencode, lematus0, lematus20 or lematusN.",
)
@_files(
    "--validation",
    "Labelled words to stop on, for the neural systems; by default some are held out.",
)
@click.option("--max-epochs", type=click.IntRange(1), help="For the neural systems.")
@reading
def train(**options: Any) -> None:
    """Train a lemmatizer from any of labelled words, tables and text."""
    unilemma.train(**options)


@main.command()
@click.argument("model", type=click.Path())
@click.argument("inputs", type=FILE, nargs=-1, metavar="[INPUT]...")
@output
@overrides
@click.option(
    "--details",
    is_flag=True,
    help="Write rows with each lemma's confidence, source and alternatives.",
)
@tokenized
@encoding
def lemmatize(
    model: str,
    inputs: Paths,
    output: str | None,
    overrides: str | None,
    details: bool,
    tokenized: bool,
    encoding: str,
) -> None:
    """Fill CoNLL-U's LEMMA column, or turn text into rows of form and lemma.

    Without INPUT, standard input is read. An --output that ends in .csv or .xlsx is a spreadsheet.
    """
    import dataclasses

    from unilemma.formats.labels import sniff_conllu
    from unilemma.formats.sheets import write_sheet
    from unilemma.lemmatizer import streaming

    _protect([overrides], output)
    lemmatizer = unilemma.load(model, overrides)
    if tokenized:
        lemmatizer.tokenizer = dataclasses.replace(lemmatizer.tokenizer, pretokenized=True)
    files = [(path, *sniff_conllu(path, encoding)) for path in inputs or ["-"]]
    if not details and not _is_sheet(output) and all(is_conllu for _, is_conllu, _ in files):
        filled = (streaming.fill_conllu(lemmatizer, lines, path) for path, _, lines in files)
        _write(itertools.chain.from_iterable(filled), output, encoding)
        return
    _protect(inputs, output)
    sentences = (
        s
        for path, kind, lines in files
        for s in streaming.sentences_of(lemmatizer, lines, path, kind)
    )
    batches = streaming.rows_of(lemmatizer, sentences, details)
    if output and _is_sheet(output):
        header = streaming.DETAIL_COLUMNS[: None if details else 2]
        write_sheet(output, itertools.chain([header], itertools.chain.from_iterable(batches)))
    else:
        _write(("\n".join(map("\t".join, rows)) + "\n" for rows in batches), output)


@main.command()
@click.argument("model", type=click.Path())
@click.argument("gold", type=FILE, nargs=-1, required=True)
@output
@overrides
@encoding
def evaluate(
    model: str, gold: Paths, output: str | None, overrides: str | None, encoding: str
) -> None:
    """Print a model's type and token accuracy on labelled words."""
    from unilemma.lemmatizer import evaluating

    _protect([*gold, overrides], output)
    scores = evaluating.evaluate(unilemma.load(model, overrides), gold, encoding)
    rows = [(s.level, s.subset, f"{s.accuracy:.2f}", str(s.n)) for s in scores]
    _write_rows([("level", "subset", "accuracy", "n"), *rows], output)


@main.command()
@language
@_files("--text", TEXT, required=True)
@_files("--tables", TABLES)
@_files(
    "--labelled", "Words that are labelled already. They improve the guesses and are not suggested."
)
@click.option(
    "--types", type=click.IntRange(1), default=1000, show_default=True, help="How many words."
)
@click.option("--output", type=click.Path(dir_okay=False), help="A new .xlsx, .csv or .tsv file.")
@reading
def suggest(types: int, output: str | None, **sources: Any) -> None:
    """Write a sheet of words to label, each with a sentence and a guessed lemma."""
    from unilemma.lemmatizer import suggesting
    from unilemma.lemmatizer.resources import Sources

    if output and Path(output).is_file():  # it may hold days of corrections
        raise InputError.at(output, "it exists already; choose another name")
    _write_rows(list(suggesting.suggest(Sources(**sources), types)), output)


@main.command()
@language
@_files("--tables", TABLES, required=True)
@_files("--text", TEXT, required=True)
@click.option("--types", type=click.IntRange(1), required=True, help="How many table forms.")
@click.option(
    "--contexts", type=click.IntRange(1), default=1, show_default=True, help="Sentences for each."
)
@output
@reading
def augment(types: int, contexts: int, output: str | None, **options: Any) -> None:
    """Find sentences for unambiguous table forms: rows of form, lemma, left and right."""
    from unilemma.lemmatizer.resources import Resources, Sources
    from unilemma.sampling.conditions import Augmentation

    sources = Sources(**options)
    _protect([*sources.tables, *sources.text], output)
    examples = Resources(sources).augment(Augmentation(types, contexts))
    _write_rows([(e.form, e.lemma, " ".join(e.left), " ".join(e.right)) for e in examples], output)


@main.command()
@language
@click.argument("inputs", type=FILE, nargs=-1, metavar="[INPUT]...")
@output
@encoding
@workers
def sentences(
    language: str, inputs: Paths, output: str | None, encoding: str, workers: int
) -> None:
    """Turn dumps or text into one tokenized sentence a line."""
    from unilemma.formats.documents import TextReader
    from unilemma.text.spelling import Spelling

    _protect(inputs, output)
    reader = TextReader.learn(Spelling(language), encoding=encoding)
    _write(reader.tokenized(inputs or ["-"], workers), output)


@main.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@click.argument("name", metavar="STUDY")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[ARGS]...")
def study(name: str, arguments: Sequence[str]) -> None:
    """Run a study in this folder: demo, quick, paper, reference, or a config file.

    ARGS go to Snakemake, such as: --cores 2 --workflow-profile slurm
    """
    from unilemma.study.installed import snakemake_command

    command = snakemake_command(name, arguments)
    os.execv(command[0], command)


def _is_sheet(output: str | None) -> bool:
    return Path(output or "").suffix.lower() in (".csv", ".xlsx")


def _protect(inputs: Iterable[Any], output: str | None) -> None:
    if output and Path(output).resolve() in (Path(path).resolve() for path in inputs if path):
        raise InputError.at(output, "it is an input too, and would be lost; choose another name")


def _write(chunks: Iterable[str], output: str | None, encoding: str = "utf-8") -> None:
    from unilemma.core.files import write_chunks

    write_chunks(output or "-", chunks, encoding)


def _write_rows(rows: Sequence[Sequence[str]], output: str | None) -> None:
    from unilemma.formats.sheets import format_rows, write_sheet

    if output and _is_sheet(output):
        write_sheet(output, rows)
    else:
        _write([format_rows(rows)], output)
