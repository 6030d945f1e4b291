"""UDPipe 1's tagger, with one constant tag. `peer.py` has the arguments."""

from pathlib import Path

import peer
from ufal import udpipe


def sentences_of(path):
    reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
    reader.setText(Path(path).read_text("utf-8"))
    while reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.append(sentence)
    return sentences


def train(folder, path, validation, epochs, seed):
    """Its training has no seed."""
    data = sentences_of(path), sentences_of(validation)
    options = f"iterations={epochs};templates=lemmatizer"  # the default features are for tags
    model = udpipe.Trainer.train("morphodita_parsito", *data, "none", options, "none")
    Path(folder, "model").write_bytes(model)


def lemmatize(folder, sentences):
    model = udpipe.Model.load(f"{folder}/model")
    for forms in sentences:
        sentence = udpipe.Sentence()
        for form in forms:
            sentence.addWord(form)
        model.tag(sentence, model.DEFAULT)
        yield [word.lemma for word in sentence.words[1:]]


peer.main(train, lemmatize)
