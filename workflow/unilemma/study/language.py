"""How a study reads one language's files."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from unilemma.core.example import Example
from unilemma.download.sources import files_of
from unilemma.formats.conllu import Sentence
from unilemma.formats.tables import Tables, read_tables
from unilemma.formats.treebanks import examples_of, read_targets, read_treebank
from unilemma.text.spelling import Spelling


class Language(Struct):
    code: str
    encoding: str = "utf-8"
    skip_hyphens: bool = True
    # By role, what follows each file's name, such as "#sentences=1-500". A rule's input cannot.
    options: dict[str, list[str]] = {}

    @property
    def spelling(self) -> Spelling:
        return Spelling(self.code)

    def files(self, role: str, paths: Sequence[Path]) -> list[Path]:
        options = self.options.get(role) or [""] * len(paths)
        return files_of(f"{path}{option}" for path, option in zip(paths, options))

    def targets(self, role: str, paths: Sequence[Path]) -> Iterator[Example]:
        """A split's words to train or score on, in lower case."""
        files = self.files(role, paths)
        return read_targets(files, self.spelling, self.skip_hyphens, self.encoding)

    def written_targets(self, role: str, paths: Sequence[Path]) -> Iterator[Example]:
        """The same words, with their capitals."""
        files = self.files(role, paths)
        return read_targets(files, self.spelling.clean, self.skip_hyphens, self.encoding)

    def sentences(self, role: str, paths: Sequence[Path]) -> Iterator[Sentence]:
        for path in self.files(role, paths):
            yield from read_treebank(path, self.encoding)

    def words(
        self, role: str, paths: Sequence[Path], spell: Callable[[str], str]
    ) -> Iterator[Example]:
        """Every word of a split, target or not."""
        for sentence in self.sentences(role, paths):
            yield from examples_of(sentence, spell)

    def tables(self, paths: Sequence[Path]) -> Tables:
        return read_tables(self.files("tables", paths), self.spelling, self.encoding)
