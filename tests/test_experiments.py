"""A researcher's own study: outside systems, random labels, and data that lacks a part."""

import csv
import lzma
from collections import defaultdict

import pytest

from support import conllu, run_study, small_study
from unilemma.core.example import Example
from unilemma.core.files import file_hash
from unilemma.lemmatizer.resources import Resources
from unilemma.lemmatizer.sources import Sources
from unilemma.sampling.conditions import Labels
from unilemma.study.jobs.preparing import sample_examples
from unilemma.study.jobs.resources import ConditionData
from unilemma.study.jobs.training import held_out
from unilemma.study.language import Language
from unilemma.study.records import load_record

OWN_CLASS = """
from unilemma.systems.base import Guess, System

class Truncating(System):
    def __init__(self, length):
        self.length = length

    @classmethod
    def train(cls, training, settings):
        assert training.validation and not set(training.validation) & set(training.labelled)
        return cls(settings["length"])

    def rank(self, tokens):
        assert not any(token.lemma or token.tags for token in tokens)
        return [[Guess(token.form[: self.length], 1)] for token in tokens]

    def save(self, folder):
        (folder / "length").write_text(str(self.length))

    @classmethod
    def load(cls, folder):
        return cls(int((folder / "length").read_text()))
"""
LOOKUP = {
    "train": """awk -F'\\t' 'NF && $3 != "_"' {train} > {model}/pairs""",
    "predict": """awk -F'\\t' -v OFS='\\t' 'NR == FNR {known[$2] = $3; next} """
    """NF {$3 = $2 in known ? known[$2] : $2} 1' {model}/pairs -""",
}
TRAIN = ["Kats/kat sleeps/sleep", "kats/kat Hunds/hund", "Ana/Ana eats/eat", "last/last"]
TEST = ["kats/kat kats/kat eats/eat", "birds/bird Ana/Ana"]


def accuracies(folder):
    found = defaultdict(list)
    with (folder / "results/small/scores.csv").open() as file:
        for row in csv.DictReader(file):
            key = tuple(row[name] for name in ("system", "condition", "level", "subset"))
            found[key].append(float(row["accuracy"]))
    return found


def record(folder, stem):
    (path,) = folder.glob(f"results/small/records/qaa/{stem}.*")
    return load_record(path)


@pytest.fixture
def ranges(write):
    """One file without dev, whose last two sentences are the test set."""
    whole = write("whole.conllu", conllu(*TRAIN, *TEST))
    return {"train": f"{whole}#sentences=1-4", "test": f"{whole}#sentences=5-"}


def test_outside_systems_run_like_built_in_ones(ranges, write, tmp_path):
    write("mine.py", OWN_CLASS)
    systems = {
        "lookup": LOOKUP,
        "cut": {"class": "mine:Truncating", "length": 3, "validation": True},
    }
    runs = [{"systems": ["baseline", *systems], "conditions": ["treebank"]}]
    config = small_study(ranges, systems=systems, runs=runs)
    run_study(tmp_path, config)
    found = accuracies(tmp_path)
    for system in ("baseline", "lookup", "cut"):  # each gets only "birds" wrong
        assert found[system, "treebank", "token", "all"] == [80]
        assert found[system, "treebank", "type", "all"] == [75]
        assert record(tmp_path, system).wrong["test"].flags() == [False, False, False, True, False]
    assert (record(tmp_path, "baseline").data.labelled, record(tmp_path, "cut").data.labelled) == (
        7,
        6,
    )
    assert record(tmp_path, "cut").settings == {"class": "mine:Truncating", "length": 3}
    groups = record(tmp_path, "data").tokens["test"]
    assert (groups.type_numbers(), groups.sentence_sizes()) == ([0, 0, 1, 2, 3], [3, 2])
    assert groups.subsets["unseen"].flags() == [False, False, True, False]
    stored = "".join(path.read_text() for path in tmp_path.glob("results/small/records/*/*"))
    assert "birds" not in stored and "kats" not in stored

    # Another test set is lemmatized by the models that there are.
    config["sources"]["qaa"]["test"] = str(write("new.conllu", conllu("hunds/hund")))
    assert "rule train" not in run_study(tmp_path, config)
    found = accuracies(tmp_path)
    assert [found[name, "treebank", "token", "all"] for name in systems] == [[100], [0]]


