import dataclasses
import itertools
import random

import numpy as np
import pytest

from unilemma.core.accuracy import score
from unilemma.core.example import Example
from unilemma.core.running_text import RunningText
from unilemma.core.token_batch import TokenBatch
from unilemma.formats.documents import TextReader
from unilemma.formats.tables import read_tables
from unilemma.sampling.conditions import Labels
from unilemma.sampling.documents import read_running_text
from unilemma.sampling.labels import sample_labels
from unilemma.systems import SYSTEMS
from unilemma.systems.base import Training
from unilemma.systems.ranker import conventions
from unilemma.text.spelling import Spelling

RANKER = SYSTEMS["ranker"].with_settings(self_labelled_words=3000)
STEMS = ["".join(letters) for letters in itertools.product("bdklmst", "aeiou", "lnrp", "aiu")]
random.Random(0).shuffle(STEMS)


def lemmas_of(system, *forms):
    return system.predict([Example.of(form) for form in forms])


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


def share_right(pairs, held_out, **resources):
    """Train on all but the last pairs, and score those."""
    labelled = [Example.of(*pair) for pair in pairs[:-held_out]]
    forms, lemmas = zip(*pairs[-held_out:])
    found = lemmas_of(RANKER.train(Training(labelled, **resources)), *forms)
    return np.mean(np.array(found) == np.array(lemmas))


ROOTS = ["".join(letters) for letters in itertools.permutations("בגדלמנסקר", 3)]
random.Random(0).shuffle(ROOTS)
SYLLABLES = list(itertools.product("가나다라마바사자차카타파", "고노도로모보소조초코토포"))
random.Random(0).shuffle(SYLLABLES)
KINDS_OF_CHANGE = {
    "an infix": [(f"{s[0]}um{s[1:]}", s) for s in STEMS[:200]],
    "reduplication": [(s[:2] + s, s) for s in STEMS[:200]],
    "a stem's vowel": [(f"{s[0]}ö{s[1:]}t", s) for s in STEMS[:200]],
    "mutation": [(f"{s[0]}h{s[1:]}", s) for s in STEMS[:200]],
    "points in forms": [(f"{a}\u05b8{b}\u05b7\u0591{c}ו", a + b + c) for a, b, c in ROOTS[:200]],
    "points in lemmas": [(f"ה{a}{b}{c}", f"{a}\u05b8{b}\u05b7{c}") for a, b, c in ROOTS[:200]],
    # The ending is the last letter of a syllable.
    "letters in syllables": [
        (a + chr(ord(b) + 4), a + b) for a, b in sorted(SYLLABLES, key=lambda s: s[1])
    ],
}


@pytest.mark.parametrize("kind", KINDS_OF_CHANGE)
def test_edits_anywhere_in_the_word(kind):
    assert share_right(KINDS_OF_CHANGE[kind], 24) > 0.9


def test_a_new_spelling_finds_the_lemma_of_a_labelled_word():
    rng = random.Random(1)
    lemmas = ["".join(rng.choices("bdgklmnprst", k=3)) + stem for stem in STEMS[:100]]
    spellings = [(w[:i] + rng.choice("xyz") + w[i + 1 :], w) for i in (1, 3, 5, 2) for w in lemmas]
    assert share_right(spellings, 40) > 0.9


def test_costly_sources_are_dropped_where_they_gain_nothing():
    def sources(pairs):
        return RANKER.train(Training([Example.of(*pair) for pair in pairs])).summary["sources"]

    assert sources([(f"{stem}lar", stem) for stem in STEMS[:200]]) == ["affixes"]
    assert "transducer" in sources(KINDS_OF_CHANGE["an infix"])


def test_a_guess_shares_something_with_its_form():
    labelled = [Example.of(f"{stem}o", "xyz") for stem in STEMS[:100]]
    guesses = RANKER.train(Training(labelled)).rank([Example.of(f"{s}o") for s in STEMS[100:140]])
    assert all("xyz" not in dict(found) for found in guesses)


def test_headwords_settle_what_the_form_cannot():
    rng = random.Random(1)
    pairs = [(f"{stem}ti", stem + rng.choice(["k", "m", "s"])) for stem in STEMS[:200]]
    assert share_right(pairs, 40) < 0.6
    assert share_right(pairs, 40, dictionary=[lemma for _, lemma in pairs]) > 0.9


def noun_or_verb(stem, is_verb, tags=True):
    """`-es` is a noun's plural after `the`, and a verb's ending after `it`."""
    lemma, left, tag = (f"{stem}en", "it", "VERB") if is_verb else (stem, "the", "NOUN")
    return Example((left, f"{stem}es", "."), 1, lemma, tag * tags)


