"""The package as users install it: in a new environment, run from another folder."""

import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from support import ROOT

pytestmark = pytest.mark.wheel
STUDY = "runs: [{systems: [baseline, hmam], conditions: [types1k+um1k]}]"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_package(data, tmp_path, source):
    def run(*command, **options):
        done = subprocess.run(
            list(map(str, command)), cwd=tmp_path, capture_output=True, text=True, **options
        )
        assert done.returncode == 0, done.stderr[-3000:]
        return done.stdout

    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", "dist", ROOT)
    elif not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    package = next(tmp_path.glob("dist/*.whl"), f"git+{ROOT.as_uri()}")
    run(sys.executable, "-m", "venv", "new")
    python, unilemma = tmp_path / "new/bin/python", tmp_path / "new/bin/unilemma"
    run(python, "-m", "pip", "install", "--no-deps", package)
    # The dependencies are borrowed from this environment, to spare installing gigabytes again.
    packages = run(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))").strip()
    Path(packages, "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    assert packages in run(python, "-c", "import unilemma; print(unilemma.__file__)")

    (tmp_path / "few.yaml").write_text(STUDY)
    run(unilemma, "study", "demo", "--cores", "2", "--configfile", "few.yaml")
    assert (
        "qaa,hmam,types1k+um1k,1,test,type,all"
        in (tmp_path / "results/demo/scores.csv").read_text()
    )
    run(unilemma, "train", "--language", "qaa", "--labelled", data["dev"], "--output", "model")
    assert run(unilemma, "lemmatize", "model", input="de sa") == "de\tde\nsa\tsa\n\n"
