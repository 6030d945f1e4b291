"""A condition's data as `unilemma train` would read it: with capitals and a learned tokenizer."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

from unilemma.core.example import Example
from unilemma.core.files import read_json, write_json
from unilemma.core.running_text import BOUNDARY, RunningText
from unilemma.formats.tables import Tables
from unilemma.formats.treebanks import examples_of
from unilemma.lemmatizer.assembling import LanguageData
from unilemma.sampling.labels import by_sentence
from unilemma.sampling.storage import load_examples
from unilemma.study.language import Language
from unilemma.text.learning import Evidence, learn_tokenizer
from unilemma.text.stored import load_tokenizer
from unilemma.text.tokens import Tokenizer


def tokenizer_evidence(
    language: Language, labelled: Sequence[Example], train: Sequence[Path], tables: Tables
) -> Evidence:
    """Of the treebank's tokenization, it gets only that of the sentences with a label."""
    with_labels = {example.sentence for example in labelled}
    sentences = [
        sentence.tokens()
        for sentence in language.sentences("train", train)
        if next(examples_of(sentence, language.spelling.clean)).sentence in with_labels
    ]
    pairs = [(example.form, example.lemma) for example in labelled]
    return Evidence(language.spelling, sentences, pairs, tables.lemmas)


def save_text(folder: Path, tokenizer: Tokenizer, text: RunningText) -> None:
    folder.mkdir()
    write_json(folder / "tokenizer.json", tokenizer.stored())
    text.save(folder / "text.npz")


def load_text(folder: Path) -> RunningText:
    return RunningText.load(folder / "text.npz")


def sentences_of(text: RunningText) -> Iterator[list[str]]:
    for is_sentence, numbers in itertools.groupby(text.tokens.tolist(), BOUNDARY.__ne__):
        if is_sentence:
            yield [text.words[number] for number in numbers]


def training_sentences(language: Language, train: Sequence[Path]) -> list[tuple[str, ...]]:
    words = language.words("train", train, language.spelling.clean)
    return [word.sentence for word in words if word.position == 0]


def language_data(
    language: Language,
    examples: Path,
    train: Sequence[Path],
    tables: Tables,
    text: Path | None,
    train_as_text: bool,
    seed: int,
) -> LanguageData:
    sets = load_examples(examples)
    labelled = sets["labelled"]
    if text:
        tokenizer = load_tokenizer(read_json(text / "tokenizer.json"))
    else:
        tokenizer = learn_tokenizer(tokenizer_evidence(language, labelled, train, tables))
    own_sentences = [words[0].sentence for words in by_sentence(labelled)]
    return LanguageData(
        spelling=language.spelling,
        tokenizer=tokenizer,
        labelled=labelled,
        augmented=sets["augmented"],
        sentences=training_sentences(language, train) if train_as_text else own_sentences,
        tables=tables,
        text=load_text(text) if text else None,
        seed=seed,
    )
