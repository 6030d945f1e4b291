"""What every system must do."""

import collections
import dataclasses
import functools
import logging

import pytest
import torch

from support import TINY_HMAM, TINY_LEMATUS
from unilemma.core.accuracy import score
from unilemma.core.errors import InputError
from unilemma.core.example import Example
from unilemma.formats.documents import TextReader
from unilemma.formats.tables import read_tables
from unilemma.sampling.conditions import Labels
from unilemma.sampling.documents import read_running_text
from unilemma.sampling.labels import sample_labels
from unilemma.systems import SYSTEMS, find_system
from unilemma.systems.base import Training
from unilemma.systems.model_folder import read_model, write_model
from unilemma.systems.neural import training as loop
from unilemma.text.spelling import Spelling

SETTINGS = {
    "lematus": {**TINY_LEMATUS, "dropout": 0, "max_updates": 500},
    "hmam": {**TINY_HMAM, "max_updates": 800},
    "ranker": {"self_labelled_words": 4000},
}
Batch = collections.namedtuple("Batch", "x")
FLOORS = {"baseline": 25, "lemming": 70, "hmam": 60, "lematus0": 45, "lematus20": 60, "ranker": 95}


def tiny(name, **changes):
    entry = find_system(name)
    return entry.with_settings(**{**SETTINGS.get(entry.family, {}), **changes})


@pytest.fixture(scope="module")
def trained(data, words):
    @functools.cache
    def train(name):
        labels = Labels("tokens", 3000) if name == "lemming" else Labels("types", 2000)
        training = Training(sample_labels(words["train"], labels), validation=words["train"][-200:])
        if name == "ranker":
            spelling = Spelling("qaa")
            text = read_running_text([data["text"]], TextReader.learn(spelling), 1, 1)
            tables = read_tables([data["tables"]], spelling).lemmas
            training = Training(training.labelled[:400], tables=tables, text=text)
        return tiny(name).train(training)

    return train


@pytest.fixture(scope="module")
def tokens(words):
    return [word.unlabelled() for word in words["dev"]]


@pytest.mark.parametrize("name", FLOORS)
def test_learns_the_synthetic_language(trained, words, tokens, name):
    assert next(score(words["dev"], trained(name).predict(tokens), {})).accuracy > FLOORS[name]


@pytest.mark.parametrize("name", FLOORS)
def test_a_saved_model_predicts_as_before(trained, tokens, tmp_path, name):
    write_model(tmp_path / "model", name, trained(name), {"language": "qaa"})
    loaded = read_model(tmp_path / "model")[0]
    assert loaded.rank(tokens) == trained(name).rank(tokens)
    assert loaded.predict(tokens) == [guesses[0].lemma for guesses in loaded.rank(tokens)]
    assert {path.suffix for path in (tmp_path / "model").iterdir()} <= {
        ".json",
        ".safetensors",
        ".crfsuite",
        ".zst",
    }


@pytest.mark.parametrize("name", FLOORS)
def test_a_padded_batch_equals_single_examples(trained, tokens, tmp_path, name):
    write_model(tmp_path / "model", name, trained(name), {"language": "qaa"})
    fresh = read_model(tmp_path / "model")[0]
    assert [fresh.predict([token])[0] for token in tokens[:30]] == trained(name).predict(
        tokens[:30]
    )


@pytest.mark.parametrize("name", FLOORS)
def test_strange_forms_get_lemmas_without_control_symbols(trained, words, name):
    forms = ["ñandut", "<w>", "漢", "a b", "a" * 60, "ab" * 5000, "\\", "-"]
    lemmas = trained(name).predict([Example.of(form) for form in forms])
    letters = set("".join(word.form + word.lemma for word in words["train"]))
    assert all(lemma.strip() for lemma in lemmas)
    assert all(set(lemma) <= letters | set(form) for form, lemma in zip(forms, lemmas))
    assert all(len(lemma) <= 2 * len(form) + 25 for form, lemma in zip(forms, lemmas, strict=True))
    assert trained(name).predict([]) == []


