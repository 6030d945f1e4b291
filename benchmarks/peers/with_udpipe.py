"""UDPipe 1's tagger, with one constant tag. `lemmatizers.py` has the arguments."""

import sys
from pathlib import Path

from ufal import udpipe


def sentences_of(path):
    reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
    reader.setText(Path(path).read_text())
    while reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.append(sentence)
    return sentences


def train(path, validation, epochs):
    data = sentences_of(path), sentences_of(validation)
    options = f"iterations={epochs};templates=lemmatizer"  # the default features are for tags
    model = udpipe.Trainer.train("morphodita_parsito", *data, "none", options, "none")
    Path(folder).mkdir(exist_ok=True)
    Path(folder, "model").write_bytes(model)


def run(path):
    model = udpipe.Model.load(f"{folder}/model")
    with Path(path).open() as lines:
        for line in lines:
            sentence = udpipe.Sentence()
            for form in line.rstrip("\n").split(" "):
                sentence.addWord(form)
            model.tag(sentence, model.DEFAULT)
            print("\n".join(f"{word.form}\t{word.lemma}" for word in sentence.words[1:]))


mode, folder, *arguments = sys.argv[1:]
{"train": train, "run": run}[mode](*arguments)