@pytest.mark.parametrize("tags", [True, False])
def test_context_from_the_labels_alone_decides_a_new_form(tags):
    system = RANKER.train(
        Training([noun_or_verb(s, i % 2, tags) for i, s in enumerate(STEMS[:200])])
    )
    tokens = [noun_or_verb(stem, is_verb) for stem in STEMS[300:305] for is_verb in (0, 1)]
    assert system.predict(tokens) == [token.lemma for token in tokens]


def test_without_tags_the_network_is_dropped_where_context_tells_nothing():
    tokens = [noun_or_verb(stem, i % 2, tags=False) for i, stem in enumerate(STEMS[:200])]
    labelled = [token._replace(sentence=("so", *token.sentence[1:])) for token in tokens]
    assert RANKER.train(Training(labelled)).model.chooser.labelled.network is None


def test_the_text_teaches_which_neighbours_go_with_a_tag():
    """Only the text has `my` and `we`, and only before words whose ending shows their tag."""
    rng = random.Random(1)

    def plain(stem, is_verb, left):
        tag, ending = ("VERB", "ing") if is_verb else ("NOUN", "ok")
        return Example((left, stem + ending, "."), 1, stem + ending, tag)

    labelled = [noun_or_verb(stem, i % 2) for i, stem in enumerate(STEMS[:150])]
    labelled += [plain(stem, i % 2, ("the", "it")[i % 2]) for i, stem in enumerate(STEMS[:150])]
    words = (plain(rng.choice(STEMS), i % 2, ("my", "we")[i % 2]) for i in range(4000))
    text = RunningText.of(word.sentence for word in words)
    tokens = [
        noun_or_verb(stem, is_verb)._replace(sentence=(("my", "we")[is_verb], f"{stem}es", "."))
        for stem in STEMS[300:350]
        for is_verb in (0, 1)
    ]
    system = RANKER.train(Training(labelled, text=text))

    def right():
        return sum(found == token.lemma for found, token in zip(system.predict(tokens), tokens))

    assert right() > 80
    system.model.chooser.labelled.text_tagger = None
    assert right() < 65


def test_context_overrules_a_single_label():
    rng = random.Random(1)
    labelled = [noun_or_verb(stem, rng.random() < 0.5) for stem in STEMS[:150] for _ in range(2)]
    system = RANKER.train(Training([*labelled, noun_or_verb(STEMS[300], False)]))
    assert system.predict([noun_or_verb(STEMS[300], True)]) == [f"{STEMS[300]}en"]


def test_given_tags_choose_and_are_not_taken_from_examples():
    tokens = [noun_or_verb(stem, i % 2) for i, stem in enumerate(STEMS[:201])]
    *labelled, new = (Example((token.form,), 0, token.lemma, token.tags) for token in tokens)
    system = RANKER.train(Training(labelled))
    batch = dataclasses.replace(TokenBatch.of([new, new]), tags=["NOUN", "VERB|Tense=Pres"])
    lemmas, numbers, _, _ = system.choose(batch, best_only=True)
    assert [lemmas[number] for number in numbers] == [STEMS[200], f"{STEMS[200]}en"]
    assert system.rank([new._replace(tags="VERB")]) == system.rank([new._replace(tags="NOUN")])


def test_the_estimate_and_the_confidence_match_the_accuracy_where_the_form_cannot_tell():
    rng = random.Random(1)
    pairs = [(f"{stem}ti", stem + rng.choice("kkkm")) for stem in STEMS]
    system = RANKER.train(Training([Example.of(*pair) for pair in pairs[:300]]))
    best = [guesses[0] for guesses in system.rank([Example.of(form) for form, _ in pairs[300:]])]
    accuracy = np.mean([guess.lemma == lemma for guess, (_, lemma) in zip(best, pairs[300:])])
    assert system.calibrated and 0.55 < accuracy < 0.85
    assert np.mean([guess.probability for guess in best]) == pytest.approx(0.75, abs=0.1)
    assert system.summary["cross_validated_accuracy"] == pytest.approx(75, abs=10)


def test_the_estimate_counts_compound_marks():
    rng = random.Random(1)
    cuts = [(a + b, rng.randrange(2, 7)) for a, b in itertools.pairwise(STEMS[:201])]
    labelled = [Example.of(f"{word}ssa", f"{word[:cut]}#{word[cut:]}") for word, cut in cuts]
    labelled += [Example.of(f"{stem}ssa", stem) for stem in STEMS[:210]]
    assert 50 < RANKER.train(Training(labelled)).summary["cross_validated_accuracy"] < 70
