"""What earlier releases stored still opens, and means the same."""

import json
import tarfile

import pytest

import unilemma
from support import ROOT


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
