"""Systems that get the paper's examples, whether built in or from outside, and their lemmas."""

import pkgutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol

from unilemma.core.errors import InputError
from unilemma.core.example import Example
from unilemma.core.files import fingerprint, read_json, write_json
from unilemma.study.definitions import BuiltIn, Commands, Definition, Imported
from unilemma.study.jobs.commands import CommandSystem
from unilemma.study.language import Language
from unilemma.systems.base import System, Training
from unilemma.systems.model_folder import read_model, write_model


class Predictor(Protocol):
    @property
    def summary(self) -> Mapping[str, object]: ...

    def predict(self, tokens: Sequence[Example]) -> list[str]: ...


def train_predictor(
    system: Definition, training: Training, language: Language, folder: Path
) -> Predictor:
    """Train it, and save it in `folder`."""
    if isinstance(system, BuiltIn):
        trained = system.entry.train(training)
        write_model(folder, system.base, trained, {"language": language.code})
        return trained
    folder.mkdir()
    if isinstance(system, Commands):
        commands = CommandSystem(system, language.code, folder)
        commands.train(training)
        return commands
    trained = _outside_class(system).train(training, system.settings)
    trained.save(folder)
    return trained


def _load_predictor(system: Definition, language: Language, folder: Path) -> Predictor:
    if isinstance(system, Commands):
        return CommandSystem(system, language.code, folder)
    if isinstance(system, Imported):
        return _outside_class(system).load(folder)
    system.entry.tune_process()
    return read_model(folder)[0]


def _outside_class(system: Imported) -> type[System]:
    sys.path.append(str(Path.cwd()))  # so that a module beside the config needs no installing
    try:
        found = pkgutil.resolve_name(system.path)
    except (ImportError, AttributeError) as error:
        raise InputError.at(system.path, f"it cannot be imported: {error}") from None
    if not (isinstance(found, type) and issubclass(found, System)):
        raise InputError.at(system.path, "it is no subclass of unilemma.systems.base.System")
    return found


def store_predictions(model: Path, gold: Sequence[Example], predictor: Predictor) -> None:
    tokens = [word.unlabelled() for word in gold]
    lemmas = predictor.predict(tokens) if tokens else []
    if len(lemmas) != len(tokens):
        raise InputError.at(model, f"it gave {len(lemmas):,} lemmas for {len(tokens):,} words")
    write_json(_place(model, gold), list(zip((token.form for token in tokens), lemmas)))


def predictions(
    system: Definition, language: Language, model: Path, gold: Sequence[Example]
) -> list[str]:
    if not (path := _place(model, gold)).exists():
        store_predictions(model, gold, _load_predictor(system, language, model))
    return [lemma for _, lemma in read_json(path)]


def _place(model: Path, gold: Sequence[Example]) -> Path:
    """By the words' hash, so that new gold data needs new predictions but no new model."""
    sentences = list(dict.fromkeys(word.sentence for word in gold))
    key = fingerprint(sentences, [word.form for word in gold])
    return model.parent.with_name("predictions") / f"{model.name}.{key}.json"
