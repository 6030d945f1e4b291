"""The jobs that describe a language's data and compare two runs' errors."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from pathlib import Path

from unilemma.core.errors import InputError
from unilemma.core.example import Example
from unilemma.core.files import read_json
from unilemma.formats.tables import table_rows
from unilemma.sampling.conflicts import lemma_conflicts
from unilemma.sampling.labels import by_sentence
from unilemma.study.analysis import analyses
from unilemma.study.jobs.preparing import load_folded_examples
from unilemma.study.language import Language
from unilemma.study.provenance import Provenance
from unilemma.study.records import (
    Bits,
    DataRecord,
    ErrorsRecord,
    RunRecord,
    TokenGroups,
    load_record,
    pack_numbers,
    save_record,
)


def analyse_data(
    output: Path,
    language: Language,
    train: list[Path],
    dev: list[Path],
    test: list[Path],
    tables: list[Path],
    subsets: Path,
    examples: list[Path],
    provenance: Provenance,
) -> None:
    treebank = list(language.targets("train", train))
    scored = {
        "dev": list(language.targets("dev", dev)),
        "test": list(language.targets("test", test)),
    }
    inflections = language.tables(tables)
    unambiguous = inflections.unambiguous()
    forms = {name: set(subset) for name, subset in read_json(subsets).items()}
    types = {word.form for word in scored["dev"]}
    files = language.files("tables", tables)
    rows = table_rows(files, language.spelling, language.encoding, Counter())
    sets = [load_folded_examples(path, language) for path in examples]
    slots = analyses.slot_coverage(
        treebank,
        [word for word in scored["dev"] if word.form in forms["unseen"]],
        [example for parts in sets for example in parts["labelled"]],
        [example for parts in sets for example in parts["augmented"]],
        (tags for *_, tags in rows),
    )
    record = DataRecord(
        language=language.code,
        counts={
            "train_words": len(treebank),
            "dev_words": len(scored["dev"]),
            "dev_types": len(types),
            **{f"{name}_types": len(types & subset) for name, subset in forms.items()},
            "table_rows": inflections.rows,
            "table_forms": len(inflections.lemmas),
            "unambiguous_forms": len(unambiguous),
        },
        slots=slots if dev and examples else None,
        skipped_rows=dict(inflections.skipped),
        conflicts=lemma_conflicts(treebank, unambiguous),
        tokens={split: _groups(words, forms) for split, words in scored.items() if words},
    )
    save_record(output, provenance.stamped(record))


def _groups(words: Sequence[Example], subsets: Mapping[str, Set[str]]) -> TokenGroups:
    numbers = {form: n for n, form in enumerate(dict.fromkeys(word.form for word in words))}
    return TokenGroups(
        types=pack_numbers(numbers[word.form] for word in words),
        sentences=pack_numbers(map(len, by_sentence(words))),
        subsets={name: Bits.of([f in forms for f in numbers]) for name, forms in subsets.items()},
    )


def analyse_errors(
    output: Path, language: Language, dev: list[Path], runs: list[Path], provenance: Provenance
) -> None:
    gold = list(language.targets("dev", dev))
    tags = analyses.unique_errors(gold, *(_wrong_tokens(path, len(gold)) for path in runs))
    record = ErrorsRecord(language=language.code, parts_of_speech=tags)
    save_record(output, provenance.stamped(record))


def _wrong_tokens(path: Path, count: int) -> list[int]:
    record = load_record(path)
    if not isinstance(record, RunRecord) or record.wrong["dev"].count != count:
        raise InputError.at(path, "it scored other words than dev now has; set redo_outdated")
    return [index for index, is_wrong in enumerate(record.wrong["dev"].flags()) if is_wrong]
