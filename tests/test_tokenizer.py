import itertools
import json
import pickle
import random
import subprocess
import sys
import unicodedata

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from unilemma.core.running_text import RunningText
from unilemma.lemmatizer.annotating import annotate, tokens_and_words
from unilemma.text.learning import Evidence, learn_tokenizer, learn_tokenizer_and_text
from unilemma.text.moses import MosesTokenizer
from unilemma.text.offsets import locate
from unilemma.text.spelling import Spelling, without_compound_marks
from unilemma.text.stored import load_tokenizer
from unilemma.text.tokens import CONTROLS, SpaceTokenizer, Token, spaced_as


def sentence(text):
    """Tokens are parted by spaces, or by | where the text has none. a>b+c is a multiword token."""
    tokens = []
    for item, space in regex.findall(r"([^ |]+)( ?)", text + " "):
        form, _, words = item.partition(">")
        tokens.append(Token(form, tuple((words or form).split("+")), bool(space)))
    return tokens


def evidence(sheet="", sentences=(), words="", language="xx"):
    labelled = list(map(sentence, sentences))
    pairs = [tuple(pair.split("=")) for pair in sheet.split()]
    pairs += [(word, word) for tokens in labelled for token in tokens for word in token.words]
    return Evidence(Spelling(language), labelled, pairs, words.split())


def learned(*arguments, **options):
    return learn_tokenizer(evidence(*arguments, **options))


def shown(tokenizer, text):
    return " // ".join(map(" ".join, tokenizer.split(text)))


RULES = learned()
HOSTS = [
    "kitab",
    "bayt",
    "qalam",
    "walad",
    "bint",
    "madrasa",
    "shams",
    "qamar",
    "nahr",
    "jabal",
    "bahr",
    "tariq",
]
CLITICS = [f"wa{host}>wa+{host} {host} {host}hum>{host}+hum|." for host in HOSTS]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ბავშვი მოვიდა. ძაღლი წავიდა.", "ბავშვი მოვიდა . // ძაღლი წავიდა ."),
        ("barnet kom. hunden gick.", "barnet kom . // hunden gick ."),
        ("dzimis 1990. gadā. labi", "dzimis 1990. gadā . // labi"),
        ("Han kom ca. klockan tre.", "Han kom ca. klockan tre ."),
        ("Πού πας; Πάω σπίτι.", "Πού πας ; // Πάω σπίτι ."),
        ("Πού πας\u037e Πάω.", "Πού πας ; // Πάω ."),
        ("He left; Anna came.", "He left ; Anna came ."),
        ("ልጁ መጣ፧ ውሻው ሄደ።", "ልጁ መጣ ፧ // ውሻው ሄደ ።"),
        ("वह आया। वह गया।", "वह आया । // वह गया ।"),
        ("وہ آیا۔ کیوں؟ نہیں", "وہ آیا ۔ // کیوں ؟ // نہیں"),
        ("Ինչո՞ւ եկար։ Գնա։", "Ինչո՞ւ եկար ։ // Գնա ։"),
        ("ᱟᱢ ᱦᱮᱡ᱾ ᱤᱧ ᱥᱮᱱ᱾", "ᱟᱢ ᱦᱮᱡ ᱾ // ᱤᱧ ᱥᱮᱱ ᱾"),
        ("「你来。」我去！好", "「 你 来 。 」 // 我 去 ！ // 好"),
        ("ខ្ញុំ\u200bទៅ។ គាត់", "ខ្ញុំ ទៅ ។ // គាត់"),
        ("« Viens ! » Il part.", "« Viens ! » // Il part ."),
        ('"Why?" she asked. J. Doe left...', '" Why ? " she asked . // J. Doe left ...'),
        ("The U.S. Army paid $1,200.50 (12:30).", "The U.S. Army paid $ 1,200.50 ( 12:30 ) ."),
        ("col·leccions ארה\"ב צ'יפס", "col·leccions ארה\"ב צ'יפס"),
        ("👍🏽🇸🇪🇫🇮❤️katter 👨‍👩‍👧!", "👍🏽 🇸🇪 🇫🇮 ❤️ katter 👨‍👩‍👧 !"),
        ("می\u200cروم، ʻōlelo", "می\u200cروم ، ʻōlelo"),
        ("(ftp://a.lv/b, example.org/c).", "( ftp://a.lv/b , example.org/c ) ."),
    ],
)
def test_rules_without_labels(text, expected):
    assert shown(RULES, text) == expected


