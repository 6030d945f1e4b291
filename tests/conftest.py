import os

import pytest
from hypothesis import settings

import unilemma
from support import LATVIAN, Server
from unilemma.formats.treebanks import read_targets
from unilemma.synthetic.formats import write_part
from unilemma.text.spelling import Spelling

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
os.environ["NO_PROXY"] = os.environ["no_proxy"] = "127.0.0.1"


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    """The synthetic language's files, by role. The folder's name has a space on purpose."""
    folder = tmp_path_factory.mktemp("my data")
    return {
        part: write_part(folder, part, 7) for part in ("train", "dev", "test", "tables", "text")
    }


@pytest.fixture(scope="session")
def words(data):
    return {
        split: list(read_targets([data[split]], Spelling("qaa"), True))
        for split in ("train", "dev")
    }


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    """The folder of a tiny Latvian ranker. Copy it before changing it."""
    folder = tmp_path_factory.mktemp("a model")
    (folder / "labels").write_text(LATVIAN, "utf-8")
    (folder / "tables").write_text("ceļš\tceļam\tN\nliepa\tliepās\tN\nkoks\tkoki\tN\n", "utf-8")
    (folder / "text").write_text(
        "Tur ir Liepāja un NATO. Tur ir koki un sienas un siena.\n" * 3, "utf-8"
    )
    files = {"labelled": folder / "labels", "tables": folder / "tables", "text": folder / "text"}
    unilemma.train("lv", **files, output=folder / "model")
    return folder / "model"
