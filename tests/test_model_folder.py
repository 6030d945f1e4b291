import json
import os
import shutil
import subprocess

import pytest

import unilemma
from support import UNILEMMA, cli
from unilemma.systems.model_folder import FORMAT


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


def test_every_process_trains_the_same_model(model, write, tmp_path):
    """Each orders its sets differently. The two kinds of hyphen are equally common."""
    tied = write("tied", "a-b\u2011c\ta-b\nxyzq-\u2011\txyz\n")
    sources = [f"--{role}={model.parent / role}" for role in ("tables", "text")]
    saved = []
    for order in "123":
        folder = tmp_path / order
        command = "train", "--language=lv", f"--labelled={tied}", *sources, f"--output={folder}"
        environment = {**os.environ, "PYTHONHASHSEED": order}
        subprocess.run([*UNILEMMA, *command], env=environment, check=True, capture_output=True)
        saved.append({path.name: path.read_bytes() for path in folder.iterdir()})
    assert saved[0] == saved[1] == saved[2]


@pytest.mark.parametrize(
    "name", ["model.json", "ranker.json", "ranker.safetensors.zst", "casing.json"]
)
def test_a_damaged_model_is_named(model, tmp_path, name):
    copy = shutil.copytree(model, tmp_path / "m")
    (copy / name).write_bytes((copy / name).read_bytes()[:-9])
    message = cli("lemmatize", copy, input="a", fails=True).stderr
    assert name in message and "damaged" in message and message.count("\n") == 1


def test_a_newer_format_is_refused(model, tmp_path):
    manifest = shutil.copytree(model, tmp_path / "m") / "model.json"
    manifest.write_text(
        json.dumps({**json.loads(manifest.read_text("utf-8")), "format": FORMAT + 1})
    )
    assert "newer unilemma" in cli("lemmatize", manifest.parent, input="a", fails=True).stderr


@pytest.mark.parametrize(
    "damage",
    [lambda text: text[:80], lambda text: "", lambda text: text.replace('"language"', '"tongue"')],
)
def test_a_model_with_a_damaged_manifest_is_named_and_can_be_retrained(
    model, write, tmp_path, damage
):
    manifest = shutil.copytree(model, tmp_path / "m") / "model.json"
    manifest.write_text(damage(manifest.read_text("utf-8")), "utf-8")
    message = cli("lemmatize", manifest.parent, input="a", fails=True).stderr
    assert "model.json" in message and "damaged" in message
    labels = write("labels", "a\tb\n")
    cli(
        "train",
        "--language",
        "lv",
        "--system",
        "baseline",
        "--labelled",
        labels,
        "--output",
        manifest.parent,
    )
    assert unilemma.load(manifest.parent).lemmatize([["a"]]) == [["b"]]


def test_another_programs_model_is_not_replaced(write, tmp_path):
    (tmp_path / "theirs").mkdir()
    theirs, labels = write("theirs/model.json", '{"layers": ['), write("labels", "a\tb\n")
    command = "train", "--language", "lv", "--labelled", labels, "--output", theirs.parent
    assert "something other than a model" in cli(*command, fails=True).stderr
    assert theirs.read_text() == '{"layers": ['