@pytest.mark.parametrize(
    ("sheet", "text", "expected"),
    [
        ("l'=le enfant=enfant", "L'enfant, l’ami lʼeau", "L' enfant , l’ ami lʼ eau"),
        ("qu'=que l'=le aujourd'hui=aujourd'hui", "qu'l'a aujourd'hui", "qu' l' a aujourd'hui"),
        ("does=do n't=not 's='s", "doesn't couldn’t Ann's", "does n't could n’t Ann 's"),
        ("'n=yn y'n=bod sy=bod", "sy'n", "sy 'n"),
        ("왕=왕 이=이", "李儒 왕", "李儒 왕"),
        ("s-=sine dus=duce", "s-a dus", "s- a dus"),
        ("tz'=tz' k'ut=k'ut ch'a=ch'a", "tz'ikin xk'ut", "tz'ikin xk'ut"),
        ("Ankara'da=Ankara", "İzmir'de", "İzmir'de"),
        ("%:lla=% a/s=a/s", "(5 %:lla), A/S", "( 5 %:lla ) , A/S"),
        ("δʼ=δέ", "δ’ ἐγώ δ᾽ ἐγώ", "δ’ ἐγώ δ᾽ ἐγώ"),
        ("prof.=profesors", "Tas ir prof. Kalns.", "Tas ir prof. Kalns ."),
        ("北京=北京 大学=大学", "我在北京大学。", "我 在 北京 大学 。"),
    ],
)
def test_a_sheets_forms_show_the_words(sheet, text, expected):
    assert shown(learned(sheet), text) == expected


def test_a_table_form_is_never_cut():
    assert shown(learned(words="a!kx'o b(i)c"), "a!kx'o, b(i)c a!b") == "a!kx'o , b(i)c a ! b"


def test_labelled_contractions_keep_their_capitals():
    tokenizer = learned(sentences=["er geht zum>zu+dem Haus|."])
    assert shown(tokenizer, "Zum Haus, zum Baum, ZUM") == "Zu dem Haus , zu dem Baum , ZU DEM"
    assert tokenizer.tokens("zum") == [[Token("zum", ("zu", "dem"))]]


def test_new_tokens_are_split_like_the_labelled_ones():
    tokenizer = learned(sentences=[*CLITICS, "wakil wazir walid"])
    assert shown(tokenizer, "wamaktab wabaythum wakil") == "wa maktab wa bayt hum wakil"


def test_a_change_where_two_words_meet_carries_over():
    stems = ["avar", "maram", "kal", "pal", "nagar", "malar", "kadal", "vayal"]
    tokenizer = learned(sentences=[f"{s}um>{s}0+vum {s}0" for s in stems])
    assert shown(tokenizer, "kovilum") == "kovil0 vum"


def test_text_without_spaces_is_split_like_the_labels():
    words = ["我们", "他们", "喜欢", "学习", "北京", "中文", "老师", "学生", "的", "在", "了"]
    choose = random.Random(1).sample
    tokenizer = learned(sentences=["|".join([*choose(words, 5), "。"]) for _ in range(60)])
    unspaced = sentence("老师|喜欢|在|北京|学习|中文|。|")
    assert tokenizer.tokens("老师喜欢在北京学习中文。" * 100) == [
        *[unspaced] * 99,
        sentence("老师|喜欢|在|北京|学习|中文|。"),
    ]


def test_the_next_word_decides_an_ambiguous_token():
    tokenizer = learned(sentences=["ta er y voayrd|.", "ta feme er>er+eh|."] * 4)
    assert shown(tokenizer, "er y thie, feme er.") == "er y thie , feme er eh ."


def test_labels_overrule_the_rules():
    pairs = itertools.pairwise(HOSTS)
    tokenizer = learned(sentences=[f"{a}|-|{b} Rp|{len(a)}{len(b)} ·" for a, b in pairs])
    assert shown(tokenizer, "ab-cd Rp900 · ef") == "ab - cd Rp 900 · // ef"


def test_labels_that_space_their_punctuation_do_not_make_every_full_stop_an_abbreviations():
    tokenizer = learned(sentences=[f"Dr. {host} etc. kom {host} ." for host in HOSTS])
    assert shown(tokenizer, "Dr. Ek kom hem. Nu") == "Dr. Ek kom hem . // Nu"


def test_labels_that_space_their_brackets_do_not_make_them_letters():
    tokenizer = learned(sentences=["a) b) c) d'", *(f"( {host} ) ' {host} '" for host in HOSTS)])
    assert shown(tokenizer, "(stil) 'ord'") == "( stil ) ' ord '"


def test_the_text_is_read_once_and_ends_in_the_final_words():
    lines = iter(["wamaktab bayt.", "maktab wakitab"])
    tokenizer, text = learn_tokenizer_and_text(
        evidence(sentences=CLITICS), lambda draft: RunningText.of(map(draft, lines))
    )
    assert " ".join(text.words[i] for i in text.tokens) == " wa maktab bayt .  maktab wa kitab "
    assert tokenizer("wamaktab") == ["wa", "maktab"]


