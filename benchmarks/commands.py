"""Time and peak memory of every system and command, on an input and on one ten times as large."""

import sys
import tempfile

from inputs import first_words
from measuring import UNILEMMA, WORK, heading, measure, row
from unilemma.core.reading import read_lines

LANGUAGE = "bg"
SYSTEMS = "baseline", "lemming", "hmam", "lematus0", "lematus20", "ranker"
PYTHON_CALL = (
    "import sys, unilemma; unilemma.load(sys.argv[1]).lemmatize(map(str.split, open(sys.argv[2])))"
)


def treebank_head(path, words, name):
    lines, count = [], 0
    for line in read_lines(path):
        lines.append(line)
        count += line[0].isdigit()
        if count >= words and not line.strip():
            break
    (WORK / name).write_text("".join(lines))
    return WORK / name


def commands(inputs):
    files, language = inputs.files(LANGUAGE), ("--language", LANGUAGE)
    sentences = WORK / "sentences.txt"
    measure(UNILEMMA, "sentences", *language, files["text"], "--output", sentences)
    text = [first_words(sentences, n, f"text{n}") for n in (80_000, 800_000)]
    short = [first_words(sentences, n, f"text{n}") for n in (500, 5000)]
    labels = [treebank_head(files["train"], n, f"labels{n}.conllu") for n in (500, 5000)]
    tables = "--tables", files["tables"]

    def both(label, command):
        runs = [measure(*command(size)) for size in (0, 1)]
        row(label, *(run.seconds for run in runs), *(run.megabytes for run in runs))

    heading(
        "Command (small; large is ten times that)", "Small, s", "Large, s", "Small, MB", "Large, MB"
    )
    both("sentences (80k words)", lambda i: (UNILEMMA, "sentences", *language, text[i]))
    both(
        "augment (80k words)",
        lambda i: (UNILEMMA, "augment", *language, *tables, "--text", text[i], "--types", 10_000),
    )
    for system in SYSTEMS:
        model = WORK / f"{system}.model"
        train = (
            UNILEMMA,
            "train",
            *language,
            "--system",
            system,
            "--max-epochs",
            5,
            "--output",
            model,
        )
        whole = [(*tables, "--text", path) if system == "ranker" else () for path in text]
        both(
            f"train {system} (500 labelled words{', 80k of text' * bool(whole[0])})",
            lambda i, t=train, w=whole: (*t, "--labelled", labels[i], *w[i]),
        )
        sizes = text if system in ("baseline", "ranker") else short
        label = f"lemmatize, {system} ({'80k' if sizes is text else 500} words)"
        both(label, lambda i, model=model, sizes=sizes: (UNILEMMA, "lemmatize", model, sizes[i]))
    both("the same from Python", lambda i: (sys.executable, "-c", PYTHON_CALL, model, text[i]))
    both("evaluate, ranker (500 words)", lambda i: (UNILEMMA, "evaluate", model, labels[i]))
    both(
        "suggest (80k words)",
        lambda i: (UNILEMMA, "suggest", *language, *tables, "--text", text[i]),
    )

    heading("Command", "Seconds", "Peak memory, MB")

    def once(label, *arguments, **options):
        run = measure(UNILEMMA, *arguments, **options)
        row(label, f"{run.seconds:.2f}", run.megabytes)

    # No one language has enough text here, and repeating one would keep the vocabulary small.
    texts = [part for code in inputs.languages for part in ("--text", inputs.files(code)["text"])]
    sources = "--labelled", labels[1], "--tables", inputs.files("fi")["tables"], *texts
    options = "--workers", 1, "--output", model
    once("train ranker, with all languages' text", "train", *language, *sources, *options)
    with tempfile.TemporaryDirectory() as folder:
        for command in ("--help", "study paper --dry-run --cores 1", "study demo --cores 2"):
            once(f"unilemma {command}", *command.split(), cwd=folder, cores=2)
