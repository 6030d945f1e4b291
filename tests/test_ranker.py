import itertools
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from test_algorithms import WORD
from unilemma.core.accuracy import score
from unilemma.core.example import Example
from unilemma.core.running_text import RunningText
from unilemma.formats.documents import TextReader
from unilemma.formats.tables import read_tables
from unilemma.sampling.conditions import Labels
from unilemma.sampling.documents import read_running_text
from unilemma.sampling.labels import sample_labels
from unilemma.systems import SYSTEMS
from unilemma.systems.base import Training
from unilemma.systems.ranker import conventions
from unilemma.systems.ranker.cutter import Clues
from unilemma.systems.ranker.edits import Edits
from unilemma.systems.ranker.hashing import Words, best_within, hashes
from unilemma.systems.ranker.vocabulary import Vocabulary
from unilemma.text.spelling import Spelling

RANKER = SYSTEMS["ranker"].with_settings(self_labelled_words=3000)
STEMS = ["".join(letters) for letters in itertools.product("bdklmst", "aeiou", "lnrp", "aiu")]
random.Random(0).shuffle(STEMS)


def lemmas_of(system, *forms):
    return system.predict([Example.of(form) for form in forms])


@given(WORD, st.integers(0, 10))
def test_stems_and_suffixes_hash_like_the_strings(word, cut):
    cut = min(cut, len(word))
    words, parts = Words([word]), hashes([word[: len(word) - cut], word[len(word) - cut :]])
    assert [words.stems[0, cut], words.suffixes[0, cut]] == list(parts)


@given(st.lists(st.tuples(WORD, WORD), min_size=1, max_size=5))
def test_rules_rebuild_the_lemma(pairs):
    pairs = [*pairs, *((f"ne{stem}s", stem) for stem in STEMS[:3])]
    edits = Edits.learn(pairs)
    found, (forms, lemmas), rows = edits.analyse(pairs), zip(*pairs), np.arange(len(pairs))
    assert list(map(edits.apply_prefix, forms, found.prefix_rules)) == found.bases
    assert edits.apply(found.bases, rows, found.rules) == list(lemmas)
    assert edits.apply(forms, rows, found.direct_rules) == list(lemmas)


def test_best_within():
    groups, scores = np.array([1, 0, 1, 0, 1]), np.array([-5.0, 2, 9, 3, 0])
    assert best_within(groups, scores, 2).tolist() == [3, 1, 2, 4]


def test_a_lesson_leaves_out_endings_that_came_after_the_network():
    edits = Edits.learn([("cats", "cat"), ("mice", "mouse")])
    vocabulary = Vocabulary.learn(RunningText.of([["cats"]]), str.lower)[0]
    vocabulary.endings = edits.endings.copy()
    words, rules = (
        Words(["dogs", "geese"]),
        edits.analyse([("dogs", "dog"), ("geese", "goose")]).rules,
    )
    assert Clues.learn(words, vocabulary).lesson(words, rules, vocabulary).learnable.tolist() == [0]


def test_marks_and_hyphens():
    pairs = [(f"{a}{b}n", f"{a}#{b}") for a, b in itertools.pairwise(STEMS[:9])] + [
        ("#", "#"),
        ("x", "x_y"),
    ]
    assert conventions.compound_marks(pairs) == "#"
    assert conventions.without_marks("eu#maa#raja", "eu-maarajan", "#") == "eu-maaraja"
    assert conventions.without_marks("#", "#", "#") == "#"


def test_the_tables_citation_form_gives_way_to_the_users():
    tables = {
        f"{stem}{ending}": (f"{stem}mak",) for stem in STEMS[:200] for ending in ("dı", "yor", "sa")
    }
    labelled = [Example.of(f"{stem}dı", stem) for stem in STEMS[:20]]
    system = RANKER.train(Training(labelled, tables=tables))
    assert lemmas_of(system, f"{STEMS[99]}yor", f"{STEMS[300]}sa") == [STEMS[99], STEMS[300]]


def test_prefixes_are_learned():
    labelled = [
        Example.of(p + stem, f"ku{stem}")
        for stem, p in zip(STEMS[:300], itertools.cycle(["wana", "tuli", "ku"]))
    ]
    assert lemmas_of(
        RANKER.train(Training(labelled)), f"wana{STEMS[400]}", f"tuli{STEMS[401]}"
    ) == [f"ku{s}" for s in STEMS[400:402]]


def test_compounds_get_the_users_marks():
    rng, parts = random.Random(1), STEMS[:80]
    compounds = [tuple(rng.sample(parts, 2)) for _ in range(900)]
    simple = [a + b[::-1] for a, b in zip(STEMS[100:260], STEMS[260:])]
    labelled = [Example.of(f"{a}{b}ssa", f"{a}#{b}") for a, b in compounds[:150]]
    labelled += [Example.of(f"{word}ssa", word) for word in simple[:150] + parts[:30]] + [
        Example.of("#", "#")
    ]
    text = RunningText.of(
        [word, f"{word}ssa"] for word in parts * 9 + simple + list(map("".join, compounds))
    )
    system = RANKER.train(Training(labelled, text=text))
    a, b = compounds[-1]
    assert lemmas_of(system, f"{a}{b}ssa", f"{simple[-1]}ssa", "#") == [f"{a}#{b}", simple[-1], "#"]


def test_labelled_contexts_settle_a_form_with_two_lemmas():
    labelled = [Example.of("saw", "see", ["we"]), Example.of("saw", "saw", ["the"])] * 10
    labelled += [Example.of(f"{stem}s", stem) for stem in STEMS[:30]]
    system = RANKER.train(Training(labelled, text=RunningText.of([["we", "go", "the", "way"]] * 5)))
    assert system.predict([example.unlabelled() for example in labelled[:2]]) == ["see", "saw"]


@pytest.mark.parametrize(
    ("given", "floor"),
    [
        ("labels", 60),
        ("tables", 80),
        ("labels tables", 85),
        ("labels text", 85),
        ("tables text", 88),
    ],
)
def test_works_with_some_of_the_resources(data, words, given, floor):
    spelling = Spelling("qaa")
    training = Training(
        sample_labels(words["train"], Labels("types", 400)) if "labels" in given else (),
        tables=read_tables([data["tables"]], spelling).lemmas if "tables" in given else {},
        text=read_running_text([data["text"]], TextReader.learn(spelling), 1, 1)
        if "text" in given
        else None,
    )
    predicted = RANKER.train(training).predict(words["dev"])
    assert next(score(words["dev"], predicted, {})).accuracy > floor


def test_text_alone_shows_regular_endings():
    text = RunningText.of([stem, f"{stem}lar", f"{stem}da"] for stem in STEMS)
    assert lemmas_of(RANKER.train(Training(text=text)), f"{STEMS[0]}lar", STEMS[1]) == STEMS[:2]


@pytest.mark.parametrize(
    "training",
    [
        Training([Example.of("cats", "cat")]),
        Training([Example.of("cats", "cat"), Example.of(".", ".")], text=RunningText.of([["."]])),
        Training(tables={"cats": ("cat",)}),
        Training(tables={"cats": ("cat",)}, text=RunningText.of([["cats"]])),
    ],
)
def test_the_least_possible_data_still_gives_a_model(training):
    assert lemmas_of(RANKER.train(training), "cats", "12") == ["cat", "12"]
