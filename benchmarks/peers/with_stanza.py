"""Stanza's lemmatizer without tags, keeping its best epoch. `peer.py` has the arguments."""

import itertools
import json
from pathlib import Path

import peer
import stanza
import torch
from stanza.models import lemmatizer


def train(folder, path, validation, epochs, seed):
    resources = {"xx": {"lang_name": "xx", "packages": {}}}
    Path(folder, "resources.json").write_text(json.dumps(resources))
    files = "--train_file", path, "--eval_file", validation, "--save_dir", folder
    names = "--save_name", "lemma.pt", "--shorthand", "xx_x"
    lemmatizer.main([*files, *names, "--no_pos", "--num_epoch", str(epochs), "--seed", str(seed)])


def lemmatize(folder, sentences):
    pipeline = stanza.Pipeline(
        "xx",
        dir=folder,
        processors="lemma",
        lemma_model_path=f"{folder}/lemma.pt",
        lemma_pretagged=True,
        download_method=None,
        use_gpu=False,
    )
    sentences = iter(sentences)
    while batch := list(itertools.islice(sentences, 2000)):
        words = [[{"id": i, "text": t} for i, t in enumerate(forms, 1)] for forms in batch]
        for sentence in pipeline(stanza.Document(words)).sentences:
            yield [word.lemma or "_" for word in sentence.words]


torch.set_num_threads(1)
peer.main(train, lemmatize)
