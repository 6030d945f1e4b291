from collections import Counter, defaultdict

import pytest
from scipy.stats import chisquare

from support import cli, conllu, dump, page
from unilemma.core.errors import InputError
from unilemma.core.example import Example
from unilemma.core.files import fingerprint
from unilemma.core.reading import read_lines
from unilemma.formats import documents as text
from unilemma.formats.documents import TextReader
from unilemma.formats.tables import read_tables
from unilemma.formats.treebanks import read_targets
from unilemma.sampling.augmentation import augment
from unilemma.sampling.conditions import Augmentation, Condition, Labels, parse_condition
from unilemma.sampling.documents import read_running_text
from unilemma.sampling.keys import position_keys, word_key
from unilemma.sampling.labels import sample_labels
from unilemma.study import versions
from unilemma.text.moses import MosesTokenizer
from unilemma.text.spelling import Spelling

SPELLING = Spelling("qaa")
REQUESTS = [Augmentation(50), Augmentation(400), Augmentation(100, 3)]


def tokens_of(sentences):
    return [Example(sentence, i) for sentence in sentences for i in range(len(sentence))]


def reader():
    return TextReader(SPELLING, MosesTokenizer.learn("qaa"))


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


def test_types_are_told_apart_without_case_but_keep_it():
    words = tokens_of([("A", "a", "b")])
    assert sample_labels(words, Labels("types", 2), fold=str.lower) == [words[0], words[2]]


def test_random_labels_are_whole_sentences_that_the_seed_draws():
    words = tokens_of((f"a{n}", f"b{n}") for n in range(10))
    labels = parse_condition("random_tokens6").labels
    samples = [sample_labels(words, labels, seed) for seed in range(300)]
    assert all([word.position for word in sample] == [0, 1] * 3 for sample in samples)
    assert sample_labels(words, labels._replace(size=3), 7) == samples[7][:3]
    counts = Counter(word.form for sample in samples for word in sample[::2])
    assert len(counts) == 10 and chisquare(list(counts.values())).pvalue > 0.01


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
                slot += source.tokenizer.most_sentences(paragraph)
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


def test_the_invented_language_changes_only_with_its_version(data):
    contents = ["".join(read_lines(path)) for path in data.values()]
    assert (versions.SYNTHETIC, fingerprint(contents)) == (1, "d63e66be40")


def test_samples_change_only_with_the_version_of_sampling(data, lemmas, write):
    """If this fails, raise SAMPLING in study/versions.py, and then write the new hashes here."""
    words = list(read_targets([data["train"]], SPELLING, skip_hyphens=True))
    kinds = Labels("types", 300), Labels("tokens", 300), Labels("types", 300, shuffled=True)
    sampled = read_running_text([data["text"]], reader(), 2, 1, limit=3000)

    # What the invented language lacks: abbreviations, marks in words, markup, special spellings.
    romanian = Spelling("ro")
    treebank = write("a.conllu", conllu("Ţări/ţară Dă-mi/da-mi x/_ _/_ 3,5/3,5 a\u0306/ă"))
    table = write("t.tsv", "Ţară\tŢări\tN\nda\tdă-mi\tV\na\tdouă\tN\nb\tdouă\tN\no zi\tzile\tN\n")
    forms = read_tables([table], romanian).unambiguous()
    article = "{{cutie|ţări}} Dl. Pop (n. 1950) are 3,5 [[ţară|ţări]], „mari”… Apoi: dă-mi l'eau!"
    moses = TextReader(romanian, MosesTokenizer.learn("ro", forms))

    samples = {
        "labels": [sample_labels(words, labels, 2) for labels in kinds],
        "contexts": list(augment(lemmas, [data["text"]], reader(), REQUESTS, 2).values()),
        "text": [sampled.words[number] for number in sampled.tokens],
        "targets": list(read_targets([treebank], romanian, skip_hyphens=True)),
        "tokens": augment(forms, [write("d.xml", dump(page(article)))], moses, REQUESTS, 2)[50, 1],
    }
    assert len(samples["targets"]) == 4 and len(samples["tokens"]) == 2
    assert versions.SAMPLING == 1
    assert {name: fingerprint(sample) for name, sample in samples.items()} == {
        "labels": "b1ed89c024",
        "contexts": "aa740013df",
        "text": "1dcf28460b",
        "targets": "bc3bfd7240",
        "tokens": "749f313c9b",
    }
