import bz2
import gzip

import pytest
import sacremoses
from hypothesis import given
from hypothesis import strategies as st

from support import cli, dump, page, run_capped
from unilemma.core import reading
from unilemma.formats import documents as text
from unilemma.formats import wikitext
from unilemma.text.moses import MosesTokenizer, most_sentences, split_sentences
from unilemma.text.spelling import Spelling


@pytest.fixture
def sentences(write):
    def run(content, language="sv", *options):
        path = write("input", content)
        return cli("sentences", "--language", language, path, *options).stdout.splitlines()

    return run


@pytest.mark.parametrize(
    ("language", "written", "normal"),
    [
        ("tr", "İnekler Işıklar", "inekler ışıklar"),
        ("tur", "KUŞ ILIK", "kuş ılık"),
        ("ro", "Ţări şi", "țări și"),
        ("ru", "доро\u0301га й", "дорога й"),
        ("lv", "Ri\u0304ga\u0304", "rīgā"),
        ("es", "cancio\u0301n", "canción"),
        ("cs", "\u200ekni\u00adha", "kniha"),
    ],
)
def test_spelling(language, written, normal):
    assert Spelling(language)(written) == normal


@pytest.mark.parametrize(
    ("language", "sentence", "tokens"),
    [
        ("ru", "Это доро\u0301га домой.", "Это дорога домой ."),
        ("fi", "Hän asuu USA:ssa.", "Hän asuu USA:ssa ."),
        ("tr", "1990'da Ankara'da, 'evet' dedi.", "1990'da Ankara'da , ' evet ' dedi ."),
        ("quc", "Ri k'iche', ka:n: ọ̀rẹ́!", "Ri k'iche' , ka:n : ọ̀rẹ́ !"),
        ("ta", "தமிழ் மொழி.", "தமிழ் மொழி ."),
        (
            "xx",
            "See https://example.org/a?b=1, a.b@example.org.",
            "See https://example.org/a?b=1 , a.b@example.org .",
        ),
        ("pl", 'A & B <c> "d"', 'A & B < c > " d "'),
    ],
)
def test_tokens(sentences, language, sentence, tokens):
    assert sentences(sentence, language) == [tokens]


def test_marks_are_learned_from_forms_but_not_from_noise():
    assert MosesTokenizer.learn("xx", ["a=b", "tz'", "'an"])("'an x=y tz'.") == [
        "'an",
        "x=y",
        "tz'",
        ".",
    ]
    noisy = ["a=b", *(f"w{'o' * n}rd" for n in range(600))]
    assert MosesTokenizer.learn("xx", noisy)("x=y") == ["x", "=", "y"]


@given(st.lists(st.text('abAB12.,!?()"-%$', min_size=1, max_size=6), min_size=1, max_size=8))
def test_tokens_are_those_of_sacremoses(chunks):
    sentence = " ".join(chunks)
    assert MosesTokenizer("sv")(sentence) == MOSES.tokenize(sentence, escape=False)


MOSES = sacremoses.MosesTokenizer("sv")
PROSE = st.text(st.characters(exclude_categories=["Cc", "Cs"]) | st.sampled_from(" .!'A"))


@given(PROSE)
def test_no_character_is_lost_or_added(paragraph):
    tokens = [token for sentence in MosesTokenizer("xx").split(paragraph) for token in sentence]
    assert "".join(tokens) == "".join(paragraph.split())
    assert len(split_sentences(paragraph, "xx")) <= most_sentences(paragraph)


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("bg", ["Живее в гр. София.", "Той е проф. Иванов."]),
        ("et", ["Vt. Tartu lk. 5.", "Ta ütles: „Tere.“", "„Jah!“", "Nii."]),
        ("lv", ["Dzimis 1990. gadā.", "To teica J. Kalns?", "Jā…", "Labi"]),
        ("hi", ["यह घर है।", "वह पेड़ है।"]),
    ],
)
def test_sentence_boundaries(language, expected):
    assert split_sentences(" ".join(expected), language) == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("Berget är {{formatnum:812}} meter högt ({{okänd}}).", ["Berget är 812 meter högt ."]),
        ("Hon såg [[Resan: Del två|filmen]] igår.", ["Hon såg filmen igår ."]),
        ("En [katt|kattens]] svans.", ["En kattens svans ."]),
        ("Se [[Resan: Del två]].", ["Se Resan : Del två ."]),
        ("[[Fil:A.jpg|mini|En [[katt]]]][[Katt]]er.[[Kategori:Djur|K]][[en:Cat]]", ["Katter ."]),
        ("Han talar [[O:dham]] i [[S:t Paul]] nu.", ["Han talar O:dham i S:t Paul nu ."]),
        ("-{Linux}- är -{zh-hans:bra;zh-hant:god}- -{H|a=>b}-.", ["Linux är bra ."]),
        ("__БЕЗСАДРЖАЈА__ En __目次__ rad.", ["En rad ."]),
        ("En rad.\n[[К:Foo|key]]\n[[К:Bar]] [[wikt:bar]]", ["En rad ."]),
        ("En [[K:Djur|nyckel]] rad.", ["En rad ."]),
        ("En <code>x</code> &#xD800;rad, 1 &lt; 2.", ["En rad , 1 < 2 ."]),
        ("== Rubrik ==\nEn <math>x^2</math> rad.<ref>Källa</ref>\n* lista", ["En rad ."]),
    ],
)
def test_markup(sentences, markup, expected):
    assert sentences(dump(page(markup))) == expected


