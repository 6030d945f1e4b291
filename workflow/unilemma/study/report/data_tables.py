"""The analyses in the paper's text, and what the study's data was."""

from unilemma.sampling.conditions import parse_condition
from unilemma.study.report.results import Results
from unilemma.study.report.table import Cell, Figure, Table


def data_tables(results: Results) -> dict[str, Table]:
    subsets = Table(
        "Unseen and ambiguous types",
        "Percentages of the dev types. The paper has 70 to 90 unseen and 1.2 to 5.3 ambiguous.",
        [
            "Language",
            "Train words",
            "Dev words",
            "Dev types",
            "Unseen",
            "Outside tables",
            "Ambiguous",
        ],
    )
    conflicts = Table(
        "Lemma conflicts",
        "Training types that are unambiguous in both the treebank and the tables, but whose lemmas "
        "differ by more than compound marks. The paper (footnote 7) estimates up to 1% of types.",
        [
            "Language",
            "Table rows",
            "Rows skipped",
            "Unambiguous forms",
            "Shared types",
            "Conflicts",
            "% of shared",
            "% of types",
        ],
    )
    slots = Table(
        "Paradigm slots",
        "Slots in the tables and the treebank; slots of the unseen dev words, and how many "
        "1k UDT types and 1k UM types represent; and the percentage of unseen types left without a "
        "representative. For Latvian the paper (§4) has 78 table slots, then 448, 197 and 25, then "
        "17 and 72. A UM example has the slots that the treebank gives its form and lemma, so UM's "
        "coverage is a lower bound. Treebanks without features are left out.",
        [
            "Language",
            "Tables",
            "Treebank",
            "Unseen",
            "In UDT",
            "In UM",
            "% not in UDT",
            "% not in UM",
        ],
    )
    for record in results.of_kind("data"):
        name, counts, clash = (
            results.names[record["language"]],
            record["counts"],
            record["conflicts"],
        )
        sizes = [counts[key] for key in ("train_words", "dev_words", "dev_types")]
        kinds = (counts[f"{kind}_types"] for kind in ("unseen", "outside_tables", "ambiguous"))
        subsets.rows.append([name, *sizes, *(_percent(n, counts["dev_types"]) for n in kinds)])
        sizes = [
            counts["table_rows"],
            sum(record["skipped_rows"].values()),
            counts["unambiguous_forms"],
        ]
        shares = (_percent(clash["conflicts"], clash[whole]) for whole in ("shared", "types"))
        conflicts.rows.append([name, *sizes, clash["shared"], clash["conflicts"], *shares])
        if found := record["slots"]:
            sizes = [
                found[f"{k}_slots"]
                for k in ("table", "treebank", "unseen", "labelled", "augmented")
            ]
            total = found["unseen_types"]
            shares = (
                _percent(total - found[f"{k}_types"], total) for k in ("labelled", "augmented")
            )
            slots.rows.append([name, *sizes, *shares])
    return {
        "subsets": subsets,
        "conflicts": conflicts,
        "slots": slots,
        "errors": _errors(results),
        "counts": _counts(results),
        "provenance": _provenance(results),
    }


def _percent(part: int, whole: int) -> Figure:
    return Figure(100 * part / whole if whole else None)


def _errors(results: Results) -> Table:
    table = Table(
        "Errors unique to the augmented model",
        "Dev tokens that Lematus 20-ch gets wrong with 1k UDT + 10k UM types but right with 10k "
        "UDT tokens, by part of speech in percent. For Latvian the paper (§4) has 41 outside the "
        "three that the tables cover, and 14 on pronouns.",
        [
            "Language",
            "Errors",
            "Nouns",
            "Verbs",
            "Adjectives",
            "All others",
            "Pronouns",
            "Proper nouns",
        ],
    )
    for record in results.of_kind("errors"):
        if total := sum((tags := record["parts_of_speech"]).values()):
            covered = [tags.get(tag, 0) for tag in ("NOUN", "VERB", "ADJ")]
            parts = [*covered, total - sum(covered), tags.get("PRON", 0), tags.get("PROPN", 0)]
            table.rows.append(
                [results.names[record["language"]], total, *(_percent(n, total) for n in parts)]
            )
    return table


def _counts(results: Results) -> Table:
    table = Table(
        "Training sets",
        "What each condition really held. Where the data falls short, all of it is used.",
        [
            "Language",
            "Condition",
            "Labelled",
            "UM types asked",
            "UM types",
            "UM examples",
            "Table forms",
            "Text tokens",
        ],
        grouped=True,
    )
    for run in {(run["language"], run["condition"]): run for run in results.runs}.values():
        augmentation, data = parse_condition(run["condition"]).augmentation, run["data"]
        sizes = [
            data[key] for key in ("augmented_types", "augmented", "table_forms", "text_tokens")
        ]
        asked = augmentation.types if augmentation else 0
        table.rows.append(
            [results.names[run["language"]], run["condition"], data["labelled"], asked, *sizes]
        )
    return table


def _provenance(results: Results) -> Table:
    files = {
        (
            results.names[record["language"]],
            *(file[key] for key in ("role", "address", "version", "sha256")),
        )
        for record in results.records
        for file in record.get("inputs", ())
    }
    rows: list[list[Cell]] = [list(file) for file in sorted(files)]
    columns = ["Language", "Role", "Address", "Version", "SHA-256"]
    return Table(
        "Provenance", "Every input file behind these records.", columns, rows, grouped=True
    )
