"""Runs the packaged workflow from any folder."""

import sys
from collections.abc import Sequence
from pathlib import Path

from unilemma.core.errors import InputError

_PACKAGE = Path(__file__).parents[1]
ROOT = _PACKAGE / "bundle" if (_PACKAGE / "bundle/Snakefile").exists() else _PACKAGE.parents[1]
_PROFILE = "--workflow-profile"


def snakemake_command(study: str, arguments: Sequence[str]) -> list[str]:
    studies = {path.stem: path for path in (ROOT / "workflow/studies").glob("*.yaml")}
    config = {"paper": ROOT / "config.yaml", **studies}.get(study, Path(study))
    if not config.is_file():
        raise InputError(
            f"{study!r} is not a config file, nor one of paper, {', '.join(sorted(studies))}."
        )
    rest = [
        part
        for a in arguments
        for part in (a.split("=", 1) if a.startswith(f"{_PROFILE}=") else [a])
    ]
    if _PROFILE not in rest:
        rest += _PROFILE, "default"
    for index, argument in enumerate(rest[:-1]):
        if argument == _PROFILE:
            rest[index + 1] = str(_profile(rest[index + 1]))
    # A second --configfile would replace the first, so the user's files join the study's.
    given = next((i for i, a in enumerate(rest) if a in ("--configfile", "--configfiles")), None)
    if given is None:
        rest += "--configfile", str(config.resolve())
    else:
        rest.insert(given + 1, str(config.resolve()))
    return [sys.executable, "-m", "snakemake", *rest, "--snakefile", str(ROOT / "Snakefile")]


def _profile(name: str) -> Path:
    """Snakemake would silently run without a profile that it cannot find."""
    packaged = ROOT / "profiles"
    for folder in (Path(name), packaged / name, ROOT / name.removeprefix("workflow/")):
        if any((folder / file).is_file() for file in ("config.yaml", "profile.yaml")):
            return folder.resolve()
    known = ", ".join(sorted(path.name for path in packaged.iterdir()))
    raise InputError(f"{name!r} is not a profile's folder, nor one of {known}.")
