"""What earlier releases stored still opens, and means the same."""

import json
import tarfile

import numpy as np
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


def test_a_ranker_of_format_2_means_the_same_even_when_saved_again(tmp_path):
    """It has compound marks, and tables whose rows were stored in no order."""
    with tarfile.open(ROOT / "tests/models-format-2.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    stored = json.loads((tmp_path / "ranker.json").read_text("utf-8"))
    expected = [
        (lemma, pytest.approx(confidence, abs=0.005), source)
        for words in stored["analyses"]
        for lemma, confidence, source in words
    ]
    assert {"table", "labelled", "guessed"} <= {source for *_, source in expected}
    unilemma.load(tmp_path / "ranker").save(tmp_path / "again")
    for name in ("ranker", "again"):
        analyses = unilemma.load(tmp_path / name).analyse(stored["sentences"])
        assert [word[:3] for words in analyses for word in words] == expected


def test_a_released_ranker_with_every_part_means_the_same_even_when_saved_again(models, tmp_path):
    """It has tables, text, context from both, and compound marks."""
    stored = json.loads((models / "full_ranker.json").read_text("utf-8"))
    lemmas, confidences, sources = zip(*(word for words in stored["analyses"] for word in words))
    model = unilemma.load(models / "full_ranker")
    analyses = model.analyse(stored["sentences"])
    found = [word for words in analyses for word in words]
    assert [(word.lemma, word.source) for word in found] == list(zip(lemmas, sources))
    assert sum("#" in lemma for lemma in lemmas) > 20
    # Confidence now covers compound marks too.
    assert np.mean(np.abs([word.confidence for word in found] - np.array(confidences))) < 0.02
    model.save(tmp_path / "again")
    assert unilemma.load(tmp_path / "again").analyse(stored["sentences"]) == analyses
