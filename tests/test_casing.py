import pytest

import unilemma
from unilemma.lemmatizer.lexicon import Lexicon


def test_lemmas_come_back_in_proper_case(model):
    sentences = [
        ["Bērni", "skrēja"],
        [],
        ["Rīgā", "RĪGĀ", "Liepājā", "NATO"],
        ["Koki", ".", "Skolās"],
        ["rīgā"],
    ]
    assert unilemma.load(model).lemmatize(sentences) == [
        ["bērns", "skriet"],
        [],
        ["Rīga", "Rīga", "Liepāja", "NATO"],
        ["koks", ".", "skola"],
        ["rīga"],
    ]


def test_numbers_addresses_and_unknown_characters_survive(model):
    tokens = [
        "un",
        "1990",
        "3,14",
        "https://example.org/Mājās",
        "a.b@example.org",
        "Ñandut",
        "漢字",
        "🙂",
        "\u200e",
        " ",
    ]
    assert unilemma.load(model).lemmatize([tokens]) == [tokens]


@pytest.mark.parametrize("lemma", ["kirja#kauppa", "राजा#पुत्र"])
def test_a_tables_lemma_is_known_with_compound_marks(lemma):
    assert Lexicon(tables=f"form\t{lemma.replace('#', '')}").source("form", lemma) == "table"


def trained(labelled, system="ranker", **resources):
    """`labelled` is a string of form=lemma items."""
    pairs = [tuple(item.split("=")) for item in labelled.split()]
    return unilemma.train("xx", labelled=pairs, system=system, **resources)


def test_capitals_choose_between_a_forms_labels():
    model = trained("waren=sein waren=sein waren=sein Waren=Ware er=er kauft=kaufen wir=wir")
    found = model.lemmatize([["er", "kauft", "Waren"], ["wir", "waren"], ["Waren", "wir"]])
    assert found == [["er", "kaufen", "Ware"], ["wir", "sein"], ["sein", "wir"]]


@pytest.mark.parametrize("system", ["ranker", "baseline"])
@pytest.mark.parametrize(
    ("labelled", "heading", "lemmas"),
    [
        (
            "new=new workers=worker read=read books=book",
            "NEW WORKERS READ BOOKS",
            "new worker read book",
        ),
        ("및=및", "KBS 및 MBC 및 SBS", "KBS 및 MBC 및 SBS"),
        ("οι=ο νόμοι=νόμος", "ΟΙ ΝΟΜΟΙ", "ο νόμος"),
        ("straßen=straße Bonns=Bonn die=der", "DIE STRASSEN BONNS", "der straße Bonn"),
        ("the=the books=book UN=UN", "the BOOKS , the UN , the BBC", "the book , the UN , the BBC"),
    ],
)
def test_words_in_full_capitals_are_read_as_usual(system, labelled, heading, lemmas):
    assert trained(labelled, system).lemmatize([heading.split()]) == [lemmas.split()]


def test_a_capital_inside_the_form_begins_the_lemma():
    model = trained("uThemba=Themba uSipho=Sipho uZanele=Zanele")
    assert model.lemmatize([["uMandla"], ["ubona", "uMandla"]])[0] == ["Mandla"]


def test_text_in_lower_case_says_nothing_about_names(write):
    text = write("text", "we met clive and clive met us\n" * 20)
    model = trained("we=we met=meet us=us", text=text)
    assert model.lemmatize([["We", "met", "Clive"]]) == [["we", "meet", "Clive"]]


def test_lemmas_of_names_are_in_lower_case_if_the_labels_have_them_so():
    names = [f"{first}{rest}" for first in "BDKM" for rest in ("ana", "oro", "ili")]
    sentences = [[("to", "to"), (name, name.lower())] for name in names]
    model = unilemma.train("xx", labelled=sentences, system="baseline")
    assert model.lemmatize([["to", "Clive"]]) == [["to", "clive"]]


@pytest.mark.parametrize("number", ["-1", "2", "²", "_1"])
def test_a_homonym_number_is_kept_where_known_and_never_invented(write, number):
    numbered = " ".join(
        f"{w}s={w}{number}" for w in ("bank", "rank", "link", "sink", "mark", "park")
    )
    model = trained(f"{numbered} mp3s=mp3", tables=write("t", "आम1\tआमों\nआम2\tआमी\n"))
    forms = ["tanks", "banks", "mp3s", "आमों", "आमी"]
    assert model.lemmatize([forms]) == [["tank", f"bank{number}", "mp3", "आम1", "आम2"]]


def test_a_labelled_acronym_is_not_read_as_the_word_that_it_spells():
    model = trained("us=we us=we US=US the=the")
    assert model.lemmatize([["the", "US"], ["the", "us"]]) == [["the", "US"], ["the", "we"]]


def test_an_override_in_capitals_is_not_read_as_a_heading(model):
    loaded = unilemma.load(model, {"KOKI": "K.O.K.I."})
    assert loaded.lemmatize([["KOKI", "koki"]]) == [["K.O.K.I.", "koks"]]
