"""An outside system that is a pair of shell commands, with CoNLL-U in and out."""

import re
import shlex
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO

from unilemma.core.errors import InputError
from unilemma.core.example import Example
from unilemma.core.files import write_text
from unilemma.formats.treebanks import examples_of, read_treebank
from unilemma.sampling.labels import by_sentence
from unilemma.study.definitions import Commands
from unilemma.systems.base import Training


class CommandSystem:
    def __init__(self, commands: Commands, language: str, folder: Path) -> None:
        self._commands, self._language, self._folder = commands, language, folder
        self.summary: Mapping[str, object] = {}

    def train(self, training: Training) -> None:
        sentences = [*by_sentence(training.labelled), *([e] for e in training.augmented)]
        contents = {
            "train.conllu": map(_conllu, sentences),
            "validation.conllu": map(_conllu, by_sentence(training.validation)),
            "tables.tsv": (f"{x}\t{form}\n" for form, xs in training.tables.items() for x in xs),
            "text.txt": _lines(training),
        }
        with tempfile.TemporaryDirectory() as scratch:
            files = {Path(name).stem: Path(scratch, name) for name in contents}
            for path, chunks in zip(files.values(), contents.values()):
                write_text(path, "".join(chunks))
            with files["train"].open("rb") as given:
                self._run(self._commands.train, {**files, "seed": training.seed}, given, None)

    def predict(self, tokens: Sequence[Example]) -> list[str]:
        command, sentences = self._commands.predict, list(dict.fromkeys(t.sentence for t in tokens))
        with tempfile.TemporaryDirectory() as scratch:
            files = {name: Path(scratch, f"{name}.conllu") for name in ("input", "output")}
            write_text(files["input"], "".join(_conllu([Example(s, 0)]) for s in sentences))
            with files["input"].open("rb") as given, files["output"].open("wb") as answer:
                self._run(command, files, given, None if "{output}" in command else answer)
            try:
                words = [w for s in read_treebank(files["output"]) for w in examples_of(s, str)]
            except InputError as error:
                raise InputError(f"`{command}` did not answer in CoNLL-U: {error}") from None
        places = [(sentence, i) for sentence in sentences for i in range(len(sentence))]
        if len(words) != len(places):
            raise InputError(
                f"`{command}` answered {len(places):,} words with {len(words):,}; "
                "it must keep the input's words"
            )
        lemmas = {place: word.lemma for place, word in zip(places, words)}
        return [lemmas[token.sentence, token.position] for token in tokens]

    def _run(
        self, command: str, own: Mapping[str, object], given: IO[bytes], answer: IO[bytes] | None
    ) -> None:
        values = {**own, "model": self._folder, "language": self._language}
        placeholder = re.compile(rf"\{{({'|'.join(values)})\}}")  # other braces are the shell's
        filled = placeholder.sub(lambda match: shlex.quote(str(values[match[1]])), command)
        shell = "bash", "-eo", "pipefail", "-c", filled
        if status := subprocess.run(shell, stdin=given, stdout=answer).returncode:
            raise InputError(f"`{command}` failed with status {status}; its log has its messages")


def _conllu(labelled: Iterable[Example]) -> str:
    """One sentence, from those of its words that have a label."""
    known = {word.position: word for word in labelled}
    sentence, rows = next(iter(known.values())).sentence, []
    for position, form in enumerate(sentence):
        word = known.get(position, Example(sentence, position))
        upos, _, features = word.tags.partition("|")
        columns = str(position + 1), form, word.lemma, upos, "", features, "", "", "", ""
        rows.append("\t".join(column or "_" for column in columns) + "\n")
    return "".join(rows) + "\n"


def _lines(training: Training) -> Iterator[str]:
    if training.text:
        yield from (training.fold(" ".join(words)) + "\n" for words in training.text.sentences())
