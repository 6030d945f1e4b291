import itertools
import json
import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from unilemma.systems.hmam.aligner import GAP, align
from unilemma.systems.hmam.network import CONTROLS, STEP, STOP, oracle
from unilemma.systems.lemming.edit_trees import (
    Match,
    Replacement,
    apply_tree,
    build_tree,
    tree_from_json,
)
from unilemma.systems.neural.beam import END, beam_search
from unilemma.systems.neural.hardware import take_turn

WORD = st.text(
    st.sampled_from("abcā#") | st.characters(exclude_categories=["Cs", "Cc"]),
    min_size=1,
    max_size=10,
)


@given(WORD, WORD)
def test_an_edit_tree_rebuilds_its_lemma(form, lemma):
    tree = build_tree(form, lemma, {})
    assert apply_tree(tree, form) == lemma
    assert tree_from_json(json.loads(json.dumps(tree))) == tree


def test_an_edit_tree_carries_over_to_other_words():
    tree = build_tree("umgeschaut", "umschauen", {})
    prefix = Match(0, 2, Replacement("", ""), Replacement("ge", ""))
    assert tree == Match(4, 1, prefix, Replacement("t", "en"))
    assert [apply_tree(tree, w) for w in ("angebaut", "gebaut", "anget")] == ["anbauen", None, None]


SYMBOLS = st.lists(st.integers(CONTROLS, CONTROLS + 3), min_size=1, max_size=7)


@given(st.lists(st.tuples(SYMBOLS, SYMBOLS), min_size=1, max_size=12))
def test_oracle_actions_rebuild_the_lemma(pairs):
    for (form, lemma), columns in zip(
        pairs, align(pairs, 2, np.random.default_rng(0)), strict=True
    ):
        assert [read for read, _ in columns if read != GAP] == form
        *actions, last = oracle(columns)
        assert [action for action in actions if action != STEP] == lemma
        assert (actions.count(STEP), last) == (len(form) + 1, STOP)


def test_the_aligner_finds_a_prefix_and_a_suffix():
    stems = [list(stem) for stem in itertools.permutations(range(1, 7), 3)]
    pairs = [([8, *stem, 9], stem) for stem in stems] + [(stem, stem) for stem in stems]
    aligned = align(pairs, 30, np.random.default_rng(0))
    assert aligned[0] == [(8, GAP), (1, 1), (2, 2), (3, 3), (9, GAP)]


class Chain:
    """For each word, a table of log P(next symbol | previous symbol); the last row starts it."""

    def __init__(self, tables):
        self.tables, self.words = tables, torch.arange(len(tables))
        self.previous = torch.full((len(tables),), -1)

    def log_probabilities(self):
        return self.tables[self.words, self.previous]

    def extend(self, parents, symbols, words):
        self.words, self.previous = self.words[parents], symbols


def random_tables(seed):
    generator = torch.Generator().manual_seed(seed)
    return (2 * torch.randn(24, 4, 3, generator=generator)).log_softmax(-1)


@given(st.integers(0, 10_000), st.booleans())
def test_a_beam_of_one_is_greedy(seed, normalise):
    tables = random_tables(seed)
    for table, found in zip(tables, beam_search(Chain(tables), torch.full((24,), 6), 1, normalise)):
        path = [-1]
        while path[-1] != END and len(path) <= 6:
            path.append(int(table[path[-1]].argmax()))
        assert [h.symbols for h in found] == ([path[1:-1]] if path[-1] == END else [])


@given(st.integers(0, 10_000), st.booleans())
def test_a_wide_beam_that_ends_early_still_finds_the_best(seed, normalise):
    tables = random_tables(seed)
    limits = torch.tensor([1, 3, 4, 4] * 6)
    for table, limit, found in zip(
        tables, limits, beam_search(Chain(tables), limits, 64, normalise)
    ):
        best = -math.inf
        for length in range(limit):
            for path in itertools.product((1, 2), repeat=length):
                total = sum(float(table[step]) for step in itertools.pairwise((-1, *path, END)))
                best = max(best, total / (length + 1 if normalise else 1))
        assert found[0].score == pytest.approx(best, abs=1e-5)


def test_jobs_take_turns_at_the_cards(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert [take_turn() for _ in range(3)] == [0, 1, 2]
