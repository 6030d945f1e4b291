"""Whether `unilemma suggest` chooses better words to label than the text's first types, and
whether the resulting rankers are right as often as their confidence says.

A treebank's training split stands in for the text, and its lemmas for the corrections. The last
fifth of that split is kept apart for scoring.
"""

import itertools

from measuring import heading, row
from unilemma.core.accuracy import score
from unilemma.core.running_text import RunningText
from unilemma.formats.tables import read_tables
from unilemma.lemmatizer.suggesting import choose_places
from unilemma.sampling.conditions import Labels
from unilemma.sampling.labels import sample_labels
from unilemma.systems import SYSTEMS
from unilemma.systems.base import Training
from unilemma.text.spelling import Spelling

TYPES = 500


def suggestions(inputs):
    heading(
        f"{TYPES} labelled types",
        "First, types",
        "Suggested, types",
        "First, tokens",
        "Suggested, tokens",
    )
    confident = []  # for each held-out type outside the labels: confidence, and whether right
    for language in ("cs", "lv", "pl", "ru", "tr") if inputs.data else ("qaa",):
        words, spelling = inputs.words(language, "train"), Spelling(language)
        words, held = words[: len(words) * 4 // 5], words[len(words) * 4 // 5 :]
        sentences = [
            list(group) for _, group in itertools.groupby(words, key=lambda word: word.sentence)
        ]
        text = RunningText.of([word.form for word in sentence] for sentence in sentences)
        by_place = [None, *(word for sentence in sentences for word in (*sentence, None))]
        suggested = [by_place[place] for place in choose_places(text, spelling, (), TYPES, 1)]
        tables = read_tables([inputs.files(language)["tables"]], spelling).lemmas
        scores = []
        for labelled in (sample_labels(words, Labels("types", TYPES)), suggested):
            ranker = SYSTEMS["ranker"].train(Training(labelled, tables=tables, text=text))
            scores.append([item.accuracy for item in score(held, ranker.predict(held), {})])
            known = {word.form for word in labelled}
            new = [w for w in sample_labels(held, Labels("types", None)) if w.form not in known]
            confident += [
                (g.probability, g.lemma == w.lemma) for w, (g, *_) in zip(new, ranker.rank(new))
            ]
        row(language, *itertools.chain(*zip(*scores)))
    heading("Confidence", "Types", "Mean confidence", "Right")
    for low, high in itertools.pairwise((0, 0.5, 0.7, 0.9, 1)):
        if band := [pair for pair in confident if low < pair[0] <= high]:
            row(
                f"{low} to {high}", len(band), *(100 * sum(part) / len(band) for part in zip(*band))
            )
