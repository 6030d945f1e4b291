import json
import shutil

import pytest

import unilemma
from support import cli


def test_only_a_model_is_ever_replaced(model, write, tmp_path):
    labels = write("labels", "a\tb\n")
    command = "train", "--language", "lv", "--system", "baseline", "--labelled", labels, "--output"
    shutil.copytree(model, tmp_path / "m")
    cli(*command, tmp_path / "m")
    assert unilemma.load(tmp_path / "m").name == "baseline"
    (tmp_path / "m/notes.txt").write_text("mine")
    for target in (tmp_path / "m", tmp_path, labels):
        assert "something other than a model" in cli(*command, target, fails=True).stderr
    assert "would be lost" in cli("lemmatize", model, labels, "--output", labels, fails=True).stderr
    assert labels.read_text() == "a\tb\n"


@pytest.mark.parametrize("name", ["model.json", "ranker.json", "ranker.safetensors", "casing.json"])
def test_a_damaged_model_is_named(model, tmp_path, name):
    copy = shutil.copytree(model, tmp_path / "m")
    (copy / name).write_bytes((copy / name).read_bytes()[:-9])
    message = cli("lemmatize", copy, input="a", fails=True).stderr
    assert name in message and "damaged" in message and message.count("\n") == 1


def test_a_newer_format_is_refused(model, tmp_path):
    manifest = shutil.copytree(model, tmp_path / "m") / "model.json"
    manifest.write_text(json.dumps({**json.loads(manifest.read_text("utf-8")), "format": 2}))
    assert "newer unilemma" in cli("lemmatize", manifest.parent, input="a", fails=True).stderr
