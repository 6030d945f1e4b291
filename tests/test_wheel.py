"""The package as users install it: in an empty environment, run from another folder."""

import functools
import os
import shutil
import subprocess
import sys

import pytest

from support import ROOT

pytestmark = pytest.mark.wheel
STUDY = "runs: [{systems: [baseline, hmam], conditions: [types1k+um1k]}]"
MOST_MEGABYTES = 400


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_package(data, tmp_path, source):
    def run(*command, fails=False, **options):
        done = subprocess.run(
            list(map(str, command)), cwd=tmp_path, capture_output=True, text=True, **options
        )
        assert bool(done.returncode) == fails, done.stderr[-3000:]
        return done.stderr if fails else done.stdout

    def install(extra):
        pinned = "--constraint", ROOT / "envs/requirements.txt"
        run(python, "-m", "pip", "install", "--no-compile", *pinned, f"unilemma{extra} @ {address}")

    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", "dist", ROOT)
    elif not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    repository = "git+" + ROOT.as_uri().replace("///", "//localhost/")  # older pips need the host
    address = next((path.as_uri() for path in tmp_path.glob("dist/*.whl")), repository)
    run(sys.executable, "-m", "venv", "new")
    python, unilemma = tmp_path / "new/bin/python", tmp_path / "new/bin/unilemma"
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    run = functools.partial(run, env=environment)

    install("")
    train = unilemma, "train", "--language", "qaa", "--labelled", data["dev"], "--output", "model"
    run(*train)
    assert run(unilemma, "lemmatize", "model", input="de sa") == "de\tde\nsa\tsa\n\n"
    installed = run(python, "-m", "pip", "list").lower().split()
    assert not {"torch", "snakemake", "pandas", "matplotlib"} & set(installed)
    files = [path for path in (tmp_path / "new").rglob("*") if not path.is_symlink()]
    assert sum(path.stat().st_size for path in files) < MOST_MEGABYTES * 10**6
    assert any(path.match("unilemma/py.typed") for path in files)
    assert "[neural]" in run(*train, "--system", "hmam", fails=True)
    assert "[study]" in run(unilemma, "study", "demo", fails=True)

    install("[study]")
    (tmp_path / "few.yaml").write_text(STUDY)
    run(unilemma, "study", "demo", "--cores", "2", "--configfile", "few.yaml")
    scores = (tmp_path / "results/demo/scores.csv").read_text()
    assert "qaa,hmam,types1k+um1k,1,test,type,all" in scores
    shutil.rmtree(tmp_path / "new")  # pytest would keep its gigabyte
