"""The job that scores a model and writes its run's record."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from unilemma.core import accuracy
from unilemma.core.example import Example
from unilemma.core.files import fingerprint, read_json, write_json
from unilemma.study.definitions import BuiltIn, Definition, runs_as_lemmatizer
from unilemma.study.jobs import predicting
from unilemma.study.jobs.training import FACTS, TrainingFacts
from unilemma.study.language import Language
from unilemma.study.provenance import Provenance
from unilemma.study.records import Bits, RunRecord, Score, save_record
from unilemma.systems.settings import Value

ERROR_SAMPLE = 50
ERROR_CONTEXT = 8  # words on each side


def score(
    output: Path,
    language: Language,
    name: str,
    system: Definition,
    condition: str,
    seed: int,
    model: Path,
    subsets: Path,
    dev: list[Path],
    test: list[Path],
    provenance: Provenance,
) -> None:
    facts = msgspec.json.decode((model / FACTS).read_bytes(), type=TrainingFacts)
    record = RunRecord(
        language=language.code,
        system=name,
        condition=condition,
        seed=seed,
        settings=_settings(system),
        data=facts.data,
        training=facts.summary,
        seconds=facts.seconds,
        hardware=facts.hardware,
        scores=[],
    )
    forms = {subset: set(listed) for subset, listed in read_json(subsets).items()}
    for split, paths in {"dev": dev, "test": test}.items():
        if not (gold := list(language.targets(split, paths))):
            continue
        if runs_as_lemmatizer(system):
            from unilemma.study.jobs.lemmatizing import lemmas_and_scores

            lemmas, cased = lemmas_and_scores(model, language, split, paths, gold)
        else:
            lemmas, cased = predicting.predictions(system, language, model, gold), []
        lemmas = [language.spelling(lemma).strip() for lemma in lemmas]
        record.scores += [Score(split, *found) for found in accuracy.score(gold, lemmas, forms)]
        record.scores += cased
        record.wrong[split] = Bits.of([word.lemma != lemma for word, lemma in zip(gold, lemmas)])
        if split == "dev":
            write_json(model.parent.with_name("errors") / output.name, _error_sample(gold, lemmas))
    save_record(output, provenance.stamped(record))


def _settings(system: Definition) -> dict[str, Value]:
    if isinstance(system, BuiltIn):
        return system.entry.values
    return system.description


def _error_sample(gold: Sequence[Example], lemmas: Sequence[str]) -> list[tuple[object, ...]]:
    errors = {word.form: (word, lemma) for word, lemma in zip(gold, lemmas) if word.lemma != lemma}
    sample = [errors[form] for form in sorted(errors, key=fingerprint)[:ERROR_SAMPLE]]
    return [
        (word.left[-ERROR_CONTEXT:], word.form, word.right[:ERROR_CONTEXT], word.lemma, lemma)
        for word, lemma in sample
    ]
