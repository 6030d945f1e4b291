"""Stanza's lemmatizer without tags: with_stanza.py train CONLLU FOLDER, or run TOKENS FOLDER."""

import itertools
import json
import sys
from pathlib import Path

import stanza
import torch
from stanza.models import lemmatizer

torch.set_num_threads(1)
mode, path, folder = sys.argv[1:]
if mode == "train":
    Path(folder).mkdir(exist_ok=True)
    Path(folder, "resources.json").write_text(
        json.dumps({"xx": {"lang_name": "xx", "packages": {}}})
    )
    Path(folder, "dev.conllu").write_text(
        "\n\n".join(Path(path).read_text().split("\n\n")[:50]) + "\n\n"
    )
    files = "--train_file", path, "--eval_file", f"{folder}/dev.conllu", "--save_dir", folder
    lemmatizer.main(
        [*files, "--save_name", "lemma.pt", "--shorthand", "xx_x", "--no_pos", "--num_epoch", "2"]
    )
else:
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
        while batch := list(itertools.islice(lines, 2000)):
            words = [
                [{"id": i, "text": t} for i, t in enumerate(line.split(), 1)] for line in batch
            ]
            for word in pipeline(stanza.Document(words)).iter_words():
                print(word.text, word.lemma, sep="\t")
