"""The ranker's speed beside other lemmatizers'. `peers/peer.py` has their scripts' arguments.

A language's text is dealt into two halves, line by line. The ranker is trained on one, with 1,000
labelled types and the tables, and every lemmatizer is timed on the other.
"""

import csv
import filecmp
import itertools
import statistics
import sys
from functools import partial
from typing import NamedTuple

from measuring import HERE, UNILEMMA, WORK, heading, measure, peer, row
from unilemma.core.reading import read_lines
from unilemma.sampling.conditions import Labels
from unilemma.sampling.labels import sample_labels

BULK = "sv", "fi"
COSTLY = "ar", "tl"  # whose models keep the optional sources of candidates
WORDS = 1_000_000
LINE_WORDS = 15  # for text that comes as one line
PEER_LABELS = 10_000
REPEATS = 5
LARGEST_TABLE = 2_490_377  # rows


class Prepared(NamedTuple):
    model: object
    training: object  # how long that took
    known: object  # this and the next are tokenized
    tokens: object
    raw: object


def write_conllu(name, sentences):
    """Sentences of (form, lemma), with one constant tag where there is a lemma."""
    with (WORK / name).open("w") as file:
        for sentence in sentences:
            for i, (form, lemma) in enumerate(sentence, 1):
                tag = "_" if lemma == "_" else "X"
                file.write(f"{i}\t{form}\t{lemma}\t{tag}\t_\t_\t{i - 1}\tdep\t_\t_\n")
            file.write("\n")
    return WORK / name


def prepare(inputs, language):
    files, folder = inputs.files(language), WORK / language
    folder.mkdir(exist_ok=True)
    text = measure(UNILEMMA, "sentences", "--language", language, files["text"]).output
    lines = text.read_text().splitlines()
    raw = [line.rstrip() for line in read_lines(files["text"])] if inputs.data else lines
    if len(raw) == 1:
        words = raw[0].split()
        raw = [" ".join(words[i : i + LINE_WORDS]) for i in range(0, len(words), LINE_WORDS)]
    for name, half in {"known": raw[::2], "raw": raw[1::2]}.items():
        (folder / f"{name}.raw").write_text("\n".join(half) + "\n")
        command = "sentences", "--language", language, folder / f"{name}.raw"
        measure(UNILEMMA, *command, "--output", folder / f"{name}.txt")
    halves = folder / "known.txt", folder / "raw.txt", folder / "raw.raw"
    return Prepared(*train_ranker(inputs, language, tags=False), *halves)


def train_ranker(inputs, language, tags):
    """On the known half that `prepare` wrote. Returns the model, and what training took."""
    files, folder = inputs.files(language), WORK / language
    labels = sample_labels(inputs.words(language, "train"), Labels("types", 1000))
    rows = ((w.form, w.lemma, " ".join(w.left), " ".join(w.right), w.tags * tags) for w in labels)
    sheet = folder / "labels.tsv"
    with sheet.open("w") as file:
        csv.writer(file, "excel-tab").writerows([("form", "lemma", "left", "right", "tag"), *rows])
    sources = "--labelled", sheet, "--text", folder / "known.raw"
    sources += ("--tables", files["tables"]) if files["tables"].exists() else ()
    model = folder / ("tagged" if tags else "ranker")
    training = measure(UNILEMMA, "train", "--language", language, *sources, "--output", model)
    return model, training


