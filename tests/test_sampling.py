from collections import Counter, defaultdict

import pytest
from scipy.stats import chisquare

from support import cli
from unilemma.core.errors import InputError
from unilemma.core.example import tokens_of
from unilemma.formats import documents as text
from unilemma.formats.documents import TextReader
from unilemma.formats.tables import read_tables
from unilemma.sampling.augmentation import augment
from unilemma.sampling.conditions import Augmentation, Condition, Labels, parse_condition
from unilemma.sampling.documents import read_running_text
from unilemma.sampling.keys import position_keys, word_key
from unilemma.sampling.labels import sample_labels
from unilemma.text.sentences import most_sentences
from unilemma.text.spelling import Spelling

SPELLING = Spelling("qaa")
REQUESTS = [Augmentation(50), Augmentation(400), Augmentation(100, 3)]


def reader():
    return TextReader.learn(SPELLING)


def test_conditions():
    assert parse_condition("types1k+um5kx2") == Condition(
        Labels("types", 1000), Augmentation(5000, 2)
    )
    assert parse_condition("tokens250+all") == Condition(
        Labels("tokens", 250), None, ("tables", "text")
    )
    for name in ("type1k", "um0", "types1k+tokens1k", ""):
        with pytest.raises(InputError):
            parse_condition(name)


def test_tokens_and_types():
    words = tokens_of([("a", "b", "a"), ("b", "c", "d")])
    assert sample_labels(words, Labels("tokens", 3)) == words[:3]
    assert sample_labels(words, Labels("types", 3)) == [words[0], words[1], words[4]]
    assert len(sample_labels(words, Labels("types", 99))) == 4


@pytest.fixture(scope="module")
def lemmas(data):
    return read_tables([data["tables"]], SPELLING).unambiguous()


@pytest.fixture(scope="module")
def plainly_sampled(data, lemmas):
    """Tokenize everything, shuffle it by the keys, and read from the top."""
    source, keyed = reader(), []
    for block in source.blocks([data["text"]]):
        for number, document in enumerate(block.documents, block.start):
            slot = 0
            for paragraph in source.paragraphs(document, block.namespaces):
                sentences = source.tokenizer.split(paragraph)
                keyed += zip(
                    position_keys(1, number, range(slot, slot + len(sentences))), sentences
                )
                slot += most_sentences(paragraph)
    contexts = defaultdict(list)
    for _, sentence in sorted(keyed):
        tokens = tuple(token.lower() for token in sentence)
        for form in dict.fromkeys(token for token in tokens if token in lemmas):
            contexts[form].append((tokens, tokens.index(form), lemmas[form], ""))
    samples = {}
    for types, count in REQUESTS:
        forms = [form for form in contexts if len(contexts[form]) >= count]
        forms = forms if count == 1 else sorted(forms, key=lambda form: word_key(1, form))
        samples[types, count] = [e for form in forms[:types] for e in contexts[form][:count]]
    return samples


@pytest.mark.parametrize(("workers", "block"), [(1, 1 << 19), (3, 30_000)])
def test_skipping_text_gives_the_plain_shuffles_sample(
    data, lemmas, plainly_sampled, monkeypatch, workers, block
):
    monkeypatch.setattr(text, "BLOCK_CHARACTERS", block)
    samples = augment(lemmas, [data["text"]], reader(), REQUESTS, 1, workers)
    assert samples == plainly_sampled
    assert samples[400, 1][:50] == samples[50, 1] and len(samples[100, 3]) == 300


def test_a_sample_does_not_depend_on_other_requests(data, lemmas, plainly_sampled):
    assert (
        augment(lemmas, [data["text"]], reader(), REQUESTS[2:], 1)[100, 3]
        == plainly_sampled[100, 3]
    )


def test_every_sentence_is_equally_likely(write):
    path = write("text", "Kat a. Kat b. Kat c.\nKat d.\nKat e, kat e, kat e.\n")
    drawn = (
        augment({"kat": "k"}, [path], reader(), REQUESTS[:1], seed)[50, 1] for seed in range(300)
    )
    counts = Counter(example.right[0] for (example,) in drawn)
    assert len(counts) == 5 and chisquare(list(counts.values())).pvalue > 0.01


def test_the_command_matches_spellings_and_reports_a_shortfall(write):
    tables = write(
        "tables", "țară\tțări\tN;PL\na\tdouă\tN\nb\tdouă\tN\nda\tdă-mi\tV\nx\tlipsă\tN\n"
    )
    sentences = write("text", "Sunt două ţări aici. Dă-mi!\n")
    result = cli(
        "augment", "--language", "ro", "--tables", tables, "--text", sentences, "--types", 5
    )
    assert sorted(result.stdout.splitlines()) == ["dă-mi\tda\t\t!", "țări\tțară\tsunt două\taici ."]
    assert "for 2 table forms, of 5" in result.stderr


def test_tables_that_match_nothing_stop_the_job(write):
    with pytest.raises(InputError, match="none of the tables' 1 unambiguous forms"):
        augment({"kat": "k"}, [write("text", "Hund.")], reader(), REQUESTS, 1)


def test_long_text_is_sampled_to_the_limit_whatever_the_workers(data, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_CHARACTERS", 30_000)
    one, three = (read_running_text([data["text"]], reader(), 1, n, limit=5000) for n in (1, 3))
    assert one.words == three.words and (one.tokens == three.tokens).all()
    assert 5000 <= len(one) < 5400
