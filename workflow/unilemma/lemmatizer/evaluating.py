"""A model's accuracy on a user's gold data."""

import itertools
from collections.abc import Sequence

from unilemma.core.accuracy import Score, score
from unilemma.core.files import StrPath
from unilemma.formats.labels import folded, read_labelled
from unilemma.lemmatizer.lemmatizer import Lemmatizer


def evaluate(model: Lemmatizer, gold: Sequence[StrPath], encoding: str = "utf-8") -> list[Score]:
    """Case is ignored, as in the paper, except in the subset `all_with_case`."""
    written = read_labelled(gold, model.spelling, encoding).examples(model.tokenizer)
    groups = [(s, list(words)) for s, words in itertools.groupby(written, key=lambda w: w.sentence)]
    lemmas = model.lemmatize(sentence for sentence, _ in groups)
    predicted = [
        found[word.position] for found, (_, words) in zip(lemmas, groups) for word in words
    ]
    words = folded(written, model.spelling)
    unlabelled = {word.form for word in words} - model.lexicon.labelled.keys()
    scores = list(
        score(words, list(map(model.spelling.fold, predicted)), {"outside_labels": unlabelled})
    )
    cased = [word._replace(lemma=original.lemma) for word, original in zip(words, written)]
    return scores + [item._replace(subset="all_with_case") for item in score(cased, predicted, {})]
