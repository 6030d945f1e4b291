"""The real rules, end to end."""

import bz2
import csv
import os
import random
import shutil
import signal
import subprocess
import tarfile
import time

import pytest

from support import TINY_HMAM, TINY_LEMATUS, Server, cli, run_study, small_study, study_command
from unilemma.core.files import file_hash

NEURAL = {
    "runs": [
        {"systems": ["baseline", "lematus20"], "conditions": ["types1k+um1k"]},
        {"systems": ["hmam", "lemming"], "conditions": ["tokens1k"]},
        {"systems": ["ranker"], "conditions": ["types200+all"]},
    ],
    "settings": {
        "lematus": {**TINY_LEMATUS, "max_updates": 200},
        "hmam": {**TINY_HMAM, "max_updates": 300},
    },
}


@pytest.fixture(scope="module")
def host(data, tmp_path_factory):
    """A treebank archive, tables in two files and a dump, served from loopback."""
    archive = tmp_path_factory.mktemp("host") / "ud.tgz"
    with tarfile.open(archive, "w:gz") as tar:
        tar.add(data["train"], "ud/train.conllu")
    rows = data["tables"].read_bytes().splitlines(keepends=True)
    with Server() as server:
        server.delay = 0.4
        server.files = {
            "/ud-v2.2.tgz": archive.read_bytes(),
            "/1": b"".join(rows[:9000]),
            "/2": b"".join(rows[9000:]),
        }
        server.files |= {f"/r2.2/{split}": data[split].read_bytes() for split in ("dev", "test")}
        server.add_dump("qaawiki", "20260901", data["text"].read_bytes())
        sources = {
            "train": f"{server.url}/ud-v2.2.tgz#sha256={file_hash(archive)}&member=ud/train.conllu",
            **{split: f"{server.url}/r2.2/{split}" for split in ("dev", "test")},
            "text": "wikipedia:qaa",
        }
        server.config = small_study(sources, downloads={"wikimedia": server.url}, **NEURAL)
        server.config["sources"]["qaa"]["tables"] = [f"{server.url}/1", f"{server.url}/2"]
        yield server


@pytest.fixture(scope="module")
def finished(host, tmp_path_factory):
    folder = tmp_path_factory.mktemp("a study")
    output = run_study(folder, host.config, cores=6)
    return folder, output


def scores(folder):
    return (folder / "results/small/scores.csv").read_text()


def test_a_study_runs_from_downloads_to_the_report(finished, host, data):
    folder, output = finished
    assert "The results are in results/small/" in output
    assert 1 < host.most_active <= 3
    assert scores(folder).startswith(
        "language,system,condition,seed,split,level,subset,accuracy,n\n"
    )
    rows = list(csv.DictReader(scores(folder).splitlines()))
    assert len(rows) == 5 * 2 * 2 * 4 + 2 * 3  # the ranker has three more measures on each split
    accuracy = {
        r["system"]: float(r["accuracy"])
        for r in rows
        if [r["split"], r["level"], r["subset"]] == ["test", "type", "all"]
    }
    assert accuracy["baseline"] < accuracy["lemming"] < accuracy["ranker"]
    provenance = (folder / "results/small/tables/provenance.csv").read_text()
    assert f"multistream.xml.bz2,20260901,{file_hash(data['text'])}" in provenance
    assert f"/r2.2/dev,r2.2,{file_hash(data['dev'])}" in provenance


def test_a_second_run_does_nothing_and_snakemake_can_report(finished, host):
    assert "Nothing to be done" in run_study(finished[0], host.config)
    run_study(finished[0], host.config, "--report", "snakemake.html")
    assert "runs.md" in (finished[0] / "snakemake.html").read_text("utf-8")


def test_a_studys_model_lemmatizes(finished):
    (model,) = finished[0].glob("results/small/work/qaa/models/ranker.*")
    assert cli("lemmatize", model, input="Sa 12").stdout.lower() == "sa\tsa\n12\t12\n\n"


def test_records_alone_carry_a_study_on(finished, host, tmp_path):
    shutil.copytree(finished[0] / "results/small/records", tmp_path / "results/small/records")
    requests = len(host.requests)
    output = run_study(tmp_path, host.config)
    assert "localrule write_report" in output and "2 of 2 steps" in output
    assert scores(tmp_path) == scores(finished[0]) and len(host.requests) == requests


