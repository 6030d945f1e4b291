"""The job that trains a system."""

import dataclasses
import itertools
import os
import platform
import resource
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from unilemma.core.errors import InputError
from unilemma.core.example import Example
from unilemma.core.files import fingerprint, replacing
from unilemma.sampling.labels import by_sentence
from unilemma.study.definitions import BuiltIn, Definition, runs_as_lemmatizer
from unilemma.study.jobs import predicting
from unilemma.study.jobs.preparing import load_folded_examples
from unilemma.study.language import Language
from unilemma.study.records import TrainingData
from unilemma.systems.base import Training
from unilemma.systems.settings import Value

if TYPE_CHECKING:
    from unilemma.core.running_text import RunningText

FACTS = "run.json"
HELD_OUT_SHARE = 0.1  # of the training split, where there is no dev


class TrainingFacts(Struct):
    """What a model's folder keeps for the run's record."""

    data: TrainingData
    summary: dict[str, object]
    seconds: float
    hardware: dict[str, Value]


def train(
    output: Path,
    language: Language,
    system: Definition,
    seed: int,
    examples: Path,
    train: list[Path],
    tables: list[Path],
    text: list[Path],
    dev: list[Path],
    test: list[Path],
    train_as_text: bool,
    validation_words: int,
) -> None:
    started = time.monotonic()
    sets, inflections = load_folded_examples(examples, language), language.tables(tables)
    # Snakemake deletes the output of a killed job, so the checkpoint lives elsewhere.
    checkpoint = output.parent.with_name("checkpoints") / output.name
    training = Training(
        labelled=sets["labelled"],
        augmented=sets["augmented"],
        tables=inflections.lemmas,
        text=_running_text(language, text, train if train_as_text else []),
        fold=language.spelling.fold,
        seed=seed,
        checkpoint=checkpoint,
    )
    if validation_words:
        training = _with_validation(training, language, train, dev, validation_words)
    if not (training.examples or training.tables or training.text):
        raise InputError.at(examples, "the data gives no examples for this condition")
    if isinstance(system, BuiltIn):
        system.entry.tune_process()
    with replacing(output) as draft:
        if isinstance(system, BuiltIn) and runs_as_lemmatizer(system):
            from unilemma.lemmatizer.assembling import train_on_everything
            from unilemma.study.jobs.resources import ConditionData

            condition = ConditionData(language, examples, train, inflections)
            data = condition.language_data(text[0] if text else None, train_as_text, seed)
            lemmatizer = train_on_everything(system.base, system.entry, data)
            seconds, summary = time.monotonic() - started, lemmatizer.system.summary
            lemmatizer.save(draft)
        else:
            trained = predicting.train_predictor(system, training, language, draft)
            seconds, summary = time.monotonic() - started, trained.summary
            # While the model is loaded, perhaps on a GPU. `score` finds them ready.
            for split, paths in {"dev": dev, "test": test}.items():
                predicting.store_predictions(output, list(language.targets(split, paths)), trained)
        facts = _facts(training, fingerprint(sets), summary, seconds)
        (draft / FACTS).write_bytes(msgspec.json.encode(facts))
    checkpoint.unlink(missing_ok=True)


def _running_text(language: Language, text: list[Path], train: list[Path]) -> "RunningText | None":
    if not (text or train):
        return None
    from unilemma.core.running_text import RunningText
    from unilemma.study.jobs.resources import load_text, training_sentences

    sampled = load_text(text[0]) if text else RunningText.of([])
    if not train:
        return sampled
    return RunningText.of([*sampled.sentences(), *training_sentences(language, train)])


def _with_validation(
    training: Training, language: Language, train: list[Path], dev: list[Path], size: int
) -> Training:
    """The start of dev. Without one, the end of train, which is then not learned from."""
    if dev:
        validation = list(itertools.islice(language.targets("dev", dev), size))
        return dataclasses.replace(training, validation=validation)
    validation = held_out(list(language.targets("train", train)), size)
    sentences = {word.sentence for word in validation}
    labelled = [example for example in training.labelled if example.sentence not in sentences]
    return dataclasses.replace(training, labelled=labelled, validation=validation)


def held_out(words: Sequence[Example], most: int) -> list[Example]:
    """The last sentences: at least one, and as many as hold the share or `most` words."""
    size, validation = min(most, HELD_OUT_SHARE * len(words)), []
    for sentence in reversed(by_sentence(words)):
        validation += sentence
        if len(validation) >= size:
            break
    return validation[:most]


def _facts(
    training: Training, examples_hash: str, summary: Mapping[str, object], seconds: float
) -> TrainingFacts:
    data = TrainingData(
        labelled=len(training.labelled),
        augmented=len(training.augmented),
        augmented_types=len({example.form for example in training.augmented}),
        table_forms=len(training.tables),
        text_tokens=len(training.text or ()),
        examples_hash=examples_hash,
    )
    # A training that resumed knows how long it took before it was stopped.
    in_all = summary.get("training_seconds")
    seconds = max(round(seconds, 1), in_all if isinstance(in_all, float) else 0)
    return TrainingFacts(data, dict(summary), seconds, _hardware())


def _hardware() -> dict[str, Value]:
    processor = platform.machine()
    if Path("/proc/cpuinfo").exists():
        lines = Path("/proc/cpuinfo").read_text().splitlines()
        names = (line.partition(": ")[2] for line in lines if line.startswith("model name"))
        processor = next(names, processor)
    users = resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN
    peak = max(resource.getrusage(user).ru_maxrss for user in users)
    torch = sys.modules.get("torch")
    return {
        "processor": processor,
        "cores": os.cpu_count(),
        "peak_memory_mb": peak >> (20 if sys.platform == "darwin" else 10),
        "python": platform.python_version(),
        "torch": str(torch.__version__) if torch else None,
    }
