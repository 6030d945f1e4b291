"""The command line. Commands import what they need when they run, so that help is instant."""

import atexit
import codecs
import gc
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import click

import unilemma
from unilemma.core.errors import InputError, describe, require_extra

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
Paths = Sequence[str]
STANDARD = "-"


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        log = logging.getLogger("unilemma")
        log.setLevel(logging.INFO)
        log.handlers = [logging.StreamHandler()]
        gc.set_threshold(2_000_000)  # millions of small tuples are made, and none is in a cycle
        atexit.register(gc.freeze)  # so that they are not freed one by one on the way out
        if threading.current_thread() is threading.main_thread():
            # As an exception, being told to stop removes the drafts on its way out.
            before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
            ctx.call_on_close(lambda: signal.signal(signal.SIGTERM, before))
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly, as a pipeline expects
        except (InputError, OSError) as error:
            raise click.ClickException(describe(error)) from None


def _known_encoding(ctx: click.Context, parameter: click.Parameter, name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise click.BadParameter(f"unknown encoding {name!r}") from None
    return codecs.lookup(name).name


def _files(name: str, help: str, required: bool = False) -> Decorator:
    return click.option(
        name, metavar="FILE", multiple=True, required=required, help=f"{help} Repeatable."
    )


def _together(*decorators: Decorator) -> Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


LABELLED = "CoNLL-U, FLEx, or a sheet of form, lemma and optionally left and right context."
TABLES = "Inflection tables: a sheet of lemma, form and tags, or unimorph:CODE."
TEXT = "Plain text, a MediaWiki dump, CoNLL-U, FLEx, or wikipedia:CODE."
DICTIONARY = "Headwords: a list or sheet, a Hunspell .dic, or LIFT."
SOURCES = (
    "A file may also be a folder or a URL, and may have options after its name, as in "
    "words.csv#encoding=cp1252 or all.conllu#sentences=1-500."
)
language = click.option(
    "--language", required=True, metavar="CODE", help="Any code, such as lv or quc."
)
encoding = click.option(
    "--encoding",
    default="utf-8",
    show_default=True,
    callback=_known_encoding,
    help="Of the input files that name none of their own.",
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
    "--output",
    type=click.Path(dir_okay=False, readable=False),
    default=STANDARD,
    help="Write here instead of to standard output.",
)
contact = click.option(
    "--contact",
    default="",
    metavar="ADDRESS",
    help="Your mail address or home page, which Wikimedia asks of those who download.",
)
overrides = click.option(
    "--overrides",
    metavar="FILE",
    help="A sheet of form, lemma and optionally tag, which the model must follow.",
)
reading = _together(
    click.option("--keep-case", is_flag=True, help="Capitals are letters of their own."),
    tokenized,
    encoding,
    click.option("--seed", type=click.IntRange(0, 2**31 - 1), default=1, show_default=True),
    workers,
    contact,
)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(unilemma.__version__)
def main() -> None:
    """Lemmatizers from a few labelled words, inflection tables and raw text."""


@main.command(epilog=SOURCES)
@language
@_files("--labelled", LABELLED)
@_files("--tables", TABLES)
@_files("--text", TEXT)
@_files("--dictionary", DICTIONARY)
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
    _tune_for(options["system"])
    unilemma.train(**options)


@main.command(epilog=SOURCES)
@click.argument("model", type=click.Path())
@click.argument("inputs", nargs=-1, metavar="[INPUT]...")
@output
@click.option(
    "--format",
    type=click.Choice(["tsv", "conllu", "jsonl"]),
    help="By default it follows the ending of --output, or else the input.",
)
@overrides
@click.option(
    "--details", is_flag=True, help="Add each lemma's confidence, source and alternatives."
)
@tokenized
@encoding
@click.option(
    "--workers",
    type=click.IntRange(1),
    default=1,
    show_default=True,
    help="Processes. The output is the same for any number.",
)
@contact
def lemmatize(
    model: str,
    inputs: Paths,
    output: str,
    format: str | None,
    overrides: str | None,
    details: bool,
    tokenized: bool,
    encoding: str,
    workers: int,
    contact: str,
) -> None:
    """Fill CoNLL-U's LEMMA column, or turn text into rows of form and lemma.

    Without INPUT, standard input is read. An --output that ends in .csv or .xlsx is a spreadsheet.
    """
    from unilemma.core.outputs import check_output
    from unilemma.lemmatizer import streaming
    from unilemma.text.tokens import SpaceTokenizer

    inputs = inputs or [STANDARD]
    check_output(output, [model, *inputs, *filter(None, [overrides])])
    format = streaming.output_format(output, format, details)
    lemmatizer = unilemma.load(model, overrides)
    if tokenized:
        lemmatizer.tokenizer = SpaceTokenizer(lemmatizer.spelling.language)
    if _tune_for(lemmatizer.name) and workers > 1:
        click.echo("A network uses every core or the GPU by itself, so one process runs.", err=True)
        workers = 1
    files = _local(inputs, contact, output)
    streaming.lemmatize_files(lemmatizer, files, output, format, details, encoding, workers)


@main.command(epilog=SOURCES)
@click.argument("model", type=click.Path())
@click.argument("gold", nargs=-1, required=True)
@output
@overrides
@click.option("--raw", is_flag=True, help="Start from the sentences' text, and give F1 as UD does.")
@click.option("--with-tags", is_flag=True, help="Show the gold tags to the model.")
@click.option(
    "--errors",
    type=click.Path(dir_okay=False),
    help="A new .xlsx, .csv or .tsv file for the mistakes, the most frequent first.",
)
@encoding
@contact
def evaluate(
    model: str,
    gold: Paths,
    output: str,
    overrides: str | None,
    raw: bool,
    with_tags: bool,
    errors: str | None,
    encoding: str,
    contact: str,
) -> None:
    """Print a model's type and token accuracy on labelled words, and that of copying each form."""
    from unilemma.formats.sheets import write_sheet

    if raw and (with_tags or errors is not None):
        raise click.UsageError("--with-tags and --errors need the gold words, so not --raw.")
    inputs = [model, *gold, *filter(None, [overrides])]
    _check_sheet(output, inputs)
    if errors is not None:
        if os.path.realpath(errors) == os.path.realpath(output):
            raise click.UsageError("--errors and --output need different files.")
        _check_sheet(errors, inputs, new=True)
    lemmatizer, files = unilemma.load(model, overrides), _local(gold, contact, output)
    _tune_for(lemmatizer.name)
    if raw:
        from unilemma.lemmatizer.raw_scoring import score_raw

        found = score_raw(lemmatizer, files, encoding).values()
        rows = [(s.metric, "raw_text_f1", f"{s.f1:.2f}", str(s.gold)) for s in found]
    else:
        from unilemma.lemmatizer.evaluating import Evaluation

        evaluation = Evaluation(lemmatizer, files, encoding, with_tags)
        rows = [(s.level, s.subset, f"{s.accuracy:.2f}", str(s.n)) for s in evaluation.scores()]
        if errors is not None:
            write_sheet(errors, evaluation.mistakes())
    write_sheet(output, [("level", "subset", "accuracy", "n"), *rows])


@main.command(epilog=SOURCES)
@language
@_files("--text", TEXT, required=True)
@_files("--tables", TABLES)
@_files(
    "--labelled", "Words that are labelled already. They improve the guesses and are not suggested."
)
@_files("--dictionary", DICTIONARY)
@click.option(
    "--types", type=click.IntRange(1), default=1000, show_default=True, help="How many words."
)
@click.option(
    "--output",
    type=click.Path(dir_okay=False),
    default=STANDARD,
    help="A new .xlsx, .csv or .tsv file.",
)
@reading
def suggest(types: int, output: str, contact: str, **options: Any) -> None:
    """Write a sheet of words to label, each with a sentence and a guessed lemma."""
    from unilemma.formats.sheets import write_sheet
    from unilemma.lemmatizer import suggesting
    from unilemma.lemmatizer.sources import Sources

    data = {role: options.pop(role) for role in ("labelled", "tables", "text", "dictionary")}
    # An existing sheet may hold days of corrections.
    _check_sheet(output, [name for names in data.values() for name in names], new=True)
    sources = Sources(**options).given(**data, contact=contact)
    write_sheet(output, list(suggesting.suggest(sources, types)))


@main.command(epilog=SOURCES)
@language
@_files("--tables", TABLES, required=True)
@_files("--text", TEXT, required=True)
@click.option("--types", type=click.IntRange(1), required=True, help="How many table forms.")
@click.option(
    "--contexts", type=click.IntRange(1), default=1, show_default=True, help="Sentences for each."
)
@output
@reading
def augment(
    tables: Paths, text: Paths, types: int, contexts: int, output: str, contact: str, **options: Any
) -> None:
    """Find sentences for unambiguous table forms: rows of form, lemma, left and right."""
    from unilemma.formats.sheets import write_sheet
    from unilemma.lemmatizer.augmenting import augment_from_files
    from unilemma.lemmatizer.sources import Sources
    from unilemma.sampling.conditions import Augmentation

    _check_sheet(output, [*tables, *text])
    sources = Sources(**options).given(tables=tables, contact=contact)
    examples = augment_from_files(
        sources, _local(text, contact, output), Augmentation(types, contexts)
    )
    write_sheet(output, [(e.form, e.lemma, " ".join(e.left), " ".join(e.right)) for e in examples])


@main.command(epilog=SOURCES)
@language
@click.argument("inputs", nargs=-1, metavar="[INPUT]...")
@output
@encoding
@workers
@contact
def sentences(
    language: str, inputs: Paths, output: str, encoding: str, workers: int, contact: str
) -> None:
    """Turn dumps or text into one sentence a line, with spaces between its tokens."""
    from unilemma.core.outputs import check_output, write_chunks
    from unilemma.formats.documents import TextReader
    from unilemma.text.learning import Evidence, learn_tokenizer
    from unilemma.text.moses import has_rules_for
    from unilemma.text.spelling import Spelling

    inputs, spelling = inputs or [STANDARD], Spelling(language)
    check_output(output, inputs)
    if has_rules_for(spelling.language):
        reader = TextReader.learn(spelling, encoding=encoding)
    else:
        reader = TextReader(spelling, learn_tokenizer(Evidence(spelling)), encoding)
    write_chunks(output, reader.tokenized(_local(inputs, contact, output), workers))


@main.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@click.argument("name", metavar="STUDY")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[ARGS]...")
def study(name: str, arguments: Sequence[str]) -> None:
    """Run a study in this folder: demo, wide, quick, paper, reference, or a config file.

    ARGS go to Snakemake, such as: --cores 2 --workflow-profile slurm
    """
    require_extra("study", "unilemma study", "snakemake")
    from unilemma.study.installed import snakemake_command

    command = snakemake_command(name, arguments)
    os.execv(command[0], command)


def _local(names: Paths, contact: str, output: str) -> list[str]:
    from unilemma.core.outputs import check_output
    from unilemma.download.local import local_files

    files = [file for name in names for file in local_files(name, contact)]
    check_output(output, files)  # a folder may hold the file that the shell has opened for output
    return files


def _check_sheet(output: str, inputs: Iterable[str], new: bool = False) -> None:
    from unilemma.core.outputs import check_output
    from unilemma.formats.sheets import check_sheet_name

    check_output(output, inputs, new=new)
    check_sheet_name(output)


def _tune_for(system: str) -> bool:
    """Whether the system is neural. Only a command may set its process up for that."""
    from unilemma.systems import find_system

    entry = find_system(system)
    entry.tune_process()
    return entry.neural
