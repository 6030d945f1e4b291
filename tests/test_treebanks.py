"""CoNLL-U, and what FieldWorks exports."""

import contextlib
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import conllu, flextext, lift
from unilemma.core import reading
from unilemma.core.errors import InputError
from unilemma.formats.conllu_block import Block
from unilemma.formats.dictionaries import read_dictionary
from unilemma.formats.inputs import Role, open_input
from unilemma.formats.labels import read_labelled
from unilemma.formats.tables import read_tables
from unilemma.formats.treebanks import passages_of, read_targets, read_treebank
from unilemma.text.spelling import Spelling

LATVIAN = Spelling("lv")
FORM = st.text("ab'\",;=+-@#ā1", min_size=1, max_size=5)


def blocks(file):
    with open_input(file, Role.TREEBANK) as opened:
        return list(map(Block, passages_of(opened)))


def pairs(path):
    return [(e.form, e.lemma) for e in read_labelled([path], LATVIAN, "utf-8").entries]


def test_which_treebank_words_are_targets(write):
    text = conllu("_/_ ler/_ По-добър/по-добър Kirjakaupassa/kirja#kauppa #/# 90\u00a0000/x")
    text = (
        "# text\n1-2\tab"
        + "\t_" * 8
        + "\n"
        + text.replace("\n3\t", "\n2.1\te" + "\t_" * 8 + "\n3\t")
    )
    path = write("a.conllu", text.replace("6\t90\t_\t_\t_\t_\t_\t_\t_\n7\t000", "6\t90 000"))
    targets = list(read_targets([path], LATVIAN, skip_hyphens=True))
    assert [(t.form, t.lemma) for t in targets] == [
        ("_", "_"),
        ("kirjakaupassa", "kirja#kauppa"),
        ("#", "#"),
        ("90 000", "x"),
    ]
    assert targets[1].left == ("_", "ler", "по-добър")
    assert len(list(read_targets([path], LATVIAN, skip_hyphens=False))) == 5


@pytest.mark.parametrize(
    ("line", "cause"), [("2\ta\tb\n", "columns, not 3"), ("2 a b\n", "expected a word number")]
)
def test_a_malformed_treebank_names_the_line(write, line, cause):
    with pytest.raises(InputError, match=f"a.conllu, line 3: .*{cause}"):
        list(read_targets([write("a.conllu", conllu("a/a") + line)], LATVIAN, True))


@given(
    st.lists(st.lists(FORM, min_size=1, max_size=4), min_size=1, max_size=4),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.integers(1, 200),
)
def test_conllu_is_written_back_as_it_came(tmp_path_factory, sentences, ending, chunk):
    def content(lemma):
        rows = conllu(*(" ".join(f"{form}/{lemma}" for form in s) for s in sentences))
        return f"\ufeff# a\n{rows}\n#".replace("\n", ending)

    path = tmp_path_factory.getbasetemp() / "any.conllu"
    path.write_bytes(content("_").encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reading, "CHUNK_BYTES", chunk)
        found = blocks(path)
    assert "".join(b.with_lemmas(["ļ"] * len(b.forms)) for b in found) == content("ļ")
    assert [s for b in found for s in b.by_sentence(b.forms)] == sentences
    assert [[row[1] for row in s.words] for b in found for s in b.sentences()] == sentences


LINES = [
    conllu("a/b")[:-1],
    "2\tc" + "\t_" * 8,
    "1-2\td" + "\t" * 8,
    "\n",
    "\r",
    "\t",
    "#",
    " ",
    "1",
]


@given(st.lists(st.sampled_from(LINES), max_size=12).map("".join))
def test_any_conllu_is_refused_or_keeps_its_bytes(rest):
    content = conllu("a/b") + rest
    with contextlib.suppress(InputError):
        found = blocks(io.StringIO(content, newline=""))
        lemmas = [[row[2] for s in block.sentences() for row in s.words] for block in found]
        assert "".join(map(Block.with_lemmas, found, lemmas)) == content


def test_conllu_plus_names_its_columns(write):
    def content(lemma):
        return f"# global.columns = ID FORM UPOS X:Y LEMMA\r\n1\tkoki\tNOUN\t*\t{lemma}\r\n\r\n"

    path = write("plus", content("koks"))
    assert [(e.form, e.lemma, e.tags) for e in read_targets([path], LATVIAN, True)] == [
        ("koki", "koks", "NOUN")
    ]
    (block,) = blocks(path)
    assert (block.tags(), block.with_lemmas(["x"])) == (["NOUN"], content("x"))
    with pytest.raises(InputError, match="no LEMMA column"):
        blocks(write("plus", "# global.columns = ID FORM\n1\tkoki\n"))[0].with_lemmas(["x"])
    with pytest.raises(InputError, match="must be the first line"):
        blocks(write("joined", conllu("a/b") + content("koks")))


