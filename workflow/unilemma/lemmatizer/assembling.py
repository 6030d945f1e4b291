"""From a language's data, already read, to a lemmatizer. Commands and studies share this."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from unilemma.core.example import Example
from unilemma.core.grouping import count_lemmas
from unilemma.core.running_text import RunningText
from unilemma.formats.labels import folded
from unilemma.formats.tables import Tables
from unilemma.lemmatizer.casing import Casing
from unilemma.lemmatizer.lemmatizer import Lemmatizer, Lexicon
from unilemma.systems import Entry
from unilemma.systems.base import System, Training
from unilemma.text.spelling import Spelling
from unilemma.text.tokens import Tokenizer


@dataclass(frozen=True)
class LanguageData:
    """Words are cleaned by `spelling`, but keep their capitals."""

    spelling: Spelling
    tokenizer: Tokenizer
    labelled: Sequence[Example] = ()
    augmented: Sequence[Example] = ()  # table forms in context, where whole tables are not given
    sentences: Sequence[tuple[str, ...]] = ()  # of the label files, with or without lemmas
    tables: Tables = field(default_factory=Tables)
    dictionary: Sequence[str] = ()  # headwords
    text: RunningText | None = None
    seed: int = 1


def train_on_everything(name: str, entry: Entry, data: LanguageData) -> Lemmatizer:
    """For a system that learns from the whole tables and text."""
    training = Training(
        folded(data.labelled, data.spelling),
        data.augmented,
        tables=data.tables.lemmas,
        text=data.text,
        fold=data.spelling.fold,
        seed=data.seed,
    )
    return assemble(name, entry.train(training), data)


def assemble(name: str, system: System, data: LanguageData) -> Lemmatizer:
    labels = count_lemmas((e.form, e.lemma) for e in folded(data.labelled, data.spelling))
    rows = (f"{form}\t{lemma}" for form, lemmas in data.tables.lemmas.items() for lemma in lemmas)
    lexicon = Lexicon({form: list(lemmas) for form, lemmas in labels.items()}, "\n".join(rows))
    casing = Casing.learn(data.labelled, data.tables, data.text, data.spelling)
    return Lemmatizer(name, system, data.spelling, data.tokenizer, casing, lexicon)
