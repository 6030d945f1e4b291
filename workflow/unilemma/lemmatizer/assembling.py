"""From a language's data, already read, to a lemmatizer. Commands and studies share this."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from unilemma.core.example import Example
from unilemma.core.grouping import count_lemmas
from unilemma.core.running_text import RunningText
from unilemma.formats.labels import folded
from unilemma.formats.tables import Tables
from unilemma.lemmatizer.casing import Casing
from unilemma.lemmatizer.lemmatizer import Lemmatizer
from unilemma.lemmatizer.lexicon import Lexicon
from unilemma.systems import Entry
from unilemma.systems.base import System, Training
from unilemma.text.spelling import Spelling
from unilemma.text.tokens import Tokenizer
from unilemma.text.variants import Variants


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
    written_lemmas: Sequence[str] = ()  # of each label, before they were cleaned


def train_on_everything(name: str, entry: Entry, data: LanguageData) -> Lemmatizer:
    """For a system that learns from the whole tables and text."""
    training = Training(
        folded(data.labelled, data.spelling),
        folded(data.augmented, data.spelling),
        tables=data.tables.lemmas,
        text=data.text,
        fold=data.spelling.fold,
        seed=data.seed,
        written=data.labelled,
        sentences=data.sentences,
        dictionary=data.dictionary,
    )
    return assemble(name, entry.train(training), data)


def assemble(name: str, system: System, data: LanguageData) -> Lemmatizer:
    labels = count_lemmas((e.form, e.lemma) for e in folded(data.labelled, data.spelling))
    rows = (f"{form}\t{lemma}" for form, lemmas in data.tables.lemmas.items() for lemma in lemmas)
    lexicon = Lexicon({form: list(lemmas) for form, lemmas in labels.items()}, "\n".join(rows))
    written = data.tables.written
    listed = {written.get(lemma, lemma) for ls in data.tables.lemmas.values() for lemma in ls}
    sentences = dict.fromkeys([*data.sentences, *(example.sentence for example in data.labelled)])
    texts = filter(None, [RunningText.of(s for s in sentences if len(s) > 1), data.text])
    casing = Casing.learn(data.labelled, listed | set(data.dictionary), texts, data.spelling)
    variants = Variants.learn(data.spelling, [labels, data.tables.lemmas], data.written_lemmas)
    return Lemmatizer(name, system, data.spelling, data.tokenizer, casing, lexicon, variants)
