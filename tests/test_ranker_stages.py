"""The ranker's stages and the structures under them, each against a plain statement of its job."""

import dataclasses
import functools
import json
from collections import Counter

import lightgbm
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from test_algorithms import WORD
from test_ranker import KINDS_OF_CHANGE, RANKER, STEMS
from unilemma.core.errors import InputError
from unilemma.core.example import Example
from unilemma.core.running_text import RunningText
from unilemma.core.token_batch import TokenBatch
from unilemma.systems.base import Training
from unilemma.systems.ranker import candidates, features, learning, shortlists, transducer
from unilemma.systems.ranker.context.contest import Contest, Passage
from unilemma.systems.ranker.context.network import window_keys
from unilemma.systems.ranker.context.priors import SETTLED, prior_of, settled_entries, settled_rows
from unilemma.systems.ranker.context.text_tagger import MIN_TOKENS, sentences_to_tag
from unilemma.systems.ranker.cross_fitting import ALL, form_fold, paradigm_fold
from unilemma.systems.ranker.edit_distance import NEW_RUN_COST, EditDistance, code_points
from unilemma.systems.ranker.edits import Edits
from unilemma.systems.ranker.groups import best_within
from unilemma.systems.ranker.hashing import Index, Lists, Words, hashes
from unilemma.systems.ranker.logistic import fit_yes_or_no
from unilemma.systems.ranker.material import Material
from unilemma.systems.ranker.model import find_candidates
from unilemma.systems.ranker.self_training import self_train
from unilemma.systems.ranker.sources import OPTIONAL_SOURCES
from unilemma.systems.ranker.storage import load_parts, save_parts
from unilemma.systems.ranker.trees import Trees

PAIRS = st.lists(st.tuples(WORD, WORD), min_size=1, max_size=5)


@given(WORD, st.integers(0, 10))
def test_stems_and_suffixes_hash_like_the_strings(word, cut):
    cut = min(cut, len(word))
    words, parts = Words([word]), hashes([word[: len(word) - cut], word[len(word) - cut :]])
    assert [words.stems[0, cut], words.suffixes[0, cut]] == list(parts)


def test_a_word_hashes_alike_beside_any_others():
    words = ["", "a", "\0", "a\0", "\ud800", "𐌰𐌱", "x" + "a" * 50, "b"]
    assert hashes(words).tolist() == [hashes([word])[0] for word in words]
    assert Words(["ab", "", "cde"]).codes[:, :3].tolist() == [
        [98, 97, 0],
        [0, 0, 0],
        [101, 100, 99],
    ]


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("asked", [50, 5000])
def test_an_index_finds_what_a_dictionary_would(exact, asked):
    keys = np.random.default_rng(0).integers(0, 6000, 3000).astype(np.uint64)
    index, numbers = Index.of(keys, exact)
    expected = dict(zip(keys.tolist(), numbers.tolist()))
    assert sorted(expected.values()) == list(range(len(index)))
    found = index.find(np.arange(asked, dtype=np.uint64))
    assert found.tolist() == [expected.get(key, -1) for key in range(asked)]


def test_best_within():
    groups, scores = np.array([1, 0, 1, 0, 1]), np.array([-5.0, 2, 9, 3, 0])
    assert best_within(groups, scores, 2).tolist() == [3, 1, 2, 4]


@given(PAIRS)
def test_rules_rebuild_the_lemma(pairs):
    pairs = [*pairs, *((f"ne{stem}s", stem) for stem in STEMS[:3])]
    edits = Edits.learn(pairs)
    found, (forms, lemmas), rows = edits.analyse(pairs), zip(*pairs), np.arange(len(pairs))
    assert edits.apply_prefixes(forms, rows, found.prefix_rules) == found.bases
    assert edits.apply(found.bases, rows, found.rules) == list(lemmas)
    assert edits.apply(forms, rows, found.direct_rules) == list(lemmas)


