"""The analyses in the paper's text, and what the study's data was."""

from unilemma.sampling.conditions import parse_condition
from unilemma.study.report.results import Results
from unilemma.study.report.table import Content, Number, Table

_PARTS_OF_SPEECH_IN_TABLES = {"Nouns": "NOUN", "Verbs": "VERB", "Adjectives": "ADJ"}


def subsets(results: Results) -> Table:
    caption = "The sizes of the treebanks, and each subset as a percentage of the dev types."
    if results.findings:
        caption += " The paper has 70 to 90 unseen and 1.2 to 5.3 ambiguous."
    sizes = {"Train words": "train_words", "Dev words": "dev_words", "Dev types": "dev_types"}
    kinds = {"Unseen": "unseen", "Outside tables": "outside_tables", "Ambiguous": "ambiguous"}
    rows: list[list[Content]] = [
        [
            results.names[record.language],
            *(record.counts[key] for key in sizes.values()),
            *(
                _percent(record.counts[f"{kind}_types"], record.counts["dev_types"])
                for kind in kinds.values()
            ),
        ]
        for record in results.data
    ]
    return Table("Unseen and ambiguous types", caption, ["Language", *sizes, *kinds], rows)


def conflicts(results: Results) -> Table:
    caption = (
        "Training types that are unambiguous in both the treebank and the tables, but whose lemmas "
        "differ by more than compound marks."
    )
    if results.findings:
        caption += " The paper (footnote 7) estimates up to 1% of types."
    columns = ["Language", "Table rows", "Rows skipped", "Unambiguous forms", "Shared types"]
    table = Table("Lemma conflicts", caption, [*columns, "Conflicts", "% of shared", "% of types"])
    for record in results.data:
        if record.counts["table_rows"]:
            found = record.conflicts
            table.rows.append(
                [
                    results.names[record.language],
                    record.counts["table_rows"],
                    sum(record.skipped_rows.values()),
                    record.counts["unambiguous_forms"],
                    found["shared"],
                    found["conflicts"],
                    *(_percent(found["conflicts"], found[whole]) for whole in ("shared", "types")),
                ]
            )
    return table


def slots(results: Results) -> Table:
    sizes = {"Tables": "table", "Treebank": "treebank", "Unseen": "unseen"}
    sources = {"UDT": "labelled", "UM": "augmented"}
    table = Table(
        "Paradigm slots",
        "Slots in the tables and the treebank; slots of the unseen dev words, and how many "
        "1k UDT types and 1k UM types represent; and the percentage of unseen types left without a "
        "representative. For Latvian the paper (§4) has 78 table slots, then 448, 197 and 25, then "
        "17 and 72. A UM example has the slots that the treebank gives its form and lemma, so UM's "
        "coverage is a lower bound. Treebanks without features are left out.",
        ["Language", *sizes, *(f"In {s}" for s in sources), *(f"% not in {s}" for s in sources)],
    )
    for record in results.data:
        if found := record.slots:
            total = found["unseen_types"]
            table.rows.append(
                [
                    results.names[record.language],
                    *(found[f"{key}_slots"] for key in (*sizes.values(), *sources.values())),
                    *(_percent(total - found[f"{key}_types"], total) for key in sources.values()),
                ]
            )
    return table


def errors(results: Results) -> Table:
    parts = [*_PARTS_OF_SPEECH_IN_TABLES, "All others", "Pronouns", "Proper nouns"]
    table = Table(
        "Errors unique to the augmented model",
        "Dev tokens that Lematus 20-ch gets wrong with 1k UDT + 10k UM types but right with 10k "
        "UDT tokens, by part of speech in percent. For Latvian the paper (§4) has 41 outside the "
        "three that the tables cover, and 14 on pronouns.",
        ["Language", "Errors", *parts],
    )
    for record in results.errors:
        if total := sum((tags := record.parts_of_speech).values()):
            covered = [tags.get(tag, 0) for tag in _PARTS_OF_SPEECH_IN_TABLES.values()]
            counts = [*covered, total - sum(covered), tags.get("PRON", 0), tags.get("PROPN", 0)]
            table.rows.append(
                [results.names[record.language], total, *(_percent(n, total) for n in counts)]
            )
    return table


def counts(results: Results) -> Table:
    sizes = ["Labelled", "UM types asked", "UM types", "UM examples", "Table forms", "Text tokens"]
    table = Table(
        "Training sets",
        "What each condition really held. Where the data falls short, all of it is used.",
        ["Language", "Condition", *sizes],
        layout="grouped",
    )
    held = {(run.language, run.condition): run.data for run in results.runs}
    for code, language in results.names.items():
        for condition in results.planned:
            if data := held.get((code, condition)):
                augmentation = parse_condition(condition).augmentation
                asked = augmentation.types if augmentation else 0
                sampled = asked, data.augmented_types, data.augmented
                whole = data.table_forms, data.text_tokens
                table.rows.append([language, condition, data.labelled, *sampled, *whole])
    return table


def provenance(results: Results) -> Table:
    files = {
        (results.names[record.language], file.role, file.address, file.version, file.sha256)
        for record in results.records
        for file in record.inputs
    }
    return Table(
        "Provenance",
        "Every input file behind these records.",
        ["Language", "Role", "Address", "Version", "SHA-256"],
        [list(file) for file in sorted(files)],
        layout="grouped",
    )


def _percent(part: int, whole: int) -> Number:
    return Number(100 * part / whole if whole else None)
