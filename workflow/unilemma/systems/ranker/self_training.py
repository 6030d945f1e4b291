"""Labels the text's most frequent words, and learns from those guesses.

Guesses pass on what their model learned from the labels. So each fold learns from its own model's
guesses alone. Otherwise a label would vouch for its own rule, and cross-validation would flatter.
"""

import logging
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple, Self

import numpy as np

from unilemma.core.example import MAX_WORD_LENGTH
from unilemma.systems.ranker.context.neighbours import NeighbourKinds, TextContext, classes_of
from unilemma.systems.ranker.cross_fitting import (
    ALL,
    NETWORK_WORDS,
    CrossFitter,
    draw,
    paradigm_fold,
)
from unilemma.systems.ranker.edits import Pair
from unilemma.systems.ranker.features import describe
from unilemma.systems.ranker.hashing import hashes
from unilemma.systems.ranker.scorer import Scorer

log = logging.getLogger(__name__)
# A guess is evidence from the first probability, and an example for the network from the second.
LIKELY_LEMMA, CONFIDENT_LEMMA = 0.1, 0.5
MIN_TEXT_RATIO = 0.3  # a text with few words beside the labels has nothing to teach
# A second round gains half a point from a thousand labels. With many more, it takes too long.
ROUNDS, MAX_FORMS_FOR_ROUNDS = 2, 2000
FOLD_WORDS = 6000  # a fold with fewer words of its own labels other folds' too


class _Guesses(NamedTuple):
    pairs: list[Pair]
    probabilities: np.ndarray  # [pairs]
    classes: np.ndarray  # [pairs, 2]
    rows: np.ndarray  # [pairs]: the form's, in the vocabulary

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        arrays = map(np.concatenate, zip(*(part[1:] for part in parts)))
        return cls([pair for part in parts for pair in part.pairs], *arrays)


def self_train(fitter: CrossFitter, count: int, kinds: NeighbourKinds | None) -> None:
    vocabulary, words = fitter.shared.vocabulary, fitter.text.words[:count]
    counts = vocabulary.find_forms(hashes(words)).counts.tolist()
    words = [word for word, n in zip(words, counts) if n and len(word) <= MAX_WORD_LENGTH]
    if len(words) <= MIN_TEXT_RATIO * len(fitter.scored):
        return
    log.info("Labelling the text, and learning from that.")
    for _ in range(ROUNDS if len(fitter.scored) <= MAX_FORMS_FOR_ROUNDS else 1):
        whole = _round(fitter, words)
    if kinds:
        seen = kinds.occurrences(fitter.text, vocabulary, fitter.rng)
        fitter.shared.text_context = TextContext.learn(
            kinds, seen, whole.rows, whole.classes.T, whole.probabilities
        )


def _round(fitter: CrossFitter, words: list[str]) -> _Guesses:
    """Returns each word's guesses by the models of its own fold."""
    rng, folds = fitter.rng, np.array(list(map(paradigm_fold, words)))
    by_own_fold, texts = [], {}
    for fold, scorer in enumerate(fitter.held_out(relatives=False).fold_scorers(fitter.seed)):
        own = list(compress(words, folds == fold))
        drawn = rng.permutation(np.flatnonzero(folds != fold))[: max(FOLD_WORDS - len(own), 0)]
        found = list(_guess(fitter, own, fold, scorer))
        by_own_fold += found
        texts[fold] = _Guesses.joined(
            [*found, *_guess(fitter, [words[i] for i in drawn], fold, scorer)]
        )
    texts[ALL] = _Guesses.joined(by_own_fold)
    for fold, (pairs, probabilities, *_) in texts.items():
        drawn = draw(probabilities**4, NETWORK_WORDS, rng)
        confident = [pairs[i] for i in drawn if probabilities[i] > CONFIDENT_LEMMA]
        fitter.read_text(fold, pairs, probabilities, confident)
    return texts[ALL]


def _guess(fitter: CrossFitter, words: list[str], fold: int, scorer: Scorer) -> Iterator[_Guesses]:
    for candidates in fitter.candidates(words, fold, (), relatives=False):
        forms, owners = candidates.forms, candidates.owners
        found = scorer(describe(candidates, scorer.features), owners)
        kept = np.flatnonzero(found > LIKELY_LEMMA)
        lemmas = candidates.lemmas.take(kept)
        pairs = list(zip(forms.take(owners[kept]).strings, lemmas.strings))
        classes = classes_of(forms, owners[kept], lemmas, candidates.rules[kept])
        yield _Guesses(pairs, found[kept], classes.T, candidates.form_in_text[kept])
