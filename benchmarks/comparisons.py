"""Lematus and the text pipeline against their peers, on one core each."""

import json
import shutil
import statistics
import sys

from measuring import HERE, UNILEMMA, WORK, heading, measure, peer, row
from unilemma.sampling.conditions import Labels
from unilemma.sampling.keys import word_key
from unilemma.sampling.labels import sample_labels
from unilemma.sampling.storage import save_examples

EXAMPLES, DECODED = 1000, 1000
OURS = sys.executable, HERE / "our_lematus.py", WORK / "examples.json"


def prepare_lematus(inputs, width, decoded):
    from our_lematus import system_for

    train = sample_labels(inputs.words("tr", "train"), Labels("types", EXAMPLES))
    system = system_for(train, width)
    # Distinct inputs only, so that decoding each once is no advantage here.
    decode = list({system.source(word): word for word in inputs.words("tr", "dev")}.values())[
        :decoded
    ]
    save_examples(WORK / "examples.json", {"train": train, "decode": decode})
    task = {
        "symbols": len(system.alphabet),
        "train": list(map(system.pair, train)),
        "decode": list(map(system.pair, decode)),
    }
    (WORK / "task.json").write_text(json.dumps(task))
    return len(decode)


def speed_of(measured):
    result = json.loads(measured.output.read_text().splitlines()[-1])
    return EXAMPLES / statistics.median(result["epoch_seconds"][1:]), result


def lematus(inputs):
    heading("Lematus", "unilemma", "JoeyNMT", "Ratio")
    for width, epochs, their_epochs, decoded in ((20, 80, 8, DECODED), (0, 12, 5, 0)):
        decoded = prepare_lematus(inputs, width, decoded)
        theirs, their_run = speed_of(peer("with_joeynmt.py", WORK / "task.json", their_epochs))
        ours, our_run = speed_of(measured := measure(*OURS, width, epochs))
        row(f"Training {width}-ch, examples/s", ours, theirs, ours / theirs)
        (WORK / "task.json").write_text(
            json.dumps({**json.loads((WORK / "task.json").read_text()), "decode": []})
        )
        helped, _ = speed_of(peer("with_joeynmt.py", WORK / "task.json", 4, "sorted"))
        row("The same, with JoeyNMT given sorted batches", ours, helped, ours / helped)
        if decoded:
            rates = [decoded / run["decode_seconds"] for run in (our_run, their_run)]
            row("Beam-12 decoding, words/s", *rates, rates[0] / rates[1])
            row("Peak memory, MB", measured.megabytes, "", "")
            prepare_lematus(inputs, width, 0)
            unfused, _ = speed_of(measure(*OURS, width, 5, "unfused"))
            row("Training 20-ch without a compiler, examples/s", unfused, theirs, unfused / theirs)
            shutil.rmtree(WORK / "kernels", ignore_errors=True)
            for label in ("first time", "cached"):
                run = measure(*OURS, width, 2, TORCHINDUCTOR_CACHE_DIR=str(WORK / "kernels"))
                row(
                    f"Compiling, {label}, s",
                    speed_of(run)[1]["epoch_seconds"][0] - EXAMPLES / ours,
                    "",
                    "",
                )


def text(inputs):
    def ours(dump, tables, cores=1):
        options = "--tables", tables, "--text", dump, "--types", 10_000, "--workers", cores
        return measure(UNILEMMA, "augment", "--language", "csb", *options, cores=cores)

    words = (
        measure(UNILEMMA, "sentences", "--language", "csb", inputs.dump)
        .output.read_text()
        .lower()
        .split()
    )
    dense = WORK / "dense.tsv"
    dense.write_text(
        "".join(f"{w}\t{w}\n" for w in sorted(set(words)) if w.isalpha() and word_key(0, w) < 0.1)
    )
    heading("Dump to examples", "unilemma, s", "Peer, s", "Ratio")
    for label, times, tables, options in (
        ("The dump and its tables; peer with templates", 1, inputs.dump_tables, []),
        ("The same; peer with --no-templates", 1, inputs.dump_tables, ["--no-templates"]),
        ("A tenth of its words as the tables; --no-templates", 1, dense, ["--no-templates"]),
        ("The same with the pages 5 times; --no-templates", 5, dense, ["--no-templates"]),
    ):
        dump = inputs.repeated_dump(times)[0]
        seconds = (
            ours(dump, tables).seconds,
            peer("with_wikiextractor.py", dump, tables, 10_000, *options).seconds,
        )
        row(label, *seconds, seconds[1] / seconds[0])

    heading("XML, MB", "Cores", "Seconds", "MB/s", "Peak memory, MB")
    small = inputs.repeated_dump(1)[1]
    for megabytes, cores in ((200, 1), (200, 2), (2000, 2)):
        dump, size = inputs.repeated_dump(round(megabytes / small))
        run = ours(dump, dense, cores)
        row(size, str(cores), run.seconds, size / run.seconds, run.megabytes)
