"""Runs one job: `python launch.py CALL THREADS LOG`, where CALL is JSON from the plan.

It is run by its path and loads the package that it lies in, so that a job's environment (such
as a conda one) needs only the dependencies.
"""

import importlib.util
import inspect
import json
import logging
import pkgutil
import sys
from pathlib import Path

JOBS = {
    "download": "fetching:download",
    "unpack": "fetching:unpack",
    "generate": "fetching:generate",
    "sample_contexts": "preparing:sample_contexts",
    "sample_text": "preparing:sample_text",
    "sample_examples": "preparing:sample_examples",
    "score_subsets": "preparing:score_subsets",
    "train": "running:train",
    "train_network": "running:train",
    "score": "running:score",
    "analyse_data": "running:analyse_data",
    "analyse_errors": "running:analyse_errors",
    "write_report": "reporting:write_report",
}


def load_package() -> None:
    spec = importlib.util.spec_from_file_location(
        "unilemma", Path(__file__).parents[1] / "__init__.py"
    )
    assert spec and spec.loader
    sys.modules["unilemma"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["unilemma"])


def main(call: str, threads: str, log_file: str) -> int:
    from unilemma.core.errors import InputError, describe
    from unilemma.study.jobs.preparing import Language

    log = logging.getLogger("unilemma")
    log.setLevel(logging.DEBUG)
    log.addHandler(logging.FileHandler(log_file, "w", encoding="utf-8"))
    rule, output, arguments = json.loads(call)
    function = pkgutil.resolve_name(f"unilemma.study.jobs.{JOBS[rule]}")
    if "language" in arguments:
        reading = [
            arguments.pop(k) for k in ("language", "encoding", "skip_hyphens") if k in arguments
        ]
        arguments["language"] = Language(*reading)
    if "workers" in inspect.signature(function).parameters:
        arguments["workers"] = int(threads)
    try:
        function(Path(output), **arguments)
    except (InputError, OSError) as error:
        logging.raiseExceptions = False
        message = f"Error: {describe(error)}"
        log.error(message)  # the workflow ends by showing it
        if message not in Path(log_file).read_text("utf-8", errors="replace"):  # the disk is full
            print(message, file=sys.stderr)
        return 1
    return 0


if __name__ in ("__main__", "__mp_main__"):
    load_package()
if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
