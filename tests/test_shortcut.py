"""The small scorer that settles most new forms before the full ranker sees them."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from test_ranker import RANKER, STEMS
from unilemma.core.example import Example
from unilemma.core.running_text import RunningText
from unilemma.systems.base import Training
from unilemma.systems.ranker import learning
from unilemma.systems.ranker.groups import open_softmax_within
from unilemma.systems.ranker.hashing import Words
from unilemma.systems.ranker.shortcut import Shortcut
from unilemma.systems.ranker.shortlists import own_lemma
from unilemma.systems.ranker.sources.quick_rules import propose_quickly

ENDINGS = "", "lar", "dan", "lardan"
NEW = [f"zo{stem}{ending}" for stem in STEMS[:300] for ending in ENDINGS]


def trained(prefix="", **constants):
    """The last of the endings comes with the prefix."""

    def paradigm(stem):
        return [*(stem + ending for ending in ENDINGS[:-1]), prefix + stem + ENDINGS[-1]]

    labelled = [Example.of(form, stem) for stem in STEMS[:60] for form in paradigm(stem)]
    text = RunningText.of(map(paradigm, STEMS[60:]))
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"LARGE_TEXT": 500, "MIN_SHORTCUT_WORDS": 500, **constants}.items():
            patch.setattr(learning, name, value)
        training = Training(labelled, tables={"fokumalar": ("fokumalax",)}, text=text)
        return RANKER.with_settings(self_labelled_words=600).train(training)


@pytest.fixture(scope="module")
def system():
    return trained()


def best_lemmas(shortlists):
    return {form: lemmas.split("\0")[0] for form, (lemmas, _) in shortlists.items()}


def test_a_ranker_from_a_large_text_needs_no_scorer_for_regular_forms(system, tmp_path):
    system.save(tmp_path)
    loaded = RANKER.implementation.load(tmp_path)
    loaded.model.scorer = None
    assert loaded.predict([Example.of("fokalalardan")]) == ["fokala"]


def test_the_shortcut_gives_the_full_rankers_lemmas(system):
    model = system.model
    quick = best_lemmas(model.shortcut.shortlists(NEW, model.knowledge))
    full = best_lemmas(replace(model, shortcut=None).shortlists(NEW))
    assert len(quick) > 0.9 * len(NEW)
    assert sum(full[form] != lemma for form, lemma in quick.items()) < 0.02 * len(NEW)


def test_it_never_overrules_the_tables(system):
    model = system.model
    quick = best_lemmas(model.shortcut.shortlists(["fokumalar", "fokunalar"], model.knowledge))
    assert quick == {"fokunalar": "fokuna"}


def test_it_leaves_forms_whose_lemma_it_would_not_propose(system):
    knowledge = system.model.knowledge
    scored = {form: own_lemma("other" if form.endswith("lardan") else form) for form in NEW}
    shortcut = Shortcut.learn(scored, knowledge, seed=1)
    settled = shortcut.shortlists(["fokalalardan", "fokala"], knowledge)
    assert best_lemmas(settled) == {"fokala": "fokala"}


def test_there_is_no_shortcut_where_the_rankers_answers_cannot_be_foreseen(system):
    rng, forms = np.random.default_rng(1), [form for form in NEW if form.endswith("lar")]
    scored = {form: own_lemma(form if rng.random() < 0.5 else form[:-3]) for form in forms}
    assert Shortcut.learn(scored, system.model.knowledge, seed=1) is None


def test_there_is_no_shortcut_where_more_than_endings_change():
    assert trained("ge", MAX_PREFIXED=1).model.shortcut
    assert trained("ge").model.shortcut is None
    assert trained(MIN_GAIN_ON_LARGE_TEXT=-1).model.shortcut is None


def test_a_known_lemma_is_proposed_after_a_new_chain_of_suffixes(system):
    found = propose_quickly(Words([f"{STEMS[70]}yxyxy", "lar"]), system.model.knowledge)
    assert STEMS[70] in found.lemmas.strings
    assert all(found.lemmas.strings)
    assert len(set(zip(found.owners.tolist(), found.lemmas.strings))) == len(found.owners)


@given(st.lists(st.floats(-200, 200), min_size=1, max_size=5))
def test_an_open_softmax_leaves_room_for_a_score_of_zero(scores):
    powers = np.exp(scores)
    found = open_softmax_within(np.array(scores, np.float32), np.zeros(len(scores), int))
    assert found == pytest.approx(powers / (powers.sum() + 1), abs=1e-4)
