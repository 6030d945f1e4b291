"""The slurm profile against a real scheduler. `make test-slurm` starts one."""

import subprocess
import time

import pytest
import yaml

from support import ROOT, TINY_LEMATUS, run_study, small_study, study_command

pytestmark = pytest.mark.slurm
# The test cluster keeps no accounts, so jobs are followed with squeue.
SLURM = (
    "--workflow-profile",
    "slurm",
    "--slurm-status-command",
    "squeue",
    "--slurm-no-account",
    "--slurm-init-seconds-before-status-checks",
    "2",
    "--seconds-between-status-checks",
    "2",
)


def jobs(*options):
    command = [
        "squeue",
        "--noheader",
        "--Format=JobID:|,Comment:|,tres-per-job:|,MinMemory:|",
        *options,
    ]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    return [line.split("|")[:4] for line in lines]


def test_the_demo_scores_as_it_does_locally(tmp_path):
    config = yaml.safe_load((ROOT / "workflow/studies/demo.yaml").read_text("utf-8"))
    run_study(tmp_path, config, *SLURM)
    scores = "results/demo/scores.csv"  # `make demo` has written the local one
    assert (tmp_path / scores).read_text() == (ROOT / scores).read_text()
    submitted = jobs("--states=all")
    assert {"train_network" in comment for _, comment, gpus, _ in submitted if "gpu" in gpus} == {
        True
    }
    assert all("gpu" in gpus for _, comment, gpus, _ in submitted if "train_network" in comment)
    assert len(submitted) < len(
        list(tmp_path.glob("results/demo/logs/*/**/*.log"))
    )  # some are grouped


def test_a_cancelled_training_resumes_with_more_memory(data, tmp_path):
    runs = [{"systems": ["lematus20"], "conditions": ["types1k"]}]
    config = small_study(
        data, runs=runs, settings={"lematus": {**TINY_LEMATUS, "max_updates": 2500}}
    )
    process = subprocess.Popen(study_command(tmp_path, config, *SLURM), cwd=tmp_path)
    while not list(tmp_path.glob("results/small/work/qaa/checkpoints/lematus*")):
        assert process.poll() is None
        time.sleep(0.2)
    ((cancelled, comment, _, memory),) = (job for job in jobs() if "train_network" in job[1])
    subprocess.run(["scancel", cancelled], check=True)
    assert process.wait(600) == 0
    (log,) = tmp_path.glob("results/small/logs/train_network/qaa/*.log")
    assert "Resuming after epoch" in log.read_text()
    assert memory == "3000M"
    assert {job[3] for job in jobs("--states=all") if job[1] == comment} == {"3000M", "6000M"}
