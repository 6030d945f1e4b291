import pytest

import unilemma
from unilemma.lemmatizer.lemmatizer import Lexicon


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
