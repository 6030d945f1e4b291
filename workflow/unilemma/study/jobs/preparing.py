"""The jobs that turn a language's data into training sets and subsets."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from unilemma.core.example import Example
from unilemma.core.files import replacing, write_json
from unilemma.download.sources import files_of
from unilemma.formats.tables import Tables, read_tables
from unilemma.formats.treebanks import read_targets
from unilemma.sampling.conditions import Augmentation, Labels
from unilemma.sampling.labels import sample_labels
from unilemma.sampling.storage import load_examples, save_examples
from unilemma.study.analysis.subsets import ambiguous_forms, find_subsets
from unilemma.text.spelling import Spelling

log = logging.getLogger(__name__)
Paths = list[str]


@dataclass(frozen=True)
class Language:
    """How the study reads one language's files."""

    code: str
    encoding: str
    skip_hyphens: bool = True

    @property
    def spelling(self) -> Spelling:
        return Spelling(self.code)

    def words(self, paths: Paths) -> Iterator[Example]:
        return read_targets(files_of(paths), self.spelling, self.skip_hyphens, self.encoding)

    def tables(self, paths: Paths) -> Tables:
        return read_tables(files_of(paths), self.spelling, self.encoding)


def sample_contexts(
    output: Path,
    language: Language,
    tables: Paths,
    text: Paths,
    requests: list[list[int]],
    seed: int,
    workers: int,
) -> None:
    from unilemma.formats.documents import TextReader
    from unilemma.sampling.augmentation import augment

    lemmas = language.tables(tables).unambiguous()
    reader = TextReader.learn(language.spelling, lemmas, encoding=language.encoding)
    wanted = [Augmentation(*request) for request in requests]
    samples = augment(lemmas, files_of(text), reader, wanted, seed, workers)
    for (types, contexts), examples in samples.items():
        log.info("%d of %d types with %d context(s)", len(examples) // contexts, types, contexts)
    save_examples(output, {_name(request): examples for request, examples in samples.items()})


def sample_text(
    output: Path, language: Language, tables: Paths, text: Paths, seed: int, workers: int
) -> None:
    from unilemma.formats.documents import TextReader
    from unilemma.sampling.documents import read_running_text

    forms = language.tables(tables).lemmas
    reader = TextReader.learn(language.spelling, forms, encoding=language.encoding)
    with replacing(output) as draft:
        read_running_text(files_of(text), reader, seed, workers).save(draft)


def sample_examples(
    output: Path,
    language: Language,
    labels: tuple[str, int | None] | None,
    augmentation: tuple[int, int] | None,
    train: Paths | None = None,
    contexts: Paths | None = None,
) -> None:
    labelled = sample_labels(language.words(train), Labels(*labels)) if labels and train else []
    augmented = []
    if augmentation and contexts:
        augmented = load_examples(contexts[0])[_name(Augmentation(*augmentation))]
    save_examples(output, {"labelled": labelled, "augmented": augmented})


def score_subsets(
    output: Path,
    language: Language,
    train: Paths,
    dev: Paths,
    test: Paths,
    tables: Paths,
    examples: Paths,
) -> None:
    seen = {e.form for path in examples for part in load_examples(path).values() for e in part}
    forms = (word.form for word in language.words(dev + test))
    ambiguous = ambiguous_forms(language.words(train))
    write_json(output, find_subsets(forms, ambiguous, seen, language.tables(tables).lemmas))


def _name(request: Augmentation) -> str:
    return f"um{request.types}x{request.contexts}"
