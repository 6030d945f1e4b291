"""Measures unilemma, beside its peers where it has any. Run it on an otherwise idle machine."""

import argparse
import compileall

import unilemma
from commands import commands
from comparisons import lematus, text
from differences import differences
from gpu import gpu
from inputs import Inputs
from lemmatizers import largest_table, lemmatizers, other_lemmatizers
from measuring import WORK
from ranker_parts import ablations, confidence, shortcuts, text_tagger
from suggestions import suggestions

SPEED = lematus, gpu, text, lemmatizers, other_lemmatizers, commands, largest_table
ACCURACY = suggestions, ablations, text_tagger, shortcuts, confidence, differences
PARTS = {part.__name__: part for part in (*SPEED, *ACCURACY)}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--data", help="a folder of real data (default: the demo's language)")
parser.add_argument("--only", nargs="+", choices=PARTS, help="(default: those that measure speed)")
arguments = parser.parse_args()
WORK.mkdir(exist_ok=True)
compileall.compile_dir(*unilemma.__path__, quiet=1)  # as installing the package would
inputs = Inputs(arguments.data)
for part in map(PARTS.get, arguments.only) if arguments.only else SPEED:
    part(inputs)
