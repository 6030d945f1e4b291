"""Runs one job: `python launch.py MODULE.FUNCTION --log FILE --option value ...`

The function is in `jobs/`, and its parameters are the options. A list takes several values, and
anything but a path, a text or a number is JSON.

This file is run by its path and loads the package that it lies in, so that a job's environment
(such as a conda one) needs only the dependencies.
"""

import argparse
import faulthandler
import functools
import importlib.util
import logging
import os
import pkgutil
import sys
import traceback
import typing
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TextIO


def load_package() -> None:
    spec = importlib.util.spec_from_file_location(
        "unilemma", Path(__file__).parents[1] / "__init__.py"
    )
    assert spec and spec.loader
    sys.modules["unilemma"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["unilemma"])


def main() -> int:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("job")
    parser.add_argument("--log", type=Path, required=True)
    known, options = parser.parse_known_args()
    terminal = _send_output_to(known.log)
    try:
        load_package()
        message = _run(known.job, options)
    except Exception as error:
        traceback.print_exc()
        message = f"{type(error).__name__}: {error} (see {known.log})"
    if message is None:
        return 0
    try:
        print(f"Error: {message}", file=sys.stderr, flush=True)  # the workflow ends by showing it
    except OSError:  # the disk is full
        print(f"Error: {message}", file=terminal, flush=True)
    return 1


def _send_output_to(log_file: Path) -> TextIO:
    """The log gets everything, even a crash. The terminal gets warnings and downloads' progress."""
    terminal = os.fdopen(os.dup(2), "w")
    log_file.parent.mkdir(parents=True, exist_ok=True)
    with log_file.open("wb") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    faulthandler.enable()
    logging.raiseExceptions = False
    shown = logging.StreamHandler(terminal)
    shown.addFilter(
        lambda r: r.levelno >= logging.WARNING or r.name.startswith("unilemma.download")
    )
    log = logging.getLogger("unilemma")
    log.setLevel(logging.DEBUG)
    log.handlers = [logging.StreamHandler(sys.stderr), shown]
    return terminal


def _run(job: str, options: Sequence[str]) -> str | None:
    """What went wrong, if it is the input's fault."""
    from unilemma.core.errors import InputError, describe

    try:
        function = pkgutil.resolve_name(f"unilemma.study.jobs.{job.replace('.', ':')}")
        function(**_arguments(function, options))
    except (InputError, OSError) as error:
        return describe(error)
    return None


def _arguments(function: Callable[..., None], options: Sequence[str]) -> dict[str, object]:
    import msgspec

    parser = argparse.ArgumentParser(prog=function.__name__, allow_abbrev=False)
    for name, kind in typing.get_type_hints(function).items():
        add = functools.partial(parser.add_argument, f"--{name.replace('_', '-')}", required=True)
        if kind in (list[Path], Sequence[Path]):
            add(type=Path, nargs="*")
        elif kind in (Path, str, int):
            add(type=kind)
        elif name != "return":
            add(type=msgspec.json.Decoder(kind).decode)
    return vars(parser.parse_args(options))


if __name__ == "__main__":
    sys.exit(main())
if __name__ == "__mp_main__":  # a worker process
    load_package()