@pytest.mark.parametrize("chunk", [10, 1000])
def test_a_range_of_sentences(write, monkeypatch, chunk):
    monkeypatch.setattr(reading, "CHUNK_BYTES", chunk)
    path = write("a.conllu", "".join(f"# text = {c}\n{conllu(f'{c}/x')}" for c in "abcd"))
    for wanted, expected in ("1-2", "ab"), ("3-", "cd"), ("2-2", "b"), ("4-9", "d"):
        found = read_treebank(f"{path}#sentences={wanted}")
        assert [s.comments for s in found] == [[f"# text = {c}"] for c in expected]
    for wanted, cause in ("5-", "only 4 sentences"), ("0-2", "looks like"), ("3-2", "looks like"):
        with pytest.raises(InputError, match=cause):
            list(read_treebank(f"{path}#sentences={wanted}"))


def test_a_sentence_knows_its_tokens(write):
    rows = conllu("zu/zu dem/der Haus/Haus ./.").replace("_\n4", "SpaceAfter=No\n4")
    (sentence,) = read_treebank(write("a.conllu", "1-2\tzum" + "\t_" * 8 + "\n" + rows))
    assert sentence.text == "zum Haus."
    assert [token.words for token in sentence.tokens()] == [("zu", "dem"), ("Haus",), (".",)]


def test_typos_are_not_learned_but_the_study_keeps_them(write):
    path = write(
        "a.conllu",
        "1\tMarla\tMarlaQuint\tX\t_\t_\t0\troot\t_\t_\n2\tQuint\t_\tX\t_\t_\t1\tgoeswith\t_\t_\n"
        "3\tthen\tthan\tX\t_\tTypo=Yes\t1\tdep\t_\t_\n4\tran\trun\tX\t_\t_\t1\tdep\t_\t_\n",
    )
    assert pairs(path) == [("ran", "run")]
    assert [word.form for word in read_targets([path], LATVIAN, True)] == ["marla", "then", "ran"]


def test_a_file_without_lemmas_adds_its_sentences(write):
    files = write("a.conllu", conllu("a/b c/_")), write("b.conllu", conllu("d/_"))
    assert read_labelled(files, LATVIAN, "utf-8").sentences == [("a", "c"), ("d",)]
    with pytest.raises(InputError, match=r"b\.conllu: no word has a lemma"):
        pairs(files[1])


def test_flex_gives_each_word_its_stem(write):
    path = write("a.flextext", flextext('" Nakoki/na-+koks+-i ke/=ke ūdenskoks/ūdens+koks tur ,"'))
    assert pairs(path) == [('"', '"'), ("Nakoki", "koks"), ("ke", "ke"), (",", ","), ('"', '"')]
    assert [s.text for s in read_treebank(path)] == ['"Nakoki ke ūdenskoks tur,"']


def test_the_writing_system_is_the_vernacular_or_is_asked_for(write):
    def with_second(lang):
        second = f'<word><item type="txt" lang="{lang}">коки</item>'
        return write("a.flextext", flextext("koki/koks").replace("<word>", second))

    assert pairs(with_second("lv-fonipa")) == [("koki", "koks")]
    with pytest.raises(InputError, match=r"several writing systems \(lv, lv-Cyrl\).*#lang=lv"):
        pairs(with_second("lv-Cyrl"))
    assert pairs(f"{with_second('lv-Cyrl')}#lang=lv") == [("koki", "koks")]


def test_xml_entities_are_not_resolved(write):
    secret = write("secret.txt", "hidden")
    head = f'<!DOCTYPE document [<!ENTITY e SYSTEM "{secret.as_uri()}">]><document'
    content = flextext("koki/koks").replace("<document", head).replace("koki", "koki&e;")
    assert pairs(write("a.flextext", content)) == [("koki", "koks")]


def test_lift_gives_headwords_and_their_variants(write):
    def form(text):
        return f'<form lang="lv"><text>{text}</text></form>'

    path = write(
        "a.lift",
        lift(
            ("kok", f"<citation>{form('koks')}</citation><variant>{form('koc')}</variant>"),
            ("-i", '<trait name="morph-type" value="suffix"/>'),
            ("būt", f"<sense><example>{form('tur ir')}</example></sense>"),
            ("ir", '<relation ref="būt"><trait name="variant-type" value="Irregular"/></relation>'),
        ),
    )
    dictionary = read_dictionary([path], LATVIAN, "utf-8")
    assert dictionary.headwords == ["koks", "būt"]
    expected = {"kok": "koks", "koc": "koks", "ir": "būt"}
    for source in (path, dictionary.variants):
        assert read_tables([source], LATVIAN).unambiguous() == expected
