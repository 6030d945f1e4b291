"""A loaded model inside someone else's program."""

import multiprocessing
import pickle
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

import unilemma
from support import LATVIAN
from test_ranker import STEMS
from unilemma.systems.neural import hardware
from unilemma.systems.ranker import model as ranker


@pytest.fixture(scope="module")
def texts():
    rng, endings = random.Random(1), ["", "ās", "iem", "ā", "u"]
    return [[[rng.choice(STEMS) + rng.choice(endings) for _ in range(12)]] for _ in range(60)]


def test_threads_get_the_serial_results(model, texts, monkeypatch):
    expected = list(map(unilemma.load(model).lemmatize, texts))
    monkeypatch.setattr(ranker, "REMEMBERED", 40)  # so that one forgets while another reads
    shared, interval = unilemma.load(model), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(6) as pool:
            assert list(pool.map(shared.lemmatize, texts * 2)) == expected * 2
    finally:
        sys.setswitchinterval(interval)
    assert list(map(shared.lemmatize, texts)) == expected


def test_a_model_can_be_sent_to_another_process(model, texts):
    loaded = unilemma.load(model, {"koki": "x"})
    expected = list(map(loaded.lemmatize, [[["koki"]], *texts[:5]]))
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(loaded.lemmatize, [[["koki"]], *texts[:5]]) == expected


@pytest.mark.parametrize("system", ["baseline", "lemming", "hmam", "lematus4"])
def test_every_system_can_be_pickled_and_leaves_torch_as_it_was(write, tmp_path, system):
    torch.manual_seed(5)
    before = torch.get_rng_state(), torch.get_num_threads()
    labels = write("labels", LATVIAN)
    unilemma.train("lv", labelled=labels, system=system, max_epochs=1, output=tmp_path / "m")
    loaded, sentences = unilemma.load(tmp_path / "m"), [["Bērni", "skrēja", "kokos"]]
    analyses = loaded.analyse(sentences)
    assert pickle.loads(pickle.dumps(loaded)).analyse(sentences) == analyses
    assert torch.equal(torch.get_rng_state(), before[0]) and torch.get_num_threads() == before[1]
    assert analyses[0][0].confidence is None


HOST = """
import ctypes, gc, platform, sys, unilemma
opened, CDLL = [], ctypes.CDLL
class Watched(CDLL):
    def __getattr__(self, name):
        opened.append(name)
        return super().__getattr__(name)
ctypes.CDLL = Watched
before = gc.get_threshold()
pairs = [(a + b + "s", a + b) for a in "bdklmst" for b in ("at", "in", "ol")]
unilemma.train("en", labelled=pairs).lemmatize([["dogs"]])
print("torch" in sys.modules, "snakemake" in sys.modules, end=" ")
unilemma.train("en", labelled=pairs, system="lematus0", max_epochs=1).lemmatize([["dogs"]])
print("mallopt" in opened, gc.get_threshold() == before, end=" ")
unilemma.systems.SYSTEMS["ranker"].tune_process()
print(("mallopt" in opened) == (platform.libc_ver()[0] == "glibc"))
"""


def test_the_ranker_needs_no_torch_and_no_call_tunes_the_allocator():
    done = subprocess.run([sys.executable, "-c", HOST], capture_output=True, text=True)
    assert done.stdout.split() == ["False", "False", "False", "True", "True"], done.stderr


def test_importing_the_neural_systems_hides_no_warning():
    script = (
        "import torch, warnings; before = list(warnings.filters);"
        "import unilemma.systems.hmam.system, unilemma.systems.lematus.system;"
        "print([rule for rule in warnings.filters if rule not in before])"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "[]\n", done.stderr


def test_a_card_without_kernels_gives_way_to_the_cpu(monkeypatch, caplog):
    def no_kernels(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: 77)
    monkeypatch.setattr(torch, "ones", no_kernels)
    assert hardware.best_device().type == "cpu"
    assert "no kernel image" in caplog.text and "CPU" in caplog.text


@pytest.mark.parametrize("given", ["text", "tables"])
def test_without_labels_there_is_no_confidence(write, given):
    content = {"text": "{0} {0}lar {0}da\n", "tables": "{0}\t{0}lar\n{0}\t{0}da\n"}[given]
    model = unilemma.train(
        "xx", **{given: write("file", "".join(map(content.format, STEMS[:100])))}
    )
    (analysis,) = model.analyse([[f"{STEMS[0]}lar"]])[0]
    assert (analysis.lemma, analysis.confidence) == (STEMS[0], None)


def test_an_override_may_name_tags(model):
    overrides = {"saw": "saw", ("saw", "VERB"): "see", ("saw", "VERB|Tense=Pres"): "saw-2"}
    loaded, sentence = unilemma.load(model, overrides), ["saw", "Saw", "saw", "saw"]
    tags = ["NOUN", "VERB|Tense=Past", "VERB|Mood=Ind|Tense=Pres", ""]
    assert loaded.lemmatize([sentence], [tags]) == [["saw", "see", "saw-2", "saw"]]
    assert loaded.analyse([sentence], [tags])[0][1] == ("see", 1, "override", [])
    for wrong in ([tags[:2]], [], ["NOUN"], [[None] * 4], 7):
        with pytest.raises(unilemma.InputError, match="tags"):
            loaded.lemmatize([sentence], wrong)
