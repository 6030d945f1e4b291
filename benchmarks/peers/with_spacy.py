"""spaCy's trainable lemmatizer, keeping its best epoch. `peer.py` has the arguments."""

import random
from pathlib import Path

import peer
import spacy
from spacy.tokens import Doc
from spacy.training import Example

WINDOW = 4  # how many words its network sees on each side


def examples_of(path, vocabulary):
    for sentence in peer.read_conllu(Path(path).read_text("utf-8")):
        words = [form for form, _ in sentence]
        known = ["" if lemma == "_" else lemma for _, lemma in sentence]
        yield Example(Doc(vocabulary, words), Doc(vocabulary, words, lemmas=known))


def train(folder, path, validation, epochs, seed):
    spacy.util.fix_random_seed(seed)
    nlp = spacy.blank("xx")
    # The defaults drop every rule seen under 3 times and try one rule, which suits large treebanks.
    nlp.add_pipe("trainable_lemmatizer", config={"min_tree_freq": 1, "top_k": 5})
    examples, held_out = (list(examples_of(part, nlp.vocab)) for part in (path, validation))
    optimizer, best = nlp.initialize(lambda: examples), -1
    for _ in range(epochs):
        random.shuffle(examples)
        for batch in spacy.util.minibatch(examples, 64):
            nlp.update(batch, sgd=optimizer, drop=0.1)
        if (accuracy := nlp.evaluate(held_out)["lemma_acc"]) > best:
            best = accuracy
            nlp.to_disk(folder)


def lemmatize(folder, sentences):
    nlp = spacy.load(folder)
    for doc in nlp.pipe((Doc(nlp.vocab, forms) for forms in sentences), batch_size=256):
        yield [token.lemma_ for token in doc]


peer.main(train, lemmatize, WINDOW)
