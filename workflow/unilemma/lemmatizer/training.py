"""From a user's files to a lemmatizer, with any system."""

import dataclasses
import logging
import random
from collections.abc import Sequence
from pathlib import Path

from unilemma.core.accuracy import score
from unilemma.core.errors import InputError
from unilemma.core.example import Example
from unilemma.core.files import StrPath, fingerprint
from unilemma.core.running_text import RunningText
from unilemma.formats.labels import folded, read_labelled
from unilemma.lemmatizer.assembling import assemble, train_on_everything
from unilemma.lemmatizer.lemmatizer import Lemmatizer
from unilemma.lemmatizer.resources import Resources, Sources
from unilemma.sampling.conditions import Augmentation
from unilemma.sampling.keys import word_key
from unilemma.systems import Entry, find_system
from unilemma.systems.base import System, Training
from unilemma.systems.model_folder import check_replaceable

log = logging.getLogger(__name__)
TABLE_TYPES = 10_000  # the paper's largest augmentation
VALIDATION_WORDS = 3000
HELD_OUT_SHARE = 0.1
FOLDS = 5
MAX_CROSS_VALIDATED = 5000


def train(
    sources: Sources,
    system: str = "ranker",
    validation: Sequence[StrPath] = (),
    max_epochs: int | None = None,
    output: StrPath | None = None,
) -> Lemmatizer:
    entry = _checked_entry(sources, system, max_epochs)
    if output:
        check_replaceable(output)
    resources = Resources(sources)
    given = read_labelled(validation, resources.spelling, sources.encoding).examples(
        resources.reader.tokenizer
    )
    text = resources.read_text()
    data = resources.data(text)
    if entry.whole_resources:
        lemmatizer = train_on_everything(system, entry, data)
        training = Training(validation=folded(given, resources.spelling))
    else:
        training = _training(resources, text, entry, folded(given, resources.spelling))
    if output and entry.neural:
        key = fingerprint(
            training.examples,
            training.validation,
            entry.version,
            dataclasses.asdict(entry.settings),
            sources.seed,
        )
        folder = Path(output).resolve()
        training = dataclasses.replace(
            training, checkpoint=folder.with_name(f".{folder.name}.{key}.checkpoint")
        )
    if not entry.whole_resources:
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
    if not entry.whole_resources and not all(Path(path).is_file() for path in sources.text):
        raise InputError(f"{system} reads the text twice, so it must be a file that exists.")
    if system == "lemming" and not sources.labelled:
        raise InputError("lemming needs labelled sentences.")
    return entry.with_settings(max_epochs=max_epochs) if max_epochs and entry.neural else entry


def _training(
    resources: Resources, text: RunningText | None, entry: Entry, validation: list[Example]
) -> Training:
    sources, labelled = resources.sources, resources.labelled
    lemmas = resources.tables.unambiguous()
    if entry.family == "lemming":
        log.info("lemming learns from the labelled sentences alone.")
        augmented = []
    elif lemmas and text:
        augmented = resources.augment(Augmentation(TABLE_TYPES))
    else:
        forms = random.Random(sources.seed).sample(list(lemmas), min(len(lemmas), TABLE_TYPES))
        augmented = [Example.of(form, lemmas[form]) for form in forms]
    if not labelled and not augmented:
        raise InputError.at(", ".join(map(str, sources.tables)), "every form has several lemmas")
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
        caveat = ", apart from compound marks" * bool(system.summary.get("compound_marks"))
        log.info(f"Cross-validated accuracy on types outside the labels: {estimate:.1f}%{caveat}.")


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
