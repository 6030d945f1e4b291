"""Whether `unilemma suggest` chooses better words to label than a text's first types.

Four fifths of a treebank's training split stand in for the text, and its lemmas for the
corrections. The last fifth is for scoring.
"""

import dataclasses
import itertools
import statistics

from measuring import heading, row
from unilemma.core.accuracy import score
from unilemma.core.running_text import RunningText
from unilemma.formats.tables import read_tables
from unilemma.lemmatizer.assembling import LanguageData, train_on_everything
from unilemma.lemmatizer.suggesting import choose_tokens
from unilemma.sampling.conditions import Labels
from unilemma.sampling.labels import sample_labels
from unilemma.systems import SYSTEMS
from unilemma.text.spelling import Spelling
from unilemma.text.tokens import SpaceTokenizer

LANGUAGES = "cy", "hbo", "hu", "ko", "qpm", "quc", "sme", "tl"
ROUNDS = 200, 300


def suggestions(inputs):
    count, rows = sum(ROUNDS), []
    heading("Type accuracy", f"First {count}", f"Suggested {count}", f"First {2 * count}")
    for language in LANGUAGES if inputs.data else ("qaa",):
        rows.append(compare(inputs, language))
        row(language, *rows[-1])
    row("Mean", *map(statistics.mean, zip(*rows)))


def compare(inputs, language):
    words, spelling = inputs.words(language, "train"), Spelling(language)
    words, held = words[: len(words) * 4 // 5], words[len(words) * 4 // 5 :]
    text = RunningText.of(sentence for sentence, _ in itertools.groupby(w.sentence for w in words))
    path = inputs.files(language)["tables"]
    tables = read_tables([path] * path.exists(), spelling)
    data = LanguageData(spelling, SpaceTokenizer(language), tables=tables, text=text)
    # What a person would answer, by the word and its neighbours
    answers = {(w.left[-1:], w.form, w.right[:1]): w.lemma for w in words}

    def train(labelled):
        # A sheet has no tags.
        given = dataclasses.replace(data, labelled=[word._replace(tags="") for word in labelled])
        return train_on_everything("ranker", SYSTEMS["ranker"], given)

    def accuracy(labelled):
        return next(score(held, train(labelled).system.predict(held), {})).accuracy

    labelled, seen = [], set()
    for count in ROUNDS:
        for token in choose_tokens(train(labelled), text, seen, count, 1):
            seen.add(token.form)
            if lemma := answers.get((token.left[-1:], token.form, token.right[:1])):
                labelled.append(token._replace(lemma=lemma))
    first, more = (sample_labels(words, Labels("types", n * sum(ROUNDS))) for n in (1, 2))
    return accuracy(first), accuracy(labelled), accuracy(more)
