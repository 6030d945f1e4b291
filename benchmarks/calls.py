"""Times calls of a loaded model: python calls.py MODEL KNOWN_TEXT NEW_TEXT.

Prints how many words that it never met it takes a second, and the median milliseconds a sentence.
"""

import statistics
import sys
import time
from pathlib import Path

import unilemma

SENTENCES, WARM_UP, MOST_WORDS = 1000, 20, 30_000

folder, known, new = sys.argv[1:]
sentences = [line.split() for line in Path(new).read_text("utf-8").splitlines()]
met = set(Path(known).read_text("utf-8").lower().split())
words = (word.lower() for sentence in sentences for word in sentence)
unmet = [word for word in dict.fromkeys(words) if word not in met and word.isalpha()][:MOST_WORDS]


def seconds(model, batch):
    started = time.perf_counter()
    model.lemmatize(batch)
    return time.perf_counter() - started


model = unilemma.load(folder)
seconds(model, [unmet[:WARM_UP]])
rest = unmet[WARM_UP:]
speed = len(rest) / seconds(model, [rest[i : i + 15] for i in range(0, len(rest), 15)])
model = unilemma.load(folder)
sample = sentences[:: 1 + len(sentences) // SENTENCES]
print(speed, 1000 * statistics.median(seconds(model, [sentence]) for sentence in sample))