@pytest.mark.parametrize("name", ["lematus20", "ranker"])
def test_the_article_decides_an_unknown_nouns_lemma(trained, name):
    stems = "bodan", "olim", "stup", "gurab"
    for article, ending in {"sa": "a", "to": "os"}.items():
        tokens = [
            Example.of(f"{stem}u", "", ["to", "lamos", "dure", article], ["."]) for stem in stems
        ]
        assert sum(lemma.endswith(ending) for lemma in trained(name).predict(tokens)) >= 3


def test_validation_is_greedy_decoding(trained, words):
    system, gold = trained("lematus20"), words["dev"][:300]
    greedy = [guesses[0].lemma for guesses in system.decode(gold, width=1)]
    with torch.no_grad():
        accuracy = system.task(gold, gold).validate().accuracy
    assert accuracy == pytest.approx(
        sum(g == w.lemma for g, w in zip(greedy, gold)) / 300, abs=0.011
    )


def test_the_baseline_breaks_ties_by_its_seed():
    examples = [Example.of("a", lemma) for lemma in "xy"] + [
        Example.of("b", lemma) for lemma in "pqq"
    ]
    tokens = [Example.of(form) for form in "abc"]
    runs = [
        SYSTEMS["baseline"].train(Training(examples, seed=seed % 10)).predict(tokens)
        for seed in range(20)
    ]
    assert runs[:10] == runs[10:]
    assert set(map(tuple, runs)) == {("x", "q", "c"), ("y", "q", "c")}


def test_auto_encoding_never_sees_the_tables_lemmas():
    labelled = [Example.of("ab", "a")]
    system = tiny("autoencode", max_updates=1).train(
        Training(labelled, [Example.of("cd", "xy")], labelled)
    )
    assert system.alphabet.characters == "abcd"


def test_auto_encoding_does_not_teach_that_forms_are_lemmas(words, tokens):
    types = sample_labels(words["train"], Labels("types", 3000))
    system = tiny("autoencode").train(Training(types[:1000], types[1000:], words["train"][-200:]))
    assert next(score(words["dev"], system.predict(tokens), {})).accuracy > 50


@pytest.mark.parametrize("name", ["lematus20", "hmam"])
def test_training_resumes_exactly(words, tmp_path, monkeypatch, caplog, name):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    entry = tiny(name, max_epochs=4, **({"dropout": 0.2} if name == "lematus20" else {}))
    training = Training(
        words["train"][:100], validation=words["dev"][:20], checkpoint=tmp_path / "a"
    )
    whole = entry.train(dataclasses.replace(training, checkpoint=None))
    save = loop._save

    def save_and_die(path, state, progress):
        save(path, state, progress)
        if progress.epochs == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "_save", save_and_die)
    with pytest.raises(KeyboardInterrupt):
        entry.train(training)
    with caplog.at_level(logging.INFO, "unilemma"):
        resumed = entry.train(training)
    assert "Resuming after epoch 2" in caplog.text
    torch.testing.assert_close(
        resumed.network.state_dict(), whole.network.state_dict(), atol=0, rtol=0
    )

    training.checkpoint.write_bytes(training.checkpoint.read_bytes()[:-1] + b"?")
    with pytest.raises(InputError, match="checkpoint is damaged"):
        entry.train(training)


def test_the_schedule_stops_on_cost_and_keeps_the_most_accurate():
    network = torch.nn.Linear(1, 1)
    results = iter([(0.1, 3), (0.5, 2), (0.9, 2), (0.4, 1), (0.3, 1), (0.2, 5), (1.0, 0)])
    seen = []

    def validate():
        seen.append(network.weight.item())
        return loop.Validation(*next(results))

    task = loop.Task(
        lambda rng: [Batch(torch.ones(1))],
        lambda b: network(b.x).sum(),
        validate,
        burn_in=20,
        interval=5,
    )
    summary = loop.fit(network, task, tiny("lematus0", patience=2).settings, 1, None)
    assert (summary["epochs"], summary["best_epoch"]) == (45, 30)
    assert network.weight.item() == seen[2]
