"""The paper's recipe with the usual tools: with_wikiextractor.py DUMP TABLES TYPES [OPTION]..."""

import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from sacremoses import MosesTokenizer
from sentence_splitter import SentenceSplitter

dump, tables, types, *options = sys.argv[1:]
lemmas = defaultdict(set)
for row in filter(None, Path(tables).read_text().lower().splitlines()):
    lemma, form, *_ = row.split("\t")
    lemmas[form].add(lemma)
wanted = {form: found.pop() for form, found in lemmas.items() if len(found) == 1}

splitter, tokenizer, sentences = SentenceSplitter("pl"), MosesTokenizer("pl"), []
with tempfile.TemporaryDirectory() as folder:
    command = [sys.executable, "-m", "wikiextractor.WikiExtractor", dump, "-o", folder, "-q"]
    subprocess.run([*command, "--processes", "1", "--html-safe=", *options], check=True)
    for path in sorted(Path(folder).glob("*/*")):
        for line in path.read_text().splitlines():
            if line and not line.startswith(("<doc", "</doc")):
                sentences += (tokenizer.tokenize(s, escape=False) for s in splitter.split(line))

random.Random(1).shuffle(sentences)
left = int(types)
for sentence in sentences:
    tokens = [token.lower() for token in sentence]
    for i, form in enumerate(tokens):
        if left and form in wanted:
            print(form, wanted.pop(form), " ".join(tokens[:i]), " ".join(tokens[i + 1 :]), sep="\t")
            left -= 1
    if not left:
        break
