"""From a user's files to a lemmatizer, with any system."""

import dataclasses
import logging
import os
from pathlib import Path

from unilemma.core.accuracy import score
from unilemma.core.errors import InputError
from unilemma.core.example import Example
from unilemma.core.files import StrPath, fingerprint
from unilemma.core.outputs import STANDARD, check_output
from unilemma.core.running_text import RunningText
from unilemma.formats.inputs import name_of
from unilemma.lemmatizer.assembling import assemble, train_on_everything
from unilemma.lemmatizer.augmenting import augment_for_training
from unilemma.lemmatizer.lemmatizer import Lemmatizer
from unilemma.lemmatizer.resources import Resources
from unilemma.lemmatizer.sources import Sources, check_count
from unilemma.sampling.keys import word_key
from unilemma.systems import Entry, find_system
from unilemma.systems.base import System, Training
from unilemma.systems.model_folder import check_replaceable

log = logging.getLogger(__name__)
VALIDATION_WORDS = 3000
HELD_OUT_SHARE = 0.1
FOLDS = 5
MAX_CROSS_VALIDATED = 5000


def check_request(system: str, max_epochs: int | None, output: StrPath | None) -> None:
    """Refuse what is bound to fail, before anything is downloaded or read."""
    if not isinstance(system, str):
        raise InputError(f"The system must be a name, such as 'ranker', not {system!r}.")
    _ = find_system(system).implementation  # it may need a package that is not installed
    if max_epochs is not None:
        check_count("max_epochs", max_epochs, 1)
    if output is None:
        return
    if not isinstance(output, str | os.PathLike) or os.fspath(output) == STANDARD:
        raise InputError(f"The output must be a folder's path, not {output!r}.")
    check_output(output)
    check_replaceable(output)


def train(
    sources: Sources,
    system: str = "ranker",
    max_epochs: int | None = None,
    output: StrPath | None = None,
) -> Lemmatizer:
    entry = _checked_entry(sources, system, max_epochs)
    resources = Resources(sources)
    text = resources.read_text()
    data = resources.data(text)
    if entry.whole_resources:
        training = Training(validation=resources.validation)
        lemmatizer = train_on_everything(system, entry, data)
    else:
        training = _training(resources, text, system, entry)
        if output and entry.neural:
            checkpoint = _checkpoint(output, entry, training)
            training = dataclasses.replace(training, checkpoint=checkpoint)
        lemmatizer = assemble(system, entry.train(training), data)
    _report_accuracy(entry, lemmatizer.system, training)
    if output:
        lemmatizer.save(output)
        log.info("Wrote the model to %s.", output)
    if training.checkpoint:
        training.checkpoint.unlink(missing_ok=True)
    return lemmatizer


def _checked_entry(sources: Sources, system: str, max_epochs: int | None) -> Entry:
    entry = find_system(system)
    if not (sources.labelled or sources.tables or sources.text):
        raise InputError("Give at least one of labelled words, tables and text.")
    if not (entry.whole_resources or sources.labelled or sources.tables):
        raise InputError(
            f"{system} needs labelled words or tables; only the ranker learns from text alone."
        )
    if entry.needs_sentences and not sources.labelled:
        raise InputError(f"{system} needs labelled sentences.")
    if sources.dictionary and not entry.whole_resources:
        log.info(f"{system} learns nothing from a dictionary's headwords; the ranker does.")
    return entry.with_settings(max_epochs=max_epochs) if max_epochs and entry.neural else entry


def _checkpoint(output: StrPath, entry: Entry, training: Training) -> Path:
    """Named by all that decides the training, so that only the same command resumes from it."""
    key = fingerprint(
        training.examples, training.validation, entry.version, entry.values, training.seed
    )
    folder = Path(output).resolve()
    return folder.with_name(f".{folder.name}.{key}.checkpoint")


def _training(resources: Resources, text: RunningText | None, name: str, entry: Entry) -> Training:
    sources, labelled, validation = resources.sources, resources.labelled, resources.validation
    if entry.needs_sentences:
        log.info(f"{name} learns from the labelled sentences alone.")
        augmented = []
    else:
        augmented = augment_for_training(resources, text)
    if not labelled and not augmented:
        which = "every form" if text is None else "every form that the text has"
        raise InputError.at(name_of(*sources.tables), f"{which} has several lemmas")
    if entry.neural and not validation:
        pool = labelled or augmented
        forms = sorted(
            {example.form for example in pool}, key=lambda form: word_key(sources.seed, form)
        )
        if len(forms) < 2:
            raise InputError("One word type is too few to hold some out; give validation data.")
        held = set(forms[: max(1, min(VALIDATION_WORDS, round(HELD_OUT_SHARE * len(forms))))])
        validation = [example for example in pool if example.form in held]
        labelled, augmented = (
            [e for e in part if e.form not in held] for part in (labelled, augmented)
        )
        log.info(f"Held out {len(held):,} types for validation.")
    return Training(labelled, augmented, validation[:VALIDATION_WORDS], seed=sources.seed)


def _report_accuracy(entry: Entry, system: System, training: Training) -> None:
    if training.validation:
        predicted = system.predict([example.unlabelled() for example in training.validation])
        accuracy = next(score(training.validation, predicted, {})).accuracy
        caveat = " They also chose the weights, so expect a little less." * entry.neural
        log.info(f"Accuracy on the validation types: {accuracy:.1f}%.{caveat}")
    if entry.neural:
        return
    estimate = (
        system.summary.get("cross_validated_accuracy")
        if entry.whole_resources
        else _cross_validate(entry, training)
    )
    if estimate is None:
        log.info("There are too few labelled words to estimate the accuracy.")
    else:
        log.info(f"Estimated accuracy on types outside the labels: {estimate:.1f}%.")


def _cross_validate(entry: Entry, training: Training) -> float | None:
    examples = training.labelled[:MAX_CROSS_VALIDATED]
    folds = [int(FOLDS * word_key(training.seed, example.form)) for example in examples]
    if len(set(folds)) < 2:
        return None
    gold: list[Example] = []
    predicted: list[str] = []
    for fold in sorted(set(folds)):
        rest, held = (
            [e for e, f in zip(examples, folds) if (f == fold) is inside]
            for inside in (False, True)
        )
        gold += held
        predicted += entry.train(dataclasses.replace(training, labelled=rest)).predict(
            [e.unlabelled() for e in held]
        )
    return next(score(gold, predicted, {})).accuracy
