"""A condition's data as `unilemma train` would read it: with capitals and a learned tokenizer."""

from collections.abc import Sequence
from pathlib import Path

from unilemma.core.files import read_json, write_json
from unilemma.core.running_text import RunningText
from unilemma.formats.documents import TextReader
from unilemma.formats.tables import Tables
from unilemma.formats.treebanks import examples_of
from unilemma.lemmatizer.assembling import LanguageData
from unilemma.lemmatizer.privacy import Redactor, without_addresses
from unilemma.sampling.documents import read_running_text
from unilemma.sampling.labels import by_sentence
from unilemma.sampling.storage import load_examples
from unilemma.study.language import Language
from unilemma.text.learning import Evidence, learn_tokenizer, learn_tokenizer_and_text
from unilemma.text.stored import load_tokenizer
from unilemma.text.tokens import Tokenizer


class ConditionData:
    def __init__(
        self, language: Language, examples: Path, train: Sequence[Path], tables: Tables
    ) -> None:
        self._language, self._train, self._tables = language, train, tables
        sets = load_examples(examples)
        self._labelled, self._augmented = sets["labelled"], sets["augmented"]
        forms = {example.form for example in self._labelled}
        self._redactor = Redactor(forms, set(map(language.spelling.fold, forms)) or tables.lemmas)

    def sample_text(self, text: Sequence[Path], seed: int, workers: int, folder: Path) -> None:
        """Save it in `folder`, with the tokenizer, which learns from it too."""
        language = self._language

        def read(tokenizer: Tokenizer) -> RunningText:
            reader = TextReader(language.spelling, tokenizer, language.encoding, without_addresses)
            files = language.files("text", text)
            return self._redactor.text(read_running_text(files, reader, seed, workers))

        tokenizer, running = learn_tokenizer_and_text(self._evidence(), read)
        folder.mkdir()
        write_json(folder / "tokenizer.json", tokenizer.stored())
        running.save(folder / "text.npz")

    def language_data(self, text: Path | None, train_as_text: bool, seed: int) -> LanguageData:
        if text:
            tokenizer = load_tokenizer(read_json(text / "tokenizer.json"))
        else:
            tokenizer = learn_tokenizer(self._evidence())
        groups = by_sentence(self._labelled)
        own = [self._redactor.sentence(words[0].sentence) for words in groups]
        whole = training_sentences(self._language, self._train) if train_as_text else []
        return LanguageData(
            spelling=self._language.spelling,
            tokenizer=tokenizer,
            labelled=[w._replace(sentence=s) for words, s in zip(groups, own) for w in words],
            augmented=self._augmented,
            sentences=list(map(self._redactor.sentence, whole)) or own,
            tables=self._tables,
            text=load_text(text) if text else None,
            seed=seed,
            written_lemmas=self._written_lemmas(),
        )

    def _written_lemmas(self) -> list[str]:
        """The labels' lemmas before their spelling was normalised."""
        language, known = self._language, {example.lemma for example in self._labelled}
        written = [word.lemma for word in language.words("train", self._train, str)]
        return [lemma for lemma in written if language.spelling.clean(lemma).strip() in known]

    def _evidence(self) -> Evidence:
        """Of the treebank's tokenization, it has only that of the sentences with a label."""
        language, with_labels = self._language, {example.sentence for example in self._labelled}
        sentences = [
            self._redactor.tokens(sentence.tokens())
            for sentence in language.sentences("train", self._train)
            if next(examples_of(sentence, language.spelling.clean)).sentence in with_labels
        ]
        pairs = [(example.form, example.lemma) for example in self._labelled]
        return Evidence(language.spelling, sentences, pairs, self._tables.lemmas)


def load_text(folder: Path) -> RunningText:
    return RunningText.load(folder / "text.npz")


def training_sentences(language: Language, train: Sequence[Path]) -> list[tuple[str, ...]]:
    words = language.words("train", train, language.spelling.clean)
    return [word.sentence for word in words if word.position == 0]
