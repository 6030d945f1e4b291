"""Runs commands on chosen cores, and prints what they took."""

import contextlib
import functools
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import psutil

HERE = Path(__file__).resolve().parent
WORK = HERE / "work"
UNILEMMA = Path(sys.executable).with_name("unilemma")


class Measured(NamedTuple):
    seconds: float
    megabytes: float  # the peak, over all of the command's processes together
    output: Path


def measure(*command, cores=1, cwd=None, gpu=False, **environment):
    def pin():
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])

    output, errors = WORK / "stdout", WORK / "stderr"
    environment = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", **environment}
    if not gpu:
        environment["CUDA_VISIBLE_DEVICES"] = ""
    with output.open("wb") as out, errors.open("wb") as err:
        started, peak = time.perf_counter(), 0
        due = started
        process = psutil.Popen(
            list(map(str, command)),
            stdout=out,
            stderr=err,
            cwd=cwd,
            env=environment,
            preexec_fn=pin if hasattr(os, "sched_setaffinity") else None,
        )
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                if time.perf_counter() > due:
                    family, due = [process, *process.children(recursive=True)], due + 0.5
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.02)
        seconds = time.perf_counter() - started
    if process.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{errors.read_text()[-3000:]}")
    return Measured(seconds, peak / 2**20, output)


def peer(script, *arguments, gpu=False):
    return measure(_peers_python(), HERE / "peers" / script, *arguments, gpu=gpu)


@functools.cache
def _peers_python():
    python = WORK / "peers/bin/python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", WORK / "peers"], check=True)
    install = (
        python,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--requirement",
        HERE / "peers/requirements.txt",
    )
    subprocess.run(install, check=True)
    return python


def heading(*columns):
    print(f"\n| {' | '.join(columns)} |\n|---|{'--:|' * (len(columns) - 1)}")


def row(*cells):
    shown = (c if isinstance(c, str) else f"{c:,.0f}" if c >= 100 else f"{c:.1f}" for c in cells)
    print(f"| {' | '.join(shown)} |", flush=True)