def test_targets_run_only_what_they_need(data, tmp_path):
    local = {role: shutil.copy(path, tmp_path) for role, path in data.items()}
    config = small_study(
        local, runs=[{"systems": ["baseline"], "conditions": ["types1k", "types1k+um1k"]}]
    )
    assert "rule train" not in run_study(tmp_path, config, "report")
    assert scores(tmp_path).count("\n") == 1
    run_study(tmp_path, config, "table5")
    assert "types1k," in scores(tmp_path) and "um1k" not in scores(tmp_path)
    assert run_study(tmp_path, config, "qaa").count("localrule train:") == 1
    whole = scores(tmp_path)

    rescoring = run_study(tmp_path, {**config, "unseen_from": ["types1k"]})
    assert "localrule score:" in rescoring and "rule train" not in rescoring
    assert scores(tmp_path) != whole
    for path in local.values():
        os.remove(path)  # noqa: PTH107
    run_study(tmp_path, config, "report")
    assert scores(tmp_path) == whole


@pytest.mark.parametrize(
    ("role", "content", "message"),
    [
        ("text", bz2.compress(b"<mediawiki><page>" * 999)[:-9], "cut short"),
        ("text", b"Nothing that the tables have.", "none of the tables'"),
        ("train", b"1\ta\ta\t_\t_\t_\t_\t_\t_\t_\n2\ta\ta\n", "line 2: CoNLL-U has 10"),
    ],
    ids=range(3),
)
def test_bad_data_stops_the_study_with_one_message(data, write, tmp_path, role, content, message):
    output = run_study(tmp_path, small_study({**data, role: write("bad", content)}), fails=True)
    (error,) = [line for line in output.splitlines() if line.startswith("Error: ")]
    assert str(tmp_path / "bad") in error and message in error and "Traceback" not in output
    assert not list(tmp_path.glob("results/**/.draft-*")) and not list(
        tmp_path.glob("results/*/scores.csv")
    )


def test_a_misspelt_key_stops_at_once(tmp_path):
    output = run_study(tmp_path, {"seed": [1]}, "--dry-run", fails=True)
    assert "unknown key 'seed'; did you mean 'seeds'?" in output and "Traceback" not in output


def test_the_papers_study_is_planned_without_running_anything(tmp_path):
    output = run_study(tmp_path, {"study": "paper"}, "--dry-run", "--quiet", "rules")
    assert ["train_network", "265"] in [line.split() for line in output.splitlines()]
    assert not (tmp_path / "resources").exists() and not (tmp_path / "results").exists()
    preview = output[output.index("This would make 54 download") :]
    assert "https://dumps.wikimedia.org/lvwiki/" in preview and "13.7 GB" in preview
    assert "hours on one core" in preview and preview.count("\n") <= 30


def killed_once(folder, config, moment):
    """Kill the whole workflow, as a power cut would, when `moment` is true of its log so far."""
    with (folder / "log").open("w") as log:
        command = study_command(folder, config, "--cores", "1")
        process = subprocess.Popen(
            command, cwd=folder, stdout=log, stderr=log, start_new_session=True
        )
    while process.poll() is None and not moment((folder / "log").read_text()):
        time.sleep(0.02)
    running = process.poll() is None
    if running:
        os.killpg(process.pid, signal.SIGKILL)
    assert process.wait() in (0, -signal.SIGKILL), (folder / "log").read_text()[-3000:]
    run_study(folder, config, "--unlock")
    return running


STAGES = {
    "download": 0.8,
    "sample_contexts": 2,
    "train_network": 5,
    "score": 0.3,
    "write_report": 2,
}


def kill_in_each_stage(folder, config, rng):
    """Each run is killed at a random moment of the next stage, and the last is left to finish."""
    kills = 0
    for rule, seconds in STAGES.items():
        deadline = []

        def moment(log, rule=rule, seconds=seconds, deadline=deadline):
            if not deadline and f"rule {rule}:" in log:
                deadline.append(time.monotonic() + rng.uniform(0, seconds))
            return bool(deadline) and time.monotonic() > deadline[0]

        kills += killed_once(folder, config, moment)
    run_study(folder, config, cores=1)
    return kills


def test_kills_and_the_number_of_cores_do_not_change_the_scores(finished, host, tmp_path):
    assert kill_in_each_stage(tmp_path, host.config, random.Random(0)) >= 3
    assert scores(tmp_path) == scores(finished[0])


@pytest.mark.faults
def test_twenty_kills(finished, host, tmp_path_factory):
    kills, rng = 0, random.Random(1)
    while kills < 20:
        folder = tmp_path_factory.mktemp("killed")
        kills += kill_in_each_stage(folder, host.config, rng)
        assert scores(folder) == scores(finished[0])
    print(f"{kills} kills survived")
