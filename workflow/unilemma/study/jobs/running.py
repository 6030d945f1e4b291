"""The jobs that train a system, score it and analyse the results."""

import dataclasses
import datetime
import itertools
import os
import platform
import resource
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from unilemma import __version__
from unilemma.core import accuracy
from unilemma.core.errors import InputError
from unilemma.core.example import Example
from unilemma.core.files import fingerprint, read_json, write_json
from unilemma.download.sources import files_of, provenance
from unilemma.formats.tables import table_rows
from unilemma.sampling.conflicts import lemma_conflicts
from unilemma.sampling.storage import load_examples
from unilemma.study.analysis import analyses
from unilemma.study.jobs.preparing import Language, Paths
from unilemma.study.records import pack_errors, read_record, unpack_errors, write_record
from unilemma.systems import find_system
from unilemma.systems.base import System, Training
from unilemma.systems.model_folder import read_manifest, read_model, write_model

Sources = list[dict[str, str]]
ERROR_SAMPLE = 50


def train(
    output: Path,
    language: Language,
    examples: Paths,
    dev: Paths,
    test: Paths,
    system: str,
    changes: dict[str, Any],
    seed: int,
    validation_words: int = 0,
    tables: Paths | None = None,
    text: Paths | None = None,
) -> None:
    started = time.monotonic()
    entry = find_system(system).with_settings(**changes)
    sets = load_examples(examples[0])
    # Snakemake deletes the output of a killed job, so the checkpoint lives elsewhere.
    checkpoint = output.parent.with_name("checkpoints") / output.name
    training = Training(
        sets["labelled"],
        sets["augmented"],
        list(itertools.islice(language.words(dev), validation_words)),
        language.tables(tables or []).lemmas,
        fold=language.spelling.fold,
        seed=seed,
        checkpoint=checkpoint,
    )
    if text:
        from unilemma.core.running_text import RunningText

        training = dataclasses.replace(training, text=RunningText.load(text[0]))
    if not (training.examples or training.tables or training.text):
        raise InputError.at(examples[0], "the data gives no examples for this condition")
    trained = entry.train(training)
    seconds = time.monotonic() - started
    for split in (dev, test):  # while the model is loaded; `score` finds them ready
        _predictions(output, list(language.words(split)), lambda: trained, fresh=True)
    run = {
        "seed": seed,
        "version": entry.version,
        "settings": dataclasses.asdict(entry.settings),
        "data": {
            "labelled": len(training.labelled),
            "augmented": len(training.augmented),
            "augmented_types": len({example.form for example in training.augmented}),
            "table_forms": len(training.tables),
            "text_tokens": len(training.text or ()),
            "examples_hash": fingerprint(sets),
        },
        "training": dict(trained.summary),
        "seconds": max(round(seconds, 1), trained.summary.get("training_seconds", 0)),
        "hardware": _hardware(),
    }
    write_model(output, system, trained, {"language": language.code, "run": run})
    checkpoint.unlink(missing_ok=True)


def score(
    output: Path,
    language: Language,
    model: Paths,
    subsets: Paths,
    dev: Paths,
    test: Paths,
    condition: str,
    sources: Sources,
) -> None:
    folder = Path(model[0])
    manifest = read_manifest(folder)
    forms = {name: set(subset) for name, subset in read_json(subsets[0]).items()}
    record = {"language": language.code, "system": manifest["system"], "condition": condition}
    record |= {**manifest["run"], **_origin(sources), "scores": []}
    for split, paths in {"dev": dev, "test": test}.items():
        gold = list(language.words(paths))
        predicted = _predictions(folder, gold, lambda: read_model(folder)[0])
        scores = accuracy.score(gold, predicted, forms)
        record["scores"] += [{"split": split, **item._asdict()} for item in scores]
        record[f"{split}_errors"] = pack_errors([w.lemma != p for w, p in zip(gold, predicted)])
        if split == "dev":
            errors = {w.form: (w, p) for w, p in zip(gold, predicted) if w.lemma != p}
            sample = [errors[form] for form in sorted(errors, key=fingerprint)[:ERROR_SAMPLE]]
            rows = [(w.left[-8:], w.form, w.right[:8], w.lemma, lemma) for w, lemma in sample]
            write_json(folder.parent.with_name("errors") / output.name, rows)
    write_record(output, "run", record)


def analyse_data(
    output: Path,
    language: Language,
    train: Paths,
    dev: Paths,
    tables: Paths,
    subsets: Paths,
    examples: Paths,
    sources: Sources,
) -> None:
    treebank, held_out = list(language.words(train)), list(language.words(dev))
    inflections = language.tables(tables)
    unambiguous = inflections.unambiguous()
    forms = {name: set(subset) for name, subset in read_json(subsets[0]).items()}
    types = {word.form for word in held_out}
    rows = table_rows(files_of(tables), language.spelling, language.encoding, Counter())
    sets = [load_examples(path) for path in examples]
    counts = {
        "train_words": len(treebank),
        "dev_words": len(held_out),
        "dev_types": len(types),
        **{f"{name}_types": len(types & subset) for name, subset in forms.items()},
        "table_rows": inflections.rows,
        "table_forms": len(inflections.lemmas),
        "unambiguous_forms": len(unambiguous),
    }
    slots = analyses.slot_coverage(
        treebank,
        [word for word in held_out if word.form in forms["unseen"]],
        [example for parts in sets for example in parts["labelled"]],
        [example for parts in sets for example in parts["augmented"]],
        (tags for *_, tags in rows),
    )
    record = {"language": language.code, **_origin(sources), "counts": counts, "slots": slots}
    record["skipped_rows"] = dict(inflections.skipped)
    record["conflicts"] = lemma_conflicts(treebank, unambiguous)
    write_record(output, "data", record)


def analyse_errors(output: Path, language: Language, dev: Paths, runs: Paths) -> None:
    augmented, other = (unpack_errors(read_record(path)["dev_errors"]) for path in runs)
    tags = analyses.unique_errors(list(language.words(dev)), augmented, other)
    write_record(output, "errors", {"language": language.code, "parts_of_speech": tags})


def _predictions(
    model: Path, gold: Sequence[Example], load: Callable[[], System], fresh: bool = False
) -> list[str]:
    """Kept by the words' hash, so that new gold data needs new predictions but no new model."""
    tokens = [word.unlabelled() for word in gold]
    sentences = list(dict.fromkeys(token.sentence for token in tokens))
    key = fingerprint(sentences, [token.form for token in tokens])
    path = model.parent.with_name("predictions") / f"{model.name}.{key}.json"
    if fresh or not path.exists():
        write_json(path, list(zip((token.form for token in tokens), load().predict(tokens))))
    return [lemma for _, lemma in read_json(path)]


def _origin(sources: Sources) -> dict[str, Any]:
    now = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
    return {"unilemma": __version__, "date": now, "inputs": provenance(sources)}


def _hardware() -> dict[str, Any]:
    processor = platform.processor() or platform.machine()
    if Path("/proc/cpuinfo").exists():
        lines = Path("/proc/cpuinfo").read_text().splitlines()
        names = (line.partition(": ")[2] for line in lines if line.startswith("model name"))
        processor = next(names, processor)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "processor": processor,
        "cores": os.cpu_count(),
        "peak_memory_mb": peak >> (20 if sys.platform == "darwin" else 10),
        "python": platform.python_version(),
        "torch": getattr(sys.modules.get("torch"), "__version__", None),
    }