def test_a_faulty_outside_system_is_explained(ranges, tmp_path):
    systems = {
        "fails": {"train": "echo no memory >&2; exit 3", "predict": "cat"},
        "drops": {"train": "true", "predict": "head -n 1 {input} > {output}"},
        "absent": {"class": "nowhere:System"},
    }
    runs = [{"systems": list(systems), "conditions": ["treebank"]}]
    config = small_study(ranges, systems=systems, runs=runs)
    output = run_study(tmp_path, config, "--keep-going", fails=True)
    for message in ("failed with status 3", "answered 5 words with 1", "No module named 'nowhere'"):
        assert any(line.startswith("Error: ") and message in line for line in output.splitlines())
    (log,) = tmp_path.glob("results/small/logs/train/qaa/fails.*")
    assert "no memory" in log.read_text()


def test_the_ranker_is_scored_as_users_get_it_from_a_copy_as_from_its_download(
    server, write, tmp_path
):
    whole = write("whole.conllu", conllu(*TRAIN, "Ana/ana eats/_", "kats/kat"))
    server.files = {"/r2.2/whole": whole.read_bytes()}
    address = f"{server.url}/r2.2/whole#sha256={file_hash(whole)}"
    sources = {"train": f"{address}&sentences=1-4", "test": f"{address}&sentences=5-"}
    runs = [{"systems": ["ranker"], "conditions": ["types5+all"]}]
    config = small_study(sources, runs=runs, train_as_text=True)
    for name in ("downloaded", "copied/copies"):
        (tmp_path / name).mkdir(parents=True)
    write("copied/copies/a.xz", lzma.compress(whole.read_bytes()))
    run_study(tmp_path / "downloaded", config)
    run_study(tmp_path / "copied", config, "--config", "downloads={copies: copies}")
    assert len(server.requests) == 1

    first, second = (record(tmp_path / name, "ranker") for name in ("downloaded", "copied"))
    assert (first.key, first.inputs, first.scores) == (second.key, second.inputs, second.scores)
    assert (first.data.labelled, first.data.text_tokens) == (5, 7)
    scores = {s.subset: (round(s.accuracy), s.n) for s in first.scores if s.level == "token"}
    # "Ana" is right only without case, and "eats" has no gold lemma to get wrong.
    assert (scores["all"], scores["cased"], scores["raw_text"]) == ((100, 2), (67, 3), (67, 3))


def test_the_ranker_gets_the_data_that_the_train_command_would_give_it(write, tmp_path):
    train = [write("train.conllu", conllu(*TRAIN, "Call/call 555-1234/_ e-mail/e-mail"))]
    tables = [write("tables.tsv", "kat\tkats\tN;PL\nAna\tAnas\tN;GEN\n")]
    text = [write("text.txt", "Kats sleep. Mail ana@example.org or e-mail 555 kats.\n")]
    resources = Resources(Sources("qaa", train, tables, text))
    expected = resources.data(resources.read_text())

    language, examples = Language("qaa", skip_hyphens=False), tmp_path / "examples.json"
    sample_examples(examples, language, train, [], Labels("tokens", None), None, seed=1)
    condition = ConditionData(language, examples, train, language.tables(tables))
    condition.sample_text(text, 1, 1, tmp_path / "text")
    found = condition.language_data(tmp_path / "text", train_as_text=False, seed=1)

    def plain(data):
        running = data.text.words, data.text.tokens.tolist()
        lists = {k: list(v) for k, v in vars(data).items() if isinstance(v, list | tuple)}
        return vars(data) | lists | {"text": running, "tokenizer": data.tokenizer.stored()}

    assert plain(found) == plain(expected)


def test_validation_words_come_from_the_end_of_train():
    words = [Example((str(n), "."), position, "x") for n in range(50) for position in range(2)]
    assert {word.sentence[0] for word in held_out(words, 3000)} == {"45", "46", "47", "48", "49"}
    assert len(held_out(words, 3)) == 3 and held_out(words[:2], 3000) == words[:2]
