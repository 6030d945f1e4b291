"""What earlier releases stored still opens, and means the same."""

import json
import shutil
import tarfile

import pytest
import yaml

import unilemma
from support import ROOT, run_study

REFERENCE = ROOT / "results/reference"
STUDY = ROOT / "workflow/studies/reference.yaml"


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """Tiny models of the synthetic language from release 0.1.0, with the lemmas that they gave."""
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(ROOT / "tests/models-format-1.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.mark.parametrize("name", ["baseline", "lemming", "hmam", "lematus4", "ranker"])
def test_a_released_model_gives_the_same_lemmas(models, name):
    stored = json.loads((models / "lemmas.json").read_text("utf-8"))
    assert unilemma.load(models / name).lemmatize(stored["sentences"]) == stored[name]


def test_the_committed_records_finish_the_study_and_give_the_committed_tables(tmp_path):
    rebuilt = tmp_path / "results/reference"
    shutil.copytree(REFERENCE / "records", rebuilt / "records")
    run_study(tmp_path, yaml.safe_load(STUDY.read_text("utf-8")))  # with no data, nothing can train
    for path in (REFERENCE / "scores.csv", *REFERENCE.glob("tables/*")):
        assert (rebuilt / path.relative_to(REFERENCE)).read_bytes() == path.read_bytes(), path.name
