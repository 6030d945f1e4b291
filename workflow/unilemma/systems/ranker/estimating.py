"""Estimates a ranker's accuracy on the types of a new text that are not among its labels."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from unilemma.core.token_batch import TokenBatch
from unilemma.systems.base import Training
from unilemma.systems.ranker.compounds import Compounds
from unilemma.systems.ranker.context.labelled import Gold
from unilemma.systems.ranker.context.neighbours import OFFSETS
from unilemma.systems.ranker.cross_fitting import form_fold
from unilemma.systems.ranker.material import Material
from unilemma.systems.ranker.model import Model

MIN_FORMS, MIN_TEXT_TYPES = 20, 300
NEW_TEXT_TOKENS = 20_000  # the length of the text that the estimate is for
NEARBY_SHARE = 0.25  # labels within this share of each other may be from one document


def unlabelled_accuracy(
    model: Model, material: Material, gold: Gold, best: np.ndarray, training: Training
) -> float | None:
    """In percent. `best` is each labelled token's held-out choice.

    The labels are more frequent words than new ones, and from fewer documents. So where there is a
    text, the estimate is the calibrated confidence in a sample of its words.
    """
    if not model.calibration:
        return None
    batch = _new_types(material, training.fold, np.random.default_rng(training.seed))
    if len(batch.places) >= MIN_TEXT_TYPES:
        choices = model.choose(batch, best_only=False)
        return 100 * float(choices.probabilities[choices.starts[:-1]].mean())
    tokens = gold.contest.tokens.tolist()
    like_new = _like_new_types(material, gold.contest.passage.batch)
    rows = [row for row, token in enumerate(tokens) if like_new[token]]
    if len(rows) < MIN_FORMS:
        return None
    right = gold.right[best[rows]]
    if model.compounds:
        lemmas = [material.plain[material.pairs[tokens[row]]] for row in rows]
        right = right * _marks_are_right(model, material, lemmas, training.seed)
    return 100 * float(right.mean())


def _new_types(
    material: Material, fold: Callable[[str], str], rng: np.random.Generator
) -> TokenBatch:
    """A token of each unlabelled type among some of the texts' tokens, in its window."""
    labelled, examples = {fold(example.form) for example in material.written}, {}
    share = NEW_TEXT_TOKENS / (1 + sum(len(text.tokens) for text in material.texts))
    for text in material.texts:
        for place in np.flatnonzero(rng.random(len(text.tokens)) < share).tolist():
            if (form := fold(text.words[text.tokens[place]])) and form not in labelled:
                examples[form] = text.example_at(place, len(OFFSETS) // 2)
    return TokenBatch.of(list(examples.values()), fold)


def _like_new_types(material: Material, batch: TokenBatch) -> list[bool]:
    """For each labelled token: whether its form occurs once in the labels' sentences, and its lemma
    is not known just from nearby."""
    counts = Counter(batch.forms[number] for number in batch.text.tolist())
    lemmas = list(map(material.plain.__getitem__, material.pairs))
    last = {lemma: i for i, lemma in enumerate(lemmas)}
    first = {lemma: i for i, lemma in reversed(list(enumerate(lemmas)))}
    spans = (max(i - first[lemma], last[lemma] - i) for i, lemma in enumerate(lemmas))
    return [
        counts[batch.forms[number]] == 1 and not 0 < span <= NEARBY_SHARE * len(lemmas)
        for number, span in zip(batch.types.tolist(), spans)
    ]


def _marks_are_right(model: Model, material: Material, lemmas: list[str], seed: int) -> np.ndarray:
    """[lemmas]: 1 if another form has the lemma, and otherwise how often its marks are guessed."""
    assert model.compounds
    marked, forms = material.marked_lemmas(), Counter(material.plain.values())
    new = np.array([forms[lemma] == 1 for lemma in lemmas])
    right = np.ones(len(lemmas))
    folds = np.array(list(map(form_fold, lemmas)))
    for fold in np.unique(folds[new]):
        others = {plain: lemma for plain, lemma in marked.items() if form_fold(plain) != fold}
        compounds = Compounds.learn(
            others, material.marks, model.compounds.parts, model.knowledge, seed
        )
        rows = np.flatnonzero(new & (folds == fold)).tolist()
        found = compounds.mark([lemmas[row] for row in rows], model.knowledge)
        right[rows] = [guess == marked[lemmas[row]] for row, (guess, _) in zip(rows, found)]
    return right
