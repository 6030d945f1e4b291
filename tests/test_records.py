"""Records of every format open, and stand for the runs that they were made by."""

import json
import shutil
import tarfile
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from planning import outputs, packaged, plan_of
from support import ROOT, run_study
from unilemma import systems
from unilemma.core.errors import InputError
from unilemma.study import versions
from unilemma.study.records import Bits, RunRecord, load_record, save_record
from unilemma.study.targets import outline_of


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def released():
    """A study that release 0.1.0 ran, with every kind of source and a protocol of its own."""
    with tarfile.open(ROOT / "tests/study-format-1.tar.xz") as archive:
        archive.extractall(filter="data")
    return yaml.safe_load(Path("study.yaml").read_text())


def unmade(config):
    return sorted(cell.name for cell, run in plan_of(config).runs.items() if not run.is_made)


@given(st.lists(st.booleans()))
def test_bits_come_back(flags):
    assert Bits.of(flags).flags() == flags


def test_format_1_keeps_its_scores_and_wrong_tokens(released):
    for path in Path("results/mine/records/qaa").glob("*.2.*.json"):
        stored, record = json.loads(path.read_text()), load_record(path)
        assert [s.accuracy for s in record.scores] == [s["accuracy"] for s in stored["scores"]]
        wrong = record.wrong["dev"].flags()
        assert 100 * wrong.count(False) / len(wrong) == pytest.approx(record.scores[1].accuracy)
        save_record("again.json", record)
        assert load_record("again.json") == record


def test_format_1_with_the_test_sets_errors(released):
    path = next(Path("results/mine/records/qaa").glob("hmam.*"))
    stored = json.loads(path.read_text())
    (count,) = (s["n"] for s in stored["scores"] if [*s.values()][:3] == ["test", "token", "all"])
    flags = [index == 5 for index in range(count)]
    path.write_text(json.dumps(stored | {"test_errors": Bits.of(flags).packed}))
    assert load_record(path).wrong["test"].flags() == flags and not unmade(released)


def test_a_released_study_is_finished_and_gives_its_scores(released, tmp_path):
    scores = Path("results/mine/scores.csv")
    expected = scores.read_text()
    scores.unlink()
    assert all(record.is_made for record in plan_of(released).records)
    assert "rule download" not in run_study(tmp_path, released, "--dry-run")
    output = run_study(tmp_path, released)
    assert "2 of 2 steps" in output and scores.read_text() == expected
    assert "Older code made 1 of the runs (ranker)" in output


def test_released_downloads_keep_their_names(released):
    kept = {str(path) for path in Path("resources/downloads").iterdir()}
    assert len(kept) == 2 and outputs(plan_of(released), "downloads") == kept


@pytest.mark.parametrize(
    ("change", "redone"),
    [
        ({"validation_words": 51}, 1),
        ({"settings": {}}, 1),
        ({"skip_hyphenated_lemmas": True}, 5),
        ({"unseen_from": ["types200"]}, 5),
        ({"train_as_text": True}, 1),
    ],
)
def test_a_released_record_stands_only_for_its_own_protocol(released, change, redone):
    assert len(unmade(released | change)) == redone


def test_newer_code_leaves_records_valid_until_they_are_asked_for_again(released, monkeypatch):
    monkeypatch.setitem(systems.SYSTEMS, "hmam", systems.SYSTEMS["hmam"]._replace(version=99))
    hmam, ranker = "hmam.types200+um100.2", "ranker.types200+all.2"
    assert unmade(released) == []
    assert unmade(released | {"redo_outdated": ["hmam", "baseline"]}) == [hmam]
    assert unmade(released | {"redo_outdated": True}) == [hmam, ranker]
    plan = plan_of(released)
    moved_on = {
        record.system: outline_of(plan).moved_on(record)
        for record in plan.shelf.records.values()
        if isinstance(record, RunRecord)
    }
    assert (moved_on["baseline"], moved_on["hmam"]) == ([], ["system"])
    monkeypatch.setattr(versions, "SCORING", 99)
    assert unmade(released) == [] and len(unmade(released | {"redo_outdated": True})) == 5


def test_a_current_record_is_preferred_to_an_outdated_one(released):
    again = released | {"redo_outdated": True}
    (run,) = (run for run in plan_of(again).runs.values() if not run.is_made)
    record = load_record(run.existing)
    record.key, record.versions = run.output.key, dict(run.output.versions)
    save_record(run.output.path, record)
    assert unmade(again) == []
    assert run.output.path in {kept.existing for kept in plan_of(released).runs.values()}


def test_keys_are_those_of_format_2(released):
    """They are stored, so a change here would orphan every record that users have."""
    keys = {cell.name: run.output.key for cell, run in plan_of(released).runs.items()}
    assert keys == {
        "baseline.types200.2": "f3ff53628f",
        "baseline.treebank.2": "32ee85b302",
        "baseline.um100x2.2": "afc89f99f8",
        "hmam.types200+um100.2": "fb01f9d801",
        "ranker.types200+all.2": "416d09d30d",
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[]", "not a record"),
        ('{"format": 2, "kind": "run"}', "damaged"),
        ('{"format": 3}', "newer"),
    ],
)
def test_a_faulty_record_is_named(write, content, message):
    with pytest.raises(InputError, match=rf"record\.json: .*{message}"):
        load_record(write("record.json", content))


@pytest.mark.parametrize("study", ["reference", "wide"])
def test_the_committed_records_give_the_committed_tables_without_the_data(study, tmp_path):
    published, rebuilt = ROOT / "results" / study, tmp_path / "results" / study
    if not (published / "records").exists():
        pytest.skip("no records are published")
    shutil.copytree(published / "records", rebuilt / "records")
    config = packaged(study)
    if any(rebuilt.glob("records/*/udpipe.*")):
        for name in ("systems", study):
            config |= yaml.safe_load((ROOT / f"benchmarks/peers/{name}.yaml").read_text())
    plan = plan_of(config)
    assert {record.existing for record in plan.records} - {None} == set(plan.shelf.records)
    assert "2 of 2 steps" in run_study(tmp_path, config, "report")
    for path in (
        published / "scores.csv",
        *published.glob("verdicts.md"),
        *published.glob("tables/*"),
    ):
        assert (rebuilt / path.relative_to(published)).read_bytes() == path.read_bytes(), path.name
