import io
import pickle
import random
import unicodedata

import pytest

import unilemma
from support import tabs
from unilemma.formats.conllu import format_sentence
from unilemma.lemmatizer.raw_scoring import score_raw
from unilemma.text.spelling import Spelling
from unilemma.text.tokens import Token
from unilemma.text.variants import Variants

GERMAN = [
    Token("Er", ("Er",)),
    Token("geht", ("geht",)),
    Token("zum", ("zu", "dem")),
    Token("Café", ("Café",), False),
    Token(",", (",",)),
    Token("gibts", ("gibt", "s"), False),
    Token(".", (".",)),
]
LEMMAS = ["er", "gehen", "zu", "der", "Café", ",", "geben", "es", "."]


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    folder = tmp_path_factory.mktemp("german")
    (folder / "labels.conllu").write_text(format_sentence(GERMAN, LEMMAS), "utf-8")
    unilemma.train("de", labelled=folder / "labels.conllu", system="baseline", output=folder / "m")
    return folder / "m"


def test_offsets_index_the_text_as_it_was_given(german):
    text = "\ufeffEr ge\u00adht zum  Cafe\u0301. Gibts\r\n\n\U0001f600 geht"
    sentences = unilemma.load(german).annotate(text)
    assert [[(w.form, w.lemma, text[w.start : w.end]) for w in s] for s in sentences] == [
        [
            ("Er", "er", "Er"),
            ("ge\u00adht", "gehen", "ge\u00adht"),
            ("zu", "zu", "zum"),
            ("dem", "der", "zum"),
            ("Cafe\u0301", "Café", "Cafe\u0301"),
            (".", ".", "."),
        ],
        [("Gibt", "geben", "Gibt"), ("s", "es", "s")],
        [("😀", "😀", "😀"), ("geht", "gehen", "geht")],
    ]
    first = sentences[0]
    assert first.text == text[first.start : first.end] == "Er ge\u00adht zum  Cafe\u0301."
    assert first.tokens[2:4] == [GERMAN[2], Token("Cafe\u0301", ("Cafe\u0301",), False)]
    assert (first[1].source, sentences[2][0].source) == ("labelled", "copied")
    assert pickle.loads(pickle.dumps(first)).text == first.text


def test_annotate_takes_only_text(german):
    model = unilemma.load(german)
    assert model.annotate(" \n\u200e") == []
    with pytest.raises(unilemma.InputError, match="must be a string"):
        model.annotate(None)


def test_raw_scores_are_those_of_the_shared_tasks_scorer(german, write):
    from udtools import udeval

    def loaded(text):
        rows = (line.split("\t") for line in text.split("\n")[:-1])
        trees = ([*r[:6], str(int(r[0]) - 1), *r[7:]] if r[0].isdigit() else r for r in rows)
        return udeval.load_conllu(io.StringIO(tabs(trees)), "", {})

    others = [Token("zum", ("zum",)), Token("zum", ("zu", "m")), Token("Er", ("E", "r"), False)]
    others += [Token("geht.", ("geht", ".")), Token("gibt", ("gibt",), False), Token("s", ("s",))]
    generator, gold = random.Random(1), ""
    for _ in range(200):
        tokens = [*generator.choices(GERMAN + others, k=6), GERMAN[-1]]
        gold += format_sentence(tokens, generator.choices([*LEMMAS, "_"], k=14))
    model = unilemma.load(german)
    text = " ".join(line[9:] for line in gold.splitlines() if line.startswith("# text"))
    found = (format_sentence(s.tokens, [w.lemma for w in s]) for s in model.annotate(text))
    theirs = udeval.evaluate(loaded(gold), loaded("".join(found)))
    ours = score_raw(model, [write("gold.conllu", gold)])
    assert list(ours) == ["sentences", "tokens", "words", "lemmas"]
    for metric, score in ours.items():
        other = theirs[metric.title()]
        assert score[1:] == (other.correct, other.gold_total, other.system_total)
        assert 0 < score.f1 == pytest.approx(100 * other.f1) and score.f1 < 100


