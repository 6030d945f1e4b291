"""Estimates a ranker's accuracy on the types of a new text that are not among its labels."""

from collections import Counter

import numpy as np

from unilemma.systems.ranker.compounds import Compounds
from unilemma.systems.ranker.context.labelled import Gold
from unilemma.systems.ranker.cross_fitting import form_fold
from unilemma.systems.ranker.material import Material
from unilemma.systems.ranker.model import Model

MIN_FORMS = 20
TOKENS_PER_TYPE = 2  # about how much text a bare list of types was gathered from


def unlabelled_accuracy(
    model: Model, material: Material, gold: Gold, best: np.ndarray, seed: int
) -> float | None:
    """In percent, from the forms that are labelled once. `best` is each token's held-out choice.

    A frequent form would be among any labels, so each counts by its chance of being missed.
    """
    contest, vocabulary = gold.contest, model.knowledge.vocabulary
    # Forms that differ only in their points are one to the ranker, but not to its user.
    batch = contest.passage.batch
    forms = Counter(batch.forms[number] for number in batch.types.tolist())
    once = np.flatnonzero([forms[batch.forms[number]] == 1 for number in contest.types.tolist()])
    if len(once) < MIN_FORMS:
        return None
    counts = vocabulary.find_forms(contest.passage.words.hashes).counts[contest.types[once]]
    sample = max(len(material.pairs), TOKENS_PER_TYPE * len(material.labels))
    weights = np.exp(-counts * sample / max(material.text.counts.sum(), sample))
    right = gold.right[best[once]]
    if model.compounds:
        lemmas = [material.plain[material.pairs[token]] for token in contest.tokens[once].tolist()]
        right = right * _marks_are_right(model, material, lemmas, seed)
    return 100 * float(np.average(right, weights=weights + 1e-9))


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
