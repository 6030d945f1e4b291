"""A system's version follows its results. When they are meant to change, raise the version and
update the figures here."""

import importlib
import pkgutil
import random

import numpy as np
import pytest
import torch

from test_systems import tiny
from unilemma.core.example import Example
from unilemma.core.files import fingerprint
from unilemma.core.running_text import RunningText
from unilemma.formats.tables import read_tables
from unilemma.systems import SYSTEMS, ranker
from unilemma.systems.base import Training
from unilemma.systems.ranker import features, learning
from unilemma.systems.ranker.model import find_candidates
from unilemma.text.spelling import Spelling

# The version, the default settings' hash, and what `behaviour` gives
VERSIONS = {
    "baseline": (1, "e10808d439", "05106bbd4f"),
    "lemming": (1, "e1126db4fd", "bb71b1e3b6"),
    "hmam": (1, "9fcd8498b7", pytest.approx(3377.538, rel=1e-4)),
    "lematus20": (1, "f2a9245517", pytest.approx(6093.014, rel=1e-4)),
}


def behaviour(name, words):
    """A value that moves with any change to the model or its training, but not with rounding."""
    entry = tiny(name, max_updates=20) if SYSTEMS[name].neural else SYSTEMS[name]
    system = entry.train(Training(words["train"][:400], validation=words["dev"][:20]))
    if entry.neural:
        return sum(float(weights.detach().abs().sum()) for weights in system.network.parameters())
    best = [guesses[0] for guesses in system.rank(words["dev"][:300])]
    return fingerprint([guess.lemma for guess in best], round(sum(g.probability for g in best), 1))


@pytest.mark.skipif(torch.cuda.is_available(), reason="a GPU draws other random numbers")
@pytest.mark.parametrize("name", VERSIONS)
def test_a_systems_version_follows_its_results(words, name):
    entry = SYSTEMS[name]
    assert (entry.version, fingerprint(entry.values), behaviour(name, words)) == VERSIONS[name]


def test_the_rankers_version_follows_its_settings():
    """Its public constants by their values alone, so that they may be renamed or moved."""
    found = pkgutil.walk_packages(ranker.__path__, f"{ranker.__name__}.")
    constants = {
        (name, repr(value))
        for module in (importlib.import_module(item.name) for item in found)
        for name, value in vars(module).items()
        if name.isupper() and name[0] != "_" and is_numeric(value)
    }
    values = sorted(value for _, value in constants)
    entry = SYSTEMS["ranker"]
    assert (entry.version, fingerprint(entry.values, values, list(features.FEATURES))) == (
        5,
        "2abd4964e0",
    )


def is_numeric(value):
    items = value if isinstance(value, tuple) else [value]
    items = value.values() if isinstance(value, dict) else items
    return all(isinstance(item, int | float | np.ndarray) for item in items)


def stages(data, words):
    """A figure from each stage of a ranker that has every part."""
    rng = random.Random(1)

    def disguised(word):
        """The synthetic language, with an infix in some words and a first part on others."""
        form, lemma = word.form, word.lemma
        if len(form) > 5 and form[0] not in "lmn":
            form = f"{form[:3]}um{form[3:]}"
        elif len(form) > 5 and form[0] in "lmn":
            first = rng.choice(["kala", "tee", "raud"])
            form, lemma = first + form, f"{first}#{lemma}"
        return Example((*word.left, form, *word.right), word.position, lemma, word.tags)

    labelled, dev = (
        list(map(disguised, words["train"][:900])),
        list(map(disguised, words["dev"][:600])),
    )
    tables = dict(list(read_tables([data["tables"]], Spelling("qaa")).lemmas.items())[:1000])
    text = RunningText.of([*dict.fromkeys(word.sentence for word in words["train"][900:5000])] * 3)
    headwords = [word.lemma for word in words["train"][5000:5500]]
    system = SYSTEMS["ranker"].train(
        Training(labelled, tables=tables, text=text, dictionary=headwords)
    )
    model, forms = system.model, sorted({w.form for w in dev if w.form.isalpha()})
    found = find_candidates(forms, model.sources, model.knowledge)
    matrix = features.describe(found, model.scorer.features)
    best = [guesses[0] for guesses in system.rank(dev)]
    return {
        **{name: len(proposals.owners) for name, proposals in found.proposals.items()},
        "pruned": len(found.owners),
        "features": len(model.scorer.features),
        "described": np.nanmean(np.abs(matrix)),
        "scored": np.square(model.scorer(matrix, found.owners)).sum(),
        "context": np.abs(model.knowledge.text_context.lifts).mean(),
        "commonest tag": model.chooser.labelled.text_tagger.shares.max(),
        "chooser": np.abs(list(model.chooser.weights_with_tags.values())).sum(),
        "marked": sum("#" in guess.lemma for guess in best),
        "right": sum(guess.lemma == word.lemma for guess, word in zip(best, dev)),
        "confidence": sum(guess.probability for guess in best),
        "estimate": system.summary["cross_validated_accuracy"],
    }


def test_the_rankers_version_follows_each_stage(data, words, monkeypatch):
    """Rounding differs between processors, and training magnifies it to about 3%."""
    monkeypatch.setattr(learning, "MIN_GAIN", -1)  # so that it keeps every source
    expected = {
        "affixes": 2784,
        "transducer": 742,
        "backward_transducer": 553,
        "similar_words": 1327,
        "pruned": 2649,
        "features": 74,
        "described": 4.406,
        "scored": 243.445,
        "context": 3.472,
        "commonest tag": 0.143,
        "chooser": 7.915,
        "marked": 75,
        "right": 591,
        "confidence": 587.591,
        "estimate": 96.29,
    }
    assert (SYSTEMS["ranker"].version, stages(data, words)) == (
        5,
        pytest.approx(expected, rel=0.06),
    )
