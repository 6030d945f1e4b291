"""Why augmented Lematus differs from the paper's."""

import random
from pathlib import Path

from measuring import heading, row
from unilemma.core.accuracy import score
from unilemma.core.example import Example
from unilemma.core.files import read_json
from unilemma.systems.model_folder import read_model
from unilemma.text.spelling import without_compound_marks

STUDY = Path("results/reference/work")
RUN = "lematus20.types1k+um10k.1.*"
CONVENTIONS = {
    "et": without_compound_marks,
    "fi": without_compound_marks,
    "tr": lambda lemma: lemma.removesuffix("mak").removesuffix("mek"),
}


def differences(inputs):
    """Conventions and the use of context, from what the reference study left in its work folder."""
    if not (inputs.data and any(STUDY.glob(f"*/predictions/{RUN}"))):
        print("\nThe reference study has not trained Lematus 20-ch here, so it was not examined.")
        return
    heading("Dev type accuracy", "As scored", "Without the convention")
    for language, plain in CONVENTIONS.items():
        dev = inputs.words(language, "dev")
        for path in STUDY.glob(f"{language}/predictions/{RUN}"):
            forms, lemmas = zip(*read_json(path))
            if list(forms) == [word.form for word in dev]:
                gold = [word._replace(lemma=plain(word.lemma)) for word in dev]
                row(language, _accuracy(dev, lemmas), _accuracy(gold, list(map(plain, lemmas))))

    heading("Dev type accuracy", "Own contexts", "Other words' contexts")
    for folder in sorted(STUDY.glob(f"*/networks/{RUN}")):
        language, system = folder.parts[-3], read_model(folder)[0]
        dev = inputs.words(language, "dev")
        others = random.Random(1).sample(dev, len(dev))
        moved = [Example.of(w.form, "", other.left, other.right) for w, other in zip(dev, others)]
        row(language, *(_accuracy(dev, system.predict(tokens)) for tokens in (dev, moved)))


def _accuracy(gold, lemmas):
    return next(score(gold, lemmas, {})).accuracy