def test_the_text_gives_the_spacing():
    tokens = sentence("a , b")
    assert spaced_as("a, b", tokens) == sentence("a|, b")
    assert spaced_as("a; b", tokens) == tokens


def test_a_compound_mark_may_follow_a_vowel_sign():
    assert without_compound_marks("राजा#रानी") == "राजारानी"
    assert without_compound_marks("C#") == "C#"


TOKENIZERS = [
    RULES,
    learned("l'=le n't=not δʼ=δέ 北京=北京 т.е.=т.е.", language="ru"),
    learned(sentences=[*CLITICS, *["a|-|b a>i+a ·", "a b|."] * 6], language="tr"),
    MosesTokenizer("ru", "=", "'", "'"),
    SpaceTokenizer("ro"),
]
PIECES = [
    *" .!;'’ʼ\"»-·。1aAİş北ก🇸",
    "\u0301",
    "\u00ad",
    "\u200b",
    "\u200d",
    "\ufeff",
    "\0",
    "\u0591",
]
PIECES += ["wa", "hum", "l'", "n't", "www.", "@", "е", "ᄒ", "ᅡ"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=25).map("".join)


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
@given(TEXTS)
def test_tokens_cover_the_text_and_are_found_in_it(tokenizer, text):
    def visible(text):
        return "".join(
            unicodedata.normalize("NFD", tokenizer.spelling.clean(CONTROLS.sub("", text))).split()
        )

    sentences = tokenizer.tokens(text)
    forms = [token.form for tokens in sentences for token in tokens]
    assert all(sentences) and all(forms) and visible("".join(forms)) == visible(text)
    assert tokenizer.split(text) == [[w for t in tokens for w in t.words] for tokens in sentences]
    spans = locate(text, forms, tokenizer.spelling)
    assert visible("".join(text[start:end] for start, end in spans)) == visible(text)
    assert all(start < end for start, end in spans) and spans == sorted(spans)
    cleaned = tokenizer.spelling.clean(text)
    assert len(tokenizer.sentences(cleaned)) <= tokenizer.most_sentences(cleaned)


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
@given(TEXTS | st.lists(st.sampled_from([*"  .,!'-»。北\n", "wa", "hum", "l'", "A"])).map("".join))
def test_tokens_are_spelled_and_spaced_alike_with_and_without_their_places(tokenizer, text):
    analysed = []
    located = annotate(text, tokenizer, lambda words: analysed.extend(words) or [[]] * len(words))
    assert tokens_and_words(text, tokenizer) == ([s.tokens for s in located], analysed)


@given(TEXTS)
def test_no_grapheme_cluster_is_cut(text):
    for chunk in RULES.spelling.clean(CONTROLS.sub("", text)).split():
        clusters = [cluster for word in RULES(chunk) for cluster in regex.findall(r"\X", word)]
        assert clusters == regex.findall(r"\X", chunk)


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
def test_a_tokenizer_is_plain_data(tokenizer):
    text = "Wamaktab a-b l'eau. a, 北京 x=y · т.е. so"
    expected = tokenizer.tokens(text)
    assert load_tokenizer(json.loads(json.dumps(tokenizer.stored()))).tokens(text) == expected
    assert pickle.loads(pickle.dumps(tokenizer)).tokens(text) == expected


def test_tokenizing_imports_nothing_slow():
    script = (
        "import json, sys; from unilemma.text.stored import load_tokenizer;"
        "load_tokenizer(json.load(sys.stdin)).split('Wamaktab a-b. A');"
        "assert not {'numpy', 'scipy', 'sacremoses', 'sentence_splitter'} & set(sys.modules)"
    )
    subprocess.run(
        [sys.executable, "-c", script],
        input=json.dumps(TOKENIZERS[2].stored()),
        text=True,
        check=True,
    )


@given(
    st.lists(
        st.tuples(
            st.sampled_from(
                ["a", "B", "ab", "Dr", "Xy", "zum", "Zum", "πώς", "abcde", "ABCDE", "猫"]
            ),
            st.sampled_from(["", *",.;:?!)"]),
        ),
        max_size=30,
    )
)
def test_a_word_and_its_mark_are_cut_alike_whatever_came_before(chunks):
    text = " ".join(map("".join, chunks))
    stored = learned("Dr.=Dr.", ["zum>zu+dem Haus|.", "ab: a|, B. ab|!"], language="de").stored()
    plainly = load_tokenizer(stored)
    plainly.marks.shape_of = lambda *_: None
    assert load_tokenizer(stored).tokens(text) == plainly.tokens(text)