def median_runs(*commands):
    """They take turns, so that a change in the machine's speed falls on them all."""
    rounds = [[run() for run in commands] for _ in range(REPEATS)]
    return [sorted(runs, key=lambda run: run.seconds)[REPEATS // 2] for runs in zip(*rounds)]


def lemmatizers(inputs):
    bulk = BULK if inputs.data else ("qaa",)
    prepared = {code: prepare(inputs, code) for code in (*bulk, *(COSTLY * bool(inputs.data)))}
    heading("Input", "Words", "Ranker, s", "UDPipe, s", "Times UDPipe's speed", "Ranker, MB")
    for language in bulk:
        beside_udpipe(inputs, language, prepared[language])

    heading(
        "Model",
        "Training, s",
        "Training, MB",
        "On disk, MB",
        "To the first lemma, s",
        "New words/s",
        "A sentence, ms",
    )
    (WORK / "word.txt").write_text("overlemmatized\n")
    for language, (model, training, known, tokens, _) in prepared.items():
        size = sum(path.stat().st_size for path in model.iterdir()) / 1e6
        [first] = median_runs(partial(measure, UNILEMMA, "lemmatize", model, WORK / "word.txt"))
        command = sys.executable, HERE / "calls.py", model, known, tokens
        calls = [map(float, measure(*command).output.read_text().split()) for _ in range(REPEATS)]
        medians = map(statistics.median, zip(*calls))
        row(language, training.seconds, training.megabytes, size, f"{first.seconds:.2f}", *medians)
    workers(prepared[bulk[0]])


def train_peer(inputs, name, language):
    words = inputs.words(language, "train")[:PEER_LABELS]
    groups = itertools.groupby(words, lambda word: word.sentence)
    sentences = [[(word.form, word.lemma) for word in group] for _, group in groups]
    files = write_conllu("labelled.conllu", sentences), write_conllu("held.conllu", sentences[:50])
    peer(f"with_{name.lower()}.py", "train", WORK / name, *files, 2)
    return WORK / name


def beside_udpipe(inputs, language, prepared):
    udpipe, lines = train_peer(inputs, "UDPipe", language), prepared.tokens.read_text().splitlines()
    conllu = write_conllu("new.conllu", ([(form, "_") for form in line.split()] for line in lines))
    cases = {
        "tokenized": (prepared.model, (prepared.tokens, "--tokenized"), "horizontal"),
        "raw": (prepared.model, (prepared.raw,), "generic_tokenizer"),
        "raw, to CoNLL-U": (prepared.model, (prepared.raw, "--format=conllu"), "generic_tokenizer"),
        "CoNLL-U": (prepared.model, (conllu,), "conllu"),
        "tokenized, the known half": (
            prepared.model,
            (prepared.known, "--tokenized"),
            "horizontal",
        ),
    }
    if language == BULK[0]:  # labels with tags give a model more to do in context
        tagged, _ = train_ranker(inputs, language, tags=True)
        cases["tokenized, from labels with tags"] = tagged, *cases["tokenized"][1:]
    for name, (model, arguments, layout) in cases.items():
        ours, theirs = median_runs(
            partial(measure, UNILEMMA, "lemmatize", model, *arguments),
            partial(peer, "with_udpipe_pipeline.py", udpipe, layout, arguments[0]),
        )
        text = prepared.known if prepared.known in arguments else prepared.tokens
        count = len(text.read_text().split())
        ratio = f"{theirs.seconds / ours.seconds:.2f}"
        row(f"{language}, {name}", count, ours.seconds, theirs.seconds, ratio, ours.megabytes)


def workers(prepared):
    """The text is repeated, so its later words are all known ones."""
    text, path = prepared.tokens.read_text(), WORK / "long.txt"
    times = -(-10 * WORDS // len(text.split()))
    path.write_text(text * times)
    heading(f"The text {times} times", "Seconds", "Peak memory, MB")

    def run_with(count):
        options = "--tokenized", "--workers", count, "--output", WORK / f"long{count}.tsv"
        return measure(UNILEMMA, "lemmatize", prepared.model, path, *options, cores=count)

    for count, run in enumerate(median_runs(partial(run_with, 1), partial(run_with, 2)), 1):
        row(f"--workers {count}", run.seconds, run.megabytes)
    if not filecmp.cmp(WORK / "long1.tsv", WORK / "long2.tsv", shallow=False):
        sys.exit("The two outputs differ.")


def largest_table(inputs):
    """A stand-in for UniMorph's Finnish: the table at hand, again and again with prefixes."""
    files, path = inputs.files("fi"), WORK / "largest.tsv"
    rows = [line.split("\t") for line in read_lines(files["tables"]) if line.count("\t") == 2]
    prefixes = itertools.chain([""], map("".join, itertools.product("kmprst", "aeiou", "lnrst")))
    lines = (f"{p}{lemma}\t{p}{form}\t{tags}" for p in prefixes for lemma, form, tags in rows)
    path.write_text("".join(itertools.islice(lines, LARGEST_TABLE)))
    sources = "--labelled", f"{files['train']}#sentences=1-100", "--text", files["text"]
    command = "train", "--language", "fi", *sources, "--tables", path, "--workers", 1
    run = measure(UNILEMMA, *command, "--output", WORK / "largest")
    heading("Training the ranker", "Seconds", "Peak memory, MB")
    row(f"{LARGEST_TABLE:,} table rows", run.seconds, run.megabytes)


def other_lemmatizers(inputs):
    language = "sv" if inputs.data else "qaa"
    prepared = prepare(inputs, language)
    count = len(prepared.tokens.read_text().split())
    heading(f"{count:,} tokenized words", "Seconds", "Words/s", "Peak memory, MB")

    def show(name, run):
        row(name, run.seconds, count / run.seconds, run.megabytes)

    show(
        "The ranker", measure(UNILEMMA, "lemmatize", prepared.model, prepared.tokens, "--tokenized")
    )
    show("simplemma", peer("with_simplemma.py", "run", "sv", prepared.tokens))
    for name in ("spaCy", "Stanza"):
        model = train_peer(inputs, name, language)
        show(name, peer(f"with_{name.lower()}.py", "run", model, prepared.tokens))