@pytest.mark.parametrize(
    "encode", [str.encode, lambda s: s.encode("utf-16"), lambda s: bz2.compress(s.encode())]
)
def test_pages_are_chosen_by_namespace_not_title(sentences, encode):
    redirect = page("#OMDIRIGERING Ö").replace("<revision>", "<redirect/><revision>")
    pages = (
        page("Ön.", "Mallorca"),
        page("Film.", "Resan: Del två"),
        page("Nej.", "Mall:X", 10),
        redirect,
    )
    assert sentences(encode(dump(*pages))) == ["Ön .", "Film ."]


@pytest.mark.parametrize("damage", ["inside a stream", "between streams", "flipped"])
def test_a_damaged_dump_stops_and_keeps_the_old_output(write, damage):
    lines = dump(*(page(f"Rad {n}.") for n in range(3))).splitlines(keepends=True)
    whole, last = (
        b"".join(bz2.compress(line.encode()) for line in part) for part in (lines[:-1], lines[-1:])
    )
    content = {
        "inside a stream": whole + last[:-20],
        "between streams": whole,
        "flipped": whole[:60] + b"xx" + whole[62:] + last,
    }
    path, output = write("wiki.xml.bz2", content[damage]), write("out.txt", "mine")
    message = cli("sentences", "--language", "sv", path, "--output", output, fails=True).stderr
    assert str(path) in message and ("cut short" in message or "damaged" in message)
    assert output.read_text() == "mine" and len(list(output.parent.iterdir())) == 2


@pytest.mark.parametrize(
    "markup",
    [
        "{{a|" * 50_000,
        "[[a|" * 50_000,
        "<!-- " * 50_000,
        "[http://a " * 50_000,
        "<ref " * 50_000,
        "a" * (wikitext.MAX_PAGE_LENGTH + 1),
    ],
    ids=range(6),
)
def test_a_page_past_the_limits_is_a_counted_skip(write, markup):
    path = write("wiki.xml", dump(page(markup), page("Kvar.")))
    limits = {"RLIMIT_DATA": 1 << 30, "RLIMIT_CPU": 30}
    done = run_capped(limits, "sentences", "--language", "sv", path)
    assert done.stdout == "Kvar .\n"
    assert "Skipped 1 page" in done.stderr


@pytest.mark.parametrize(
    ("opening", "repeated"),
    [
        ("", "="),
        ("", "&#61;"),
        ("==", "\u00a0"),
        ("", "<math>"),
        ("", "&lt;code&gt;"),
        ("", "&lt;syntaxhighlight "),
        ("[//", "a"),
        ("[[", "/"),
        ("[http://a", " "),
        ("<br " * 1500, "a"),
        ("<<ref " * 700, "a"),
    ],
    ids=range(11),
)
def test_markup_that_is_never_closed_does_not_stall_a_dump(write, opening, repeated):
    path = write("wiki.xml", dump(page(f"Kvar.\n{opening}{repeated * 100_000}b")))
    done = run_capped({"RLIMIT_CPU": 30}, "sentences", "--language", "sv", path)
    assert done.stdout.startswith("Kvar .\n")


@pytest.mark.parametrize("repeated", ["🇸", "\u0f73", "\u0651\u0591", "a-", "。"], ids=ascii)
def test_a_long_line_without_a_space_does_not_stall_the_tokenizer(write, repeated):
    path = write("text.txt", f"Kvar.\n{repeated * 100_000}")
    done = run_capped({"RLIMIT_CPU": 20}, "sentences", "--language", "sv", path)
    assert done.returncode == 0 and done.stdout.startswith("Kvar .\n")


def test_plain_text_as_people_save_it(sentences):
    clean = sentences("Två ord.\nEn rad.\n")
    assert clean == ["Två ord .", "En rad ."]
    assert sentences("\ufeffTva\u030a\u00a0ord.  \r\n\r\nEn rad.") == clean
    assert sentences(gzip.compress("Två ord.\rEn rad.\r".encode())) == clean
    assert sentences("Två ord.\nEn rad.".encode("utf-16"), "sv", "--encoding", "utf-16") == clean


@pytest.mark.parametrize(("encoding", "line"), [("latin-1", 5001), ("utf-16", 1), ("utf-16-le", 1)])
def test_another_encoding_is_not_guessed(write, encoding, line):
    path = write("text.txt", ("En rad.\n" * 5000 + "Två ord.\n").encode(encoding))
    message = cli("sentences", "--language", "sv", path, fails=True).stderr
    assert str(path) in message and "--encoding" in message
    assert encoding == "utf-16-le" or f"line {line}:" in message


def test_an_endless_line_is_refused(write):
    path = write("text.txt", "Rad.\n" + "a" * (reading.MAX_LINE_LENGTH + 1))
    assert (
        "line 2: over 10,000,000" in cli("sentences", "--language", "sv", path, fails=True).stderr
    )


def test_workers_do_not_change_the_output(data, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_CHARACTERS", 50_000)
    one, three = (
        cli("sentences", "--language", "qaa", data["text"], "--workers", n).stdout for n in (1, 3)
    )
    assert one == three
    assert one.count("\n") > 20_000 and not set("[]{}<>|='") & set(one)