@pytest.mark.parametrize(
    ("labels", "tables", "text", "lemmas"),
    [
        ("δʼ=δέ", "", "δ’ δ᾽ δ'", "δέ δέ δέ"),
        ("Demrad'da=Demrad da=de", "", "Demrad’da", "Demrad"),
        ('ארה"ב=ארצות', "", "ארה״ב", "ארצות"),
        ("e-posti=e-post", "", "e‑posti", "e-post"),
        ("می\u200cروم=رفت", "", "میروم مي\u200cروم ميـروم", "رفت رفت رفت"),
        ("дома=дом", "идти=шёл идти=шла", "шел дóма дoмa", "идти дóма дом"),
        ("шел=идти", "", "шёл", "идти"),
        ("كتبت=كتب", "", "كَتَبَتْ", "كتب"),
        ("oʻgʻlim=oʻgʻil maʼnosi=maʼno", "", "o'g'lim ma'nosi", "oʻgʻil maʼno"),
        ("كتابي=كتاب", "", "كتابى على", "كتاب على"),
        ("σου=εσύ", "", "λόγος", "λόγος"),
        ("filles=fille", "", "ﬁlles", "fille"),
        ("e\u0301te\u0301s=e\u0301te\u0301", "", "étés", "e\u0301te\u0301"),
    ],
)
def test_a_variant_finds_its_known_form(write, labels, tables, text, lemmas):
    files = {
        role: write(f"{role}.tsv", tabs(pair.split("=") for pair in pairs.split()))
        for role, pairs in {"labelled": labels, "tables": tables}.items()
        if pairs
    }
    folder = files["labelled"].with_name("model")
    unilemma.train("xx", **files, system="baseline", output=folder)
    assert [word.lemma for word in unilemma.load(folder).annotate(text)[0]] == lemmas.split()


def test_a_mark_that_tells_words_apart_is_no_variant():
    known = {"får": ["få"], "far": ["far"], "går": ["gå"], "gar": ["gar"], "står": ["stå"]}
    assert Variants.learn(Spelling("sv"), [known], []).form("star", known.__contains__) == "star"


@pytest.mark.parametrize(
    "usual, rare",
    [("caf\u00e9", "cafe\u0301"), ("cafe\u0301", "caf\u00e9"), ("cafe", "ca\u00adfe")],
)
def test_a_lemma_that_is_written_in_two_ways_gets_the_commoner(write, usual, rare):
    rows = f"form\tlemma\ncafen\t{rare}\ncafes\t{usual}\ncafer\t{usual}\n"
    model = unilemma.train("xx", labelled=write("labels.tsv", rows), system="baseline")
    assert model.lemmatize([["cafen", "cafes"]]) == [[usual, usual]]


def test_new_lemmas_are_decomposed_only_if_the_labels_are():
    for form in "NFC", "NFD":
        variants = Variants.learn(Spelling("fr"), [], [unicodedata.normalize(form, "été")])
        assert variants.written("élève") == unicodedata.normalize(form, "élève")


def test_the_spacy_component_in_two_processes(german):
    import spacy

    import unilemma.spacy_component  # noqa: F401 (an installed package's entry point does this)

    nlp = spacy.blank("de")
    nlp.add_pipe("unilemma", config={"model": str(german)})
    texts = ["Er geht zum Café.\n\nEr  geht", "", "geht z.B."] * 4
    expected = [
        ["er", "gehen", "zu der", "Café", ".", "\n\n", "er", " ", "gehen"],
        [],
        ["gehen", "z.B."],
    ]
    assert [token.lemma_ for token in nlp(texts[0])] == expected[0]
    docs = nlp.pipe(texts, n_process=2, batch_size=3)
    assert [[token.lemma_ for token in doc] for doc in docs] == expected * 4
    assert [token.lemma_ for token in pickle.loads(pickle.dumps(nlp))("geht")] == ["gehen"]
