"""The ranker's speed beside other lemmatizers'. `peers/peer.py` has their scripts' arguments."""

import itertools

from inputs import first_words
from measuring import UNILEMMA, WORK, heading, measure, peer, row

TRAINED = "UDPipe", "spaCy", "Stanza"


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
        f"with_{name.lower()}.py", "run", WORK / name if name in TRAINED else language, tokens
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
    for name in (*TRAINED, "simplemma"):
        if name in TRAINED:
            train_peer(name, labelled, validation, 2)
        run = run_peer(name, language, tokens)
        row(name, run.seconds, count / run.seconds, run.megabytes, run.seconds / ours.seconds)
