"""What the other lemmatizers' scripts share. Each takes one of:

train MODEL CONLLU VALIDATION EPOCHS [TABLES [SEED]]
predict MODEL            CoNLL-U from standard input to standard output, for a study
run MODEL TOKENS         a form and its lemma on each line, for the speed benchmark
"""

import itertools
import sys
import tempfile
from pathlib import Path


def read_conllu(text):
    """Sentences of (form, lemma)."""
    blocks = filter(None, text.strip("\n").split("\n\n"))
    return [[tuple(row.split("\t")[1:3]) for row in block.split("\n")] for block in blocks]


def as_conllu(sentence):
    """With one constant tag, and a chain of heads for the readers that insist on a tree."""
    rows = (
        f"{i}\t{form}\t{lemma}\tX\t_\t_\t{i - 1}\tdep\t_\t_\n"
        for i, (form, lemma) in enumerate(sentence, 1)
    )
    return "".join(rows) + "\n"


def labelled_parts(path, window):
    """Sentences that are labelled throughout, and the others' labelled words with their windows."""
    for sentence in read_conllu(Path(path).read_text("utf-8")):
        labelled = [i for i, (form, lemma) in enumerate(sentence) if lemma != "_" or form == "_"]
        if len(labelled) == len(sentence):
            yield sentence
            continue
        for place in labelled:
            around = range(max(0, place - window), min(len(sentence), place + window + 1))
            yield [sentence[i] if i == place else (sentence[i][0], "_") for i in around]


def main(train, lemmatize, window=0):
    """`lemmatize(model, sentences)` yields each sentence's lemmas.

    `window` is how many unlabelled words may stand on each side of a labelled one in training.
    """
    mode, model, *arguments = sys.argv[1:]
    if mode == "train":
        _train(train, window, model, *arguments)
    elif mode == "predict":
        sentences = [[form for form, _ in s] for s in read_conllu(sys.stdin.buffer.read().decode())]
        for forms, lemmas in zip(sentences, lemmatize(model, sentences), strict=True):
            sys.stdout.buffer.write(as_conllu(zip(forms, lemmas, strict=True)).encode())
    else:
        with Path(*arguments).open(encoding="utf-8") as lines:
            sentences, again = itertools.tee(line.rstrip("\n").split(" ") for line in lines)
            for forms, lemmas in zip(sentences, lemmatize(model, again)):
                print("\n".join(f"{form}\t{lemma}" for form, lemma in zip(forms, lemmas)))


def _train(train, window, model, labels, validation, epochs, tables=None, seed=1):
    rows = Path(tables).read_text("utf-8").splitlines() if tables else []
    forms = [[(form, lemma)] for lemma, form in (row.split("\t") for row in rows)]
    parts = [*labelled_parts(labels, window), *forms], labelled_parts(validation, window)
    Path(model).mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        paths = f"{scratch}/train.conllu", f"{scratch}/validation.conllu"
        for path, sentences in zip(paths, parts):
            Path(path).write_text("".join(map(as_conllu, sentences)), "utf-8")
        train(model, *paths, int(epochs), int(seed))
