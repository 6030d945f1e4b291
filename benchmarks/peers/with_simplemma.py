"""simplemma, which has dictionaries and is not trained: with_simplemma.py run LANGUAGE TOKENS."""

import sys
from pathlib import Path

import simplemma

_, language, path = sys.argv[1:]
with Path(path).open() as lines:
    for line in lines:
        forms = line.rstrip("\n").split(" ")
        print("\n".join(f"{form}\t{simplemma.lemmatize(form, language)}" for form in forms))
