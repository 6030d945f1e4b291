"""spaCy's trainable lemmatizer: with_spacy.py train CONLLU FOLDER, or run TOKENS FOLDER."""

import sys
from pathlib import Path

import spacy
from spacy.tokens import Doc
from spacy.training import Example

mode, path, folder = sys.argv[1:]
if mode == "train":
    nlp, examples = spacy.blank("xx"), []
    nlp.add_pipe("trainable_lemmatizer")
    for sentence in Path(path).read_text().strip().split("\n\n"):
        _, words, lemmas, *_ = map(list, zip(*(line.split("\t") for line in sentence.split("\n"))))
        examples.append(Example(Doc(nlp.vocab, words), Doc(nlp.vocab, words, lemmas=lemmas)))
    optimizer = nlp.initialize(lambda: examples)
    for batch in spacy.util.minibatch(examples, 64):
        nlp.update(batch, sgd=optimizer)
    nlp.to_disk(folder)
else:
    nlp = spacy.load(folder)
    with Path(path).open() as lines:
        for doc in nlp.pipe((Doc(nlp.vocab, line.split()) for line in lines), batch_size=256):
            print("".join(f"{token.text}\t{token.lemma_}\n" for token in doc))
