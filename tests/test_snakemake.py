"""The habits of Snakemake's users."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from support import ROOT, run_study, small_study
from unilemma.study.launch import __file__ as LAUNCHER

RUNS = [{"systems": ["baseline"], "conditions": ["types50", "types90"]}]


@pytest.fixture(scope="module")
def config(data):
    splits = {split: data[split] for split in ("train", "test")}
    return small_study(splits, runs=RUNS, unseen_from=["types50"])


@pytest.fixture(scope="module")
def first_run(config, tmp_path_factory):
    """A file of the report as the only target, with no runs yet."""
    folder = tmp_path_factory.mktemp("finished")
    run_study(folder, config, "results/small/report.html")
    return folder


@pytest.fixture
def finished(first_run, tmp_path):
    return shutil.copytree(first_run, tmp_path / "study")


def counts(output):
    rows = (line.split() for line in output.splitlines())
    found = {row[0]: int(row[1]) for row in rows if len(row) == 2 and row[1].isdigit()}
    return {rule: count for rule, count in found.items() if rule not in ("all", "total", "jobid:")}


def planned(folder, config, *arguments):
    return counts(run_study(folder, config, *arguments, "--dry-run", "--quiet", "rules"))


def snakemake(folder, *arguments):
    command = [sys.executable, "-m", "snakemake", *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_a_file_of_the_report_builds_what_it_needs(first_run):
    scores = (first_run / "results/small/scores.csv").read_text()
    assert "types50,1,test" in scores and "types90,1,test" in scores and ",dev," not in scores


def test_forcing_a_rule_runs_it_and_what_follows(finished, config):
    again = {"train": 2, "score": 2, "write_report": 1}
    assert planned(finished, config, "--forcerun", "train") == again
    shutil.rmtree(finished / "results/small/work")
    everything = again | {"sample_examples": 2, "score_subsets": 1}
    assert planned(finished, config, "--forcerun", "train") == everything


def test_forcing_everything(finished, config):
    found = planned(finished, config, "--forceall")
    assert (found["sample_examples"], found["train"], found["analyse_data"]) == (2, 2, 1)


def test_forcing_a_record(finished, config):
    (record,) = finished.glob("results/small/records/qaa/baseline.types50.*")
    before = record.read_text()
    output = run_study(finished, config, "-f", str(record.relative_to(finished)))
    assert counts(output) == {"score": 1}
    changed = set(before.splitlines()) ^ set(record.read_text().splitlines())
    assert all('"date"' in line for line in changed)


def test_a_finished_study_shows_and_deletes_every_job(finished, config):
    dag = run_study(finished, config, "--dag")
    assert dag.count('label = "train') == 2 and 'label = "sample_examples' in dag
    assert "work/qaa/models/baseline.types90" in run_study(finished, config, "--summary")
    run_study(finished, config, "--delete-all-output")
    assert not [
        *finished.glob("results/small/work/qaa/models/*"),
        *finished.glob("*/*/records/*/*"),
    ]


def test_dates_and_a_missing_input_retrain_nothing(finished, config):
    for path in finished.glob("results/small/work/qaa/examples/types90.*"):
        os.utime(path)
    for path in finished.glob("results/small/work/qaa/examples/types50.*"):
        path.unlink()
    more = config | {"seeds": [1, 2], "downloads": {"retries": 1}}
    assert planned(finished, more) == {
        "sample_examples": 1,
        "train": 2,
        "score": 2,
        "write_report": 1,
    }


def test_values_on_the_command_line(finished, config):
    values = "seeds=[1,2]", "error_samples=false", "settings={lematus: {dropout: 0.3}}"
    assert planned(finished, config, "--config", *values)["train"] == 2


def test_plain_snakemake_finds_the_default_profile(tmp_path):
    output = snakemake(tmp_path, "--snakefile", ROOT / "Snakefile", "--list-rules")
    assert str(ROOT / "profiles/default") in output


def test_the_workflow_as_a_module_of_another(config, tmp_path):
    (tmp_path / "lemmas.yaml").write_text(yaml.safe_dump({"lemmas": config}))
    (tmp_path / "Snakefile").write_text(
        f"""
configfile: "lemmas.yaml"

rule copy_scores:
    default_target: True
    input: "results/small/scores.csv"
    output: "mine.csv"
    shell: "cp {{input}} {{output}}"

module unilemma:
    snakefile: "{ROOT / "Snakefile"}"
    config: config["lemmas"]

use rule * from unilemma as lemmas_*
"""
    )
    snakemake(tmp_path, "copy_scores", "--cores", 2)
    assert "baseline,types90" in (tmp_path / "mine.csv").read_text()


def test_a_users_limit_on_connections_holds(server, tmp_path):
    server.delay, server.files = 0.5, {f"/{n}": b"x" for n in range(3)}
    sources = {role: f"{server.url}/{n}" for n, role in enumerate(("train", "dev", "test"))}
    config = small_study(sources, runs=RUNS)
    server.faults = [503]
    output = run_study(tmp_path, config, "data", "--resources", "connections=1", cores=3)
    assert server.most_active == 1 and len(server.requests) == 4
    logs = "".join(log.read_text() for log in tmp_path.glob("results/small/logs/download/*"))
    assert "503" in output and "503" in logs


def test_the_scheduler_sleeps_while_jobs_run(server, tmp_path):
    server.delay, server.files = 1, {f"/{n}": b"x" for n in range(3)}
    sources = {role: f"{server.url}/{n}" for n, role in enumerate(("train", "dev", "test"))}
    output = run_study(tmp_path, small_study(sources, runs=RUNS), "data", "--verbose", cores=1)
    assert output.count("Resources before job selection") == 4  # the downloads, and the target


def test_a_job_that_fails_on_import_says_why_in_its_log(tmp_path):
    (tmp_path / "msgspec.py").write_text("raise ImportError('a broken library')")
    command = [sys.executable, "-P", LAUNCHER, "training.train", "--log", tmp_path / "job.log"]
    done = subprocess.run(command, env={**os.environ, "PYTHONPATH": str(tmp_path)})
    log = Path(tmp_path, "job.log").read_text()
    assert done.returncode == 1 and "Traceback" in log
    assert log.splitlines()[-1].startswith("Error: ImportError: a broken library")


def test_a_shortfall_of_table_forms_is_on_the_terminal(data, write, tmp_path):
    form = data["tables"].read_text().splitlines()[0]
    sources = {**data, "tables": write("tables", form), "text": write("text", form.split("\t")[1])}
    output = run_study(tmp_path, small_study(sources), "--until", "sample_contexts")
    assert "Warning: the text of qaa has only 1 of 1,000 table forms for um1000" in output
