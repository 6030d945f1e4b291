"""The ranker beside other lemmatizers, in speed and in accuracy.

Each peer's script takes `train FOLDER CONLLU VALIDATION EPOCHS`, or `run FOLDER TOKENS`, which
prints a form and its lemma on each line.
"""

import itertools
import statistics

from inputs import first_words
from measuring import UNILEMMA, WORK, heading, measure, peer, row
from unilemma.core.accuracy import score
from unilemma.text.spelling import Spelling

EPOCHS = {"UDPipe": 20, "spaCy": 10, "Stanza": 15}
SPACY_WINDOW = 4  # how many words its network sees on each side
INNER_SPACE = "\N{NO-BREAK SPACE}"  # the peers' input is split at spaces


def write_conllu(name, sentences):
    """Sentences of (form, lemma), with one constant tag."""
    with (WORK / name).open("w") as file:
        for sentence in sentences:
            for i, (form, lemma) in enumerate(sentence, 1):
                file.write(f"{i}\t{form}\t{lemma}\tX\t_\t_\t{i - 1}\tdep\t_\t_\n")
            file.write("\n")
    return WORK / name


def train_peer(name, labelled, validation, epochs):
    peer(f"with_{name.lower()}.py", "train", WORK / name, labelled, validation, epochs)


def run_peer(name, language, tokens):
    return peer(
        f"with_{name.lower()}.py", "run", WORK / name if name in EPOCHS else language, tokens
    )


def lemmatizers(inputs, language="sv", count=1_000_000):
    """The text is another than the ranker was trained on: the two halves of the language's."""
    files = inputs.files(language)
    text = measure(UNILEMMA, "sentences", "--language", language, files["text"]).output
    lines = text.read_text().splitlines(True)
    (WORK / "known.txt").write_text("".join(lines[::2]))
    (WORK / "new.txt").write_text("".join(lines[1::2]))
    tokens = first_words(WORK / "new.txt", count, "tokens.txt")
    groups = itertools.groupby(inputs.words(language, "train")[:10_000], lambda w: w.sentence)
    sentences = [[(word.form, word.lemma) for word in words] for _, words in groups]
    labelled = write_conllu("labelled.conllu", sentences)
    validation = write_conllu("validation.conllu", sentences[:50])
    sources = "--labelled", labelled, "--tables", files["tables"], "--text", WORK / "known.txt"
    model = WORK / "ranker"
    measure(UNILEMMA, "train", "--language", language, *sources, "--tokenized", "--output", model)
    heading(f"{count:,} tokens", "Seconds", "Tokens/s", "Peak memory, MB", "Ratio")
    ours = measure(UNILEMMA, "lemmatize", model, tokens)
    row("unilemma's ranker", ours.seconds, count / ours.seconds, ours.megabytes, "")
    for name in (*EPOCHS, "simplemma"):
        if name in EPOCHS:
            train_peer(name, labelled, validation, 2)
        run = run_peer(name, language, tokens)
        row(name, run.seconds, count / run.seconds, run.megabytes, run.seconds / ours.seconds)


def accuracy(inputs):
    """Dev type accuracy of peers that learn from the study's `types1k+um10k` examples."""
    names = [*EPOCHS, "simplemma"] if inputs.data else list(EPOCHS)
    heading("Dev type accuracy", *names)
    scores = []
    for language in inputs.languages:
        training, dev = inputs.augmented(language), inputs.words(language, "dev")
        scores.append([_accuracy(name, language, training, dev) for name in names])
        row(language, *scores[-1])
    row("Mean", *map(statistics.fmean, zip(*scores)))


def _accuracy(name, language, training, dev):
    window = SPACY_WINDOW if name == "spaCy" else 0  # the others cannot skip unlabelled words

    def in_context(word):
        places = range(max(0, word.position - window), word.position + window + 1)
        return [
            (form, word.lemma if place == word.position else "_")
            for place, form in zip(places, word.sentence[places.start :])
        ]

    if name in EPOCHS:
        labelled = write_conllu("labelled.conllu", map(in_context, training.examples))
        validation = write_conllu("validation.conllu", map(in_context, training.validation))
        train_peer(name, labelled, validation, EPOCHS[name])
    sentences = dict.fromkeys(word.sentence for word in dev)
    lines = (" ".join(form.replace(" ", INNER_SPACE) for form in s) + "\n" for s in sentences)
    (WORK / "tokens.txt").write_text("".join(lines))
    output = run_peer(name, language, WORK / "tokens.txt").output.read_text()
    lemmas = (line.split("\t")[1].replace(INNER_SPACE, " ") for line in output.splitlines())
    places = [(sentence, place) for sentence in sentences for place in range(len(sentence))]
    found, fold = dict(zip(places, lemmas, strict=True)), Spelling(language).fold
    return next(score(dev, [fold(found[w.sentence, w.position]) for w in dev], {})).accuracy