@given(PAIRS)
def test_letter_edits_rebuild_the_lemma(pairs):
    forms, lemmas = zip(*pairs)
    found = transducer.letter_edits(EditDistance.learn(forms, lemmas), forms, lemmas)
    for form, lemma, edits in zip(forms, lemmas, found):
        parts = zip(edits, f" {form} ", strict=True)
        assert "".join(edit.replace(transducer.COPY, letter) for edit, letter in parts) == lemma


@given(PAIRS)
def test_the_edit_distance_is_the_cheapest_path(pairs):
    forms, lemmas = zip(*pairs)
    distance = EditDistance.learn(forms[1:], lemmas[1:])

    def cost(read, written):
        return distance.costs[tuple(distance.numbers(np.array([ord(read), ord(written)])))]

    @functools.cache
    def cheapest(form, lemma, copying):
        steps = [cost(form[0], "\0") + cheapest(form[1:], lemma, False)] if form else []
        steps += [cost("\0", lemma[0]) + cheapest(form, lemma[1:], False)] if lemma else []
        if form and lemma:
            same = form[0] == lemma[0]
            rest = cheapest(form[1:], lemma[1:], same) + NEW_RUN_COST * (same and not copying)
            steps.append(cost(form[0], lemma[0]) + rest)
        return min(steps, default=0)

    expected = [cheapest(form, lemma, True) for form, lemma in pairs]
    assert distance(code_points(forms), code_points(lemmas)) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("leaves", [2, 16, 20])
def test_trees_predict_as_lightgbm_does(leaves):
    rng = np.random.default_rng(0)
    matrix = rng.normal(size=(1500, 6)).round(1).astype(np.float32)
    target = matrix[:, 0] * matrix[:, 1] + (matrix[:, 2] > 0) + matrix[:, 3]
    matrix[:, :2][rng.random((1500, 2)) < 0.2] = np.nan
    matrix[1000:, 3][::7] = np.nan  # missing in use, but never in training
    data = lightgbm.Dataset(matrix[:1000], target[:1000])
    booster = lightgbm.train({"num_leaves": leaves, "verbose": -1, "num_threads": 1}, data, 30)
    trees = Trees.from_lightgbm(booster.model_to_string())
    for rounds, found in ((30, trees(matrix)), (7, trees.first(7)(matrix))):
        expected = booster.predict(matrix, num_iteration=rounds, num_threads=1)
        assert found == pytest.approx(expected, abs=1e-4)


def test_logistic_weights_follow_the_data_or_else_the_defaults():
    inputs, right = np.array([[1.0, 0]] * 400), np.array([1.0, 1, 1, 0] * 100)
    weights = fit_yes_or_no(inputs, right, np.array([0, 0.7]), pull=0.01)
    assert weights == pytest.approx([np.log(3), 0.7], abs=1e-3)


def test_a_shortlist_has_the_likely_lemmas_and_the_labels():
    probabilities = np.array([0.2, 0.001, 0.799, 1])
    found = shortlists.shortlist(
        np.array([0, 0, 0, 1]), ["a", "b", "c", "d"], probabilities, np.zeros(4), np.zeros((4, 2))
    )
    found[0] = shortlists.with_labels(
        found[0], {"a-1": [2, 0], "e": [0, 1]}, {"a-1": "a", "e": "e"}
    )
    lists = shortlists.Shortlists.of(found)
    assert (lists.lemmas, lists.sizes.tolist()) == (["a-1", "e", "c", "d"], [3, 1])
    assert lists.fields["probability"] == pytest.approx([0.2, 0, 0.799, 1], abs=1e-3)
    assert lists.fields["labels"].tolist() == [[2, 0], [0, 1], [0, 0], [0, 0]]


def test_stored_shortlists_tell_long_forms_apart():
    forms = ["ā", "x" + "a" * 50, "y" + "a" * 50]
    stored = {form: shortlists.own_lemma(form) for form in forms}
    assert shortlists.ShortlistTable.of(stored).find([*forms, "b", "z" + "a" * 50]) == stored


