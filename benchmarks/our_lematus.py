"""Lematus on JoeyNMT's task: our_lematus.py EXAMPLES WIDTH EPOCHS [unfused] [uncaptured]."""

import json
import sys
import time

import numpy as np
import torch

from unilemma.sampling.storage import load_examples
from unilemma.systems.lematus.system import Lematus
from unilemma.systems.neural.hardware import tuned
from unilemma.systems.neural.optimizer import Adadelta
from unilemma.systems.neural.training import updater
from unilemma.systems.settings import LematusSettings


def system_for(examples, width):
    characters = "".join(" ".join(e.sentence) + e.lemma for e in examples)
    return Lematus(characters, LematusSettings(context_width=width), seed=1)


if __name__ == "__main__":
    sets, width, epochs = load_examples(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    system, rng = system_for(sets["train"], width), np.random.default_rng(1)
    times = [time.time()]
    with tuned(compile_kernels="unfused" not in sys.argv):
        task = system.task(sets["train"], sets["train"][:1])
        optimizer = Adadelta(system.network.train(), system.settings)
        update = updater(task, optimizer, captured="uncaptured" not in sys.argv)
        for _ in range(epochs):
            for batch in task.batches(rng):
                update(batch)
            if torch.cuda.is_available():
                torch.cuda.synchronize()
            times.append(time.time())
    result = {"epoch_seconds": np.diff(times).tolist(), "epoch_ends": times[1:]}
    if sets["decode"]:
        system.network.eval()
        system.compile_from_symbols = 0
        system.predict(sets["train"])  # compiles what decoding adds
        started = time.perf_counter()
        system.predict(sets["decode"])
        result["decode_seconds"] = time.perf_counter() - started
    print(json.dumps(result))
