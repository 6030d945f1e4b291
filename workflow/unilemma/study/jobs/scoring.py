"""The job that scores a model and writes its run's record."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from unilemma.core import accuracy
from unilemma.core.example import Example
from unilemma.core.files import fingerprint, read_json, write_json
from unilemma.sampling.labels import by_sentence
from unilemma.study.definitions import BuiltIn, Definition, runs_as_lemmatizer
from unilemma.study.jobs import predicting
from unilemma.study.jobs.training import FACTS, TrainingFacts
from unilemma.study.language import Language
from unilemma.study.provenance import Provenance
from unilemma.study.records import Bits, RunRecord, Score, save_record
from unilemma.systems.settings import Value

if TYPE_CHECKING:
    from unilemma.lemmatizer.lemmatizer import Lemmatizer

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
    lemmatizer = _load_lemmatizer(model) if runs_as_lemmatizer(system) else None
    for split, paths in {"dev": dev, "test": test}.items():
        if not (gold := list(language.targets(split, paths))):
            continue
        if lemmatizer:
            lemmas, cased = _as_users_would(lemmatizer, language, split, paths, gold)
        else:
            lemmas, cased = (
                predicting.predictions(
                    model, gold, lambda: predicting.load_predictor(system, language, model)
                ),
                [],
            )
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


def _load_lemmatizer(model: Path) -> "Lemmatizer":
    from unilemma.lemmatizer.lemmatizer import Lemmatizer

    return Lemmatizer.load(model)


def _as_users_would(
    lemmatizer: "Lemmatizer",
    language: Language,
    split: str,
    paths: Sequence[Path],
    targets: Sequence[Example],
) -> tuple[list[str], list[Score]]:
    """The targets' lemmas, and the scores of the CoNLL 2018 shared task, for which case counts."""
    from unilemma.lemmatizer.raw_scoring import score_raw

    written = list(language.words(split, paths, str))
    sentences = by_sentence(written)
    forms = [words[0].sentence for words in sentences]
    lemmas = [lemma for found in lemmatizer.lemmatize(forms) for lemma in found]
    raw = score_raw(lemmatizer, language.files(split, paths), language.encoding)["lemmas"]
    scores = [
        _cased_score(split, "cased", written, lemmas),
        Score(split, "token", "raw_text", round(raw.f1, 4), raw.gold),
    ]
    if any(word.tags for word in written):
        tags = [[word.tags for word in words] for words in sentences]
        with_tags = [lemma for found in lemmatizer.lemmatize(forms, tags) for lemma in found]
        scores.append(_cased_score(split, "with_tags", written, with_tags))
    answers = zip(language.words(split, paths, language.spelling), lemmas)
    return list(_lemmas_of(targets, answers)), scores


def _lemmas_of(targets: Sequence[Example], answers: Iterator[tuple[Example, str]]) -> Iterator[str]:
    """The targets are among the answered words, in their order."""
    for target in targets:
        yield next(lemma for word, lemma in answers if word == target)


def _cased_score(split: str, subset: str, gold: Sequence[Example], lemmas: Sequence[str]) -> Score:
    """As in that task's scorer, any lemma is right for a word whose gold lemma is `_`."""
    right = sum(word.lemma in ("", "_", lemma) for word, lemma in zip(gold, lemmas, strict=True))
    return Score(split, "token", subset, round(100 * right / len(gold), 4), len(gold))


def _error_sample(gold: Sequence[Example], lemmas: Sequence[str]) -> list[tuple[object, ...]]:
    errors = {word.form: (word, lemma) for word, lemma in zip(gold, lemmas) if word.lemma != lemma}
    sample = [errors[form] for form in sorted(errors, key=fingerprint)[:ERROR_SAMPLE]]
    return [
        (word.left[-ERROR_CONTEXT:], word.form, word.right[:ERROR_CONTEXT], word.lemma, lemma)
        for word, lemma in sample
    ]