@pytest.fixture(scope="module")
def model():
    labelled = [Example.of(*pair) for pair in KINDS_OF_CHANGE["an infix"]]
    text = RunningText.of([stem, f"{stem[0]}um{stem[1:]}"] for stem in STEMS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(learning, "MIN_GAIN", -1)  # so that it keeps every source
        return RANKER.train(Training(labelled, tables={"went": ("go",)}, text=text)).model


def test_every_source_proposes_distinct_lemmas_with_probabilities(model):
    assert model.sources.keys() >= OPTIONAL_SOURCES.keys()
    forms = Words(["bumalat", STEMS[0], "q"])
    for source in model.sources.values():
        owners, lemmas, probabilities, details = source.propose(forms, model.knowledge)
        assert max(Counter(zip(owners.tolist(), lemmas.strings)).values()) == 1
        assert probabilities.min() > 0 and {len(v) for v in details.values()} == {len(owners)}


def test_pruning_keeps_the_form_itself_and_what_the_tables_list(model):
    found = find_candidates(["went", "bumalat"], model.sources, model.knowledge)
    most = candidates.CANDIDATES + candidates.CANDIDATES_PER_SOURCE * len(OPTIONAL_SOURCES)
    assert np.bincount(found.owners).max() <= most
    pairs = set(zip(found.owners.tolist(), found.lemmas.strings))
    assert pairs >= {(0, "went"), (0, "go"), (1, "balat")}


def test_features_are_found_by_name(model):
    found = find_candidates(["went"], model.sources, model.knowledge)
    matrix = features.describe(found, ["growth behind", "tables listed", "growth", "unchanged"])
    rows, longest = dict(zip(found.lemmas.strings, matrix.tolist())), found.lemmas.lengths.max()
    assert (rows["go"], rows["went"]) == ([2 - longest, 1, -2, 0], [4 - longest, 0, 0, 1])


def test_nothing_that_is_cross_fitted_sees_its_own_label():
    """Each of these lemmas is random, so only a leak could propose it."""
    rng = np.random.default_rng(0)
    secret = {f"{s}ti": s + "".join(rng.choice(list("fhjqvwxz"), 5)) for s in STEMS[:60]}
    pairs = [*secret.items(), *((f"{stem}lar", stem) for stem in STEMS[60:200])]
    text = RunningText.of([form, stem] for (form, _), stem in zip(pairs * 2, STEMS))
    material = Material.of(Training([Example.of(*p) for p in pairs], text=text), RANKER.settings)
    fitter, _ = learning._fitter(material, 1, rng)
    self_train(fitter, 1000, None)
    fitter.learn_sources(list(OPTIONAL_SOURCES), [])
    forms, lemmas, _, rows = fitter.held_out(list(OPTIONAL_SOURCES))
    assert sorted(forms) == sorted(dict(pairs))
    own = np.array([secret.get(forms[o]) == lemma for o, lemma in zip(rows.owners, lemmas)])
    assert not own.any()
    regular = np.array([forms[owner].endswith("lar") for owner in rows.owners]) & (rows.shares > 0)
    assert regular.sum() == 140
    assert not rows.matrix[regular][:, rows.names.index("labels support")].any()
    assert len(set(map(paradigm_fold, secret))) == len(set(map(form_fold, secret))) == 5


def test_a_label_does_not_vouch_for_itself_through_the_text():
    """Only one label shows the rule, and the text has many words that it fits."""
    pairs = [("kanuqqi", "kanuzz"), *((f"{stem}lar", stem) for stem in STEMS[:100])]
    text = RunningText.of([f"{stem}qqi", f"{stem}zz"] for stem in STEMS[100:])
    material = Material.of(Training([Example.of(*p) for p in pairs], text=text), RANKER.settings)
    fitter, _ = learning._fitter(material, 1, np.random.default_rng(0))
    self_train(fitter, 1000, None)

    def proposed(fold):
        (found,) = fitter.candidates(["kanuqqi"], fold, (), relatives=True)
        shares = features.describe(found, ["text rule"])[:, 0]
        return dict(zip(found.lemmas.strings, np.exp(shares))).get("kanuzz", 0)

    assert proposed(ALL) > 0.3
    assert proposed(paradigm_fold("kanuqqi")) < 0.001


def test_context_is_read_only_where_the_prior_leaves_doubt():
    def listed(probabilities, labels):
        scores = np.array(probabilities)
        (found,) = shortlists.shortlist(np.zeros(2, int), "ab", scores, scores, np.zeros((2, 2)))
        return shortlists.with_labels(found, labels, {"a": "a", "b": "b"})

    lists = [
        shortlists.own_lemma(""),
        listed([0.95, 0.05], {}),
        listed([0.6, 0.4], {}),
        listed([0.95, 0.05], {"b": [20, 0]}),
        listed([0.95, 0.05], {"a": [20, 0], "b": [1, 0]}),
    ]
    batch = TokenBatch.of([Example(tuple("wxyz"), position) for position in range(4)])
    passage = Passage(batch, batch.forms, shortlists.Shortlists.of(lists), None)
    entries = settled_entries(passage, SETTLED).tolist()
    assert [e >= 0 and passage.shortlists.lemmas[e] for e in entries] == ["a", False, "b", False]
    contest = Contest.of(passage, np.arange(4))
    assert settled_rows(contest, prior_of(contest)[0])[::2].tolist() == [e >= 0 for e in entries]


def test_a_tokens_window_does_not_show_its_label():
    def window(labels):
        scores, classes = np.array([0.7, 0.3]), np.array([[1, 2], [3, 4]])
        (found,) = shortlists.shortlist(np.zeros(2, int), ["a", "b"], scores, scores, classes)
        both = [
            shortlists.own_lemma(""),
            shortlists.with_labels(found, labels, {"a": "a", "b": "b"}),
        ]
        passage = Passage(
            TokenBatch.of([Example.of("c")]), ["", "c"], shortlists.Shortlists.of(both), None
        )
        return window_keys(Contest.of(passage, np.arange(1)), pointed=False).whole.tolist()

    assert window({"a": [1, 0]}) == window({"b": [1, 0]})


def test_no_labelled_sentence_is_tagged_as_text():
    sentences = [[stem, "x"] for stem in STEMS] * (MIN_TOKENS // len(STEMS))
    text, labelled = RunningText.of(sentences), {(STEMS[0], "x")}
    assert sentences_to_tag([text], labelled) == [s for s in sentences if s[0] != STEMS[0]]
    assert sentences_to_tag([text], set(map(tuple, sentences[:300]))) == []  # too few are left


def test_stored_keys_do_not_follow_python_names(tmp_path):
    @dataclasses.dataclass
    class Renamed:
        second: np.ndarray = dataclasses.field(
            metadata=Lists.__dataclass_fields__["items"].metadata
        )
        first: np.ndarray = dataclasses.field(
            metadata=Lists.__dataclass_fields__["lengths"].metadata
        )

    save_parts(Lists(np.array([0, 1]), np.array([7])), tmp_path)
    loaded = load_parts(Renamed, tmp_path, json.loads((tmp_path / "ranker.json").read_text()))
    assert (loaded.first.tolist(), loaded.second.tolist()) == ([0, 1], [7])


@pytest.mark.parametrize(
    "damage",
    [
        lambda stored: stored.pop("scorer"),
        lambda stored: stored["scorer"].update(features=7),
        lambda stored: stored["scorer"]["features"].append("no such feature"),
        lambda stored: stored["sources"].update(oracle={}),
        lambda stored: stored["knowledge"]["vocabulary"].update(counts="no such array"),
    ],
)
def test_a_stored_ranker_is_checked_as_it_loads(model, tmp_path, damage):
    save_parts(model, tmp_path)
    stored = json.loads((tmp_path / "ranker.json").read_text("utf-8"))
    damage(stored)
    (tmp_path / "ranker.json").write_text(json.dumps(stored))
    with pytest.raises(InputError, match=r"ranker\.json"):
        RANKER.implementation.load(tmp_path)
