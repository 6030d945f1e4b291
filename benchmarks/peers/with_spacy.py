"""spaCy's trainable lemmatizer, keeping its best epoch. `lemmatizers.py` has the arguments."""

import random
import sys
from pathlib import Path

import spacy
from spacy.tokens import Doc
from spacy.training import Example


def examples_of(path, vocabulary):
    for sentence in Path(path).read_text().strip().split("\n\n"):
        _, words, lemmas, *_ = map(list, zip(*(line.split("\t") for line in sentence.split("\n"))))
        known = ["" if lemma == "_" else lemma for lemma in lemmas]
        yield Example(Doc(vocabulary, words), Doc(vocabulary, words, lemmas=known))


def train(path, validation, epochs):
    spacy.util.fix_random_seed(1)
    nlp = spacy.blank("xx")
    # The defaults drop every rule seen under 3 times and try one rule, which suits large treebanks.
    nlp.add_pipe("trainable_lemmatizer", config={"min_tree_freq": 1, "top_k": 5})
    examples, held_out = (list(examples_of(part, nlp.vocab)) for part in (path, validation))
    optimizer, best = nlp.initialize(lambda: examples), -1
    for _ in range(int(epochs)):
        random.shuffle(examples)
        for batch in spacy.util.minibatch(examples, 64):
            nlp.update(batch, sgd=optimizer, drop=0.1)
        if (accuracy := nlp.evaluate(held_out)["lemma_acc"]) > best:
            best = accuracy
            nlp.to_disk(folder)


def run(path):
    nlp = spacy.load(folder)
    with Path(path).open() as lines:
        docs = (Doc(nlp.vocab, line.rstrip("\n").split(" ")) for line in lines)
        for doc in nlp.pipe(docs, batch_size=256):
            print("\n".join(f"{token.text}\t{token.lemma_}" for token in doc))


mode, folder, *arguments = sys.argv[1:]
{"train": train, "run": run}[mode](*arguments)
