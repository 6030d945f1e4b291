"""Measures unilemma, beside its peers where it has any. Run it on an otherwise idle machine."""

import argparse

import comparisons
from commands import commands
from gpu import gpu
from inputs import Inputs
from measuring import WORK
from suggestions import suggestions

PARTS = {
    part.__name__: part
    for part in (
        comparisons.lematus,
        gpu,
        comparisons.text,
        comparisons.lemmatizers,
        commands,
        suggestions,
    )
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--data", help="a folder of real data (default: the demo's language)")
parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
arguments = parser.parse_args()
WORK.mkdir(exist_ok=True)
inputs = Inputs(arguments.data)
for name in arguments.only:
    PARTS[name](inputs)
