"""Lematus 20-ch on a GPU: alone, beside JoeyNMT, and with several jobs sharing the card."""

import contextlib
import json
import os
import shutil
import statistics
import subprocess
import tempfile

import torch

from comparisons import EXAMPLES, OURS, prepare_lematus, speed_of
from measuring import WORK, heading, measure, peer, row

JOBS, SHARED_EPOCHS = 8, 60
MPS = "nvidia-cuda-mps-control"


def gpu(inputs):
    if not torch.cuda.is_available():
        print("\nNo GPU was found, so the GPU benchmark was not run.")
        return
    prepare_lematus(inputs, 20, 0)
    heading(torch.cuda.get_device_name(), "Examples/s", "Times JoeyNMT")
    theirs, helped = (
        speed_of(peer("with_joeynmt.py", WORK / "task.json", 4, *options, gpu=True))[0]
        for options in ((), ("sorted",))
    )

    def show(label, speed):
        row(label, speed, speed / theirs)

    show("JoeyNMT", theirs)
    show("JoeyNMT given sorted batches", helped)
    for label, arguments in {
        "Step by step": (3, "unfused", "uncaptured"),
        "Graphs": (10, "unfused"),
        "Graphs and kernels": (30,),
    }.items():
        show(label, speed_of(measure(*OURS, 20, *arguments, gpu=True))[0])
    show(f"The same, {JOBS} jobs", _together(os.environ))
    if shutil.which(MPS):
        with _private_mps() as environment:
            show(f"The same, {JOBS} jobs under MPS", _together(environment))


def _together(environment):
    """The jobs start at slightly different times, so only the time when all are training counts."""
    command = [*OURS, "20", str(SHARED_EPOCHS)]
    jobs = [subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) for _ in range(JOBS)]
    runs = [json.loads(job.communicate()[0]) for job in jobs]
    start = max(run["epoch_ends"][1] for run in runs)
    end = min(run["epoch_ends"][-1] for run in runs)
    return sum(
        EXAMPLES
        / statistics.mean(
            seconds
            for seconds, at in zip(run["epoch_seconds"], run["epoch_ends"])
            if start <= at - seconds and at <= end
        )
        for run in runs
    )


@contextlib.contextmanager
def _private_mps():
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {f"CUDA_MPS_{k}_DIRECTORY": folder for k in ("PIPE", "LOG")}
        subprocess.run([MPS, "-d"], env=environment, check=True)
        try:
            yield environment
        finally:
            subprocess.run([MPS], input=b"quit\n", env=environment, check=True)
