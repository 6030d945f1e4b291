"""Stanza's lemmatizer without tags, keeping its best epoch. `lemmatizers.py` has the arguments."""

import itertools
import json
import sys
from pathlib import Path

import stanza
import torch
from stanza.models import lemmatizer


def train(path, validation, epochs):
    Path(folder).mkdir(exist_ok=True)
    Path(folder, "resources.json").write_text(
        json.dumps({"xx": {"lang_name": "xx", "packages": {}}})
    )
    files = "--train_file", path, "--eval_file", validation, "--save_dir", folder
    lemmatizer.main(
        [
            *files,
            "--save_name",
            "lemma.pt",
            "--shorthand",
            "xx_x",
            "--no_pos",
            "--num_epoch",
            epochs,
        ]
    )


def run(path):
    pipeline = stanza.Pipeline(
        "xx",
        dir=folder,
        processors="lemma",
        lemma_model_path=f"{folder}/lemma.pt",
        lemma_pretagged=True,
        download_method=None,
        use_gpu=False,
    )
    with Path(path).open() as lines:
        while batch := [line.rstrip("\n").split(" ") for line in itertools.islice(lines, 2000)]:
            words = [[{"id": i, "text": t} for i, t in enumerate(forms, 1)] for forms in batch]
            for word in pipeline(stanza.Document(words)).iter_words():
                print(word.text, word.lemma, sep="\t")


torch.set_num_threads(1)
mode, folder, *arguments = sys.argv[1:]
{"train": train, "run": run}[mode](*arguments)
