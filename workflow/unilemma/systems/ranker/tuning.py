"""Cross-validation on the labels: it weighs the sentence context and calibrates probabilities."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from unilemma.core.example import Example
from unilemma.systems.ranker.context import Context
from unilemma.systems.ranker.learning import Rows
from unilemma.systems.ranker.scorer import softmax_within, spread, starts_of

MAX_TOKENS_PER_FORM = 3
PULL = 100  # toward the untuned weights, since a thousand labels show few ambiguous tokens
# One weight for the scorer's log-probability, then one for each kind of class and each offset.
UNTUNED = np.array([1.0, 0.2, 0.5, 0.45, 0.2, 0.1, 0.25, 0.25, 0.1])


def held_out_odds(rows: Rows, seed: int) -> np.ndarray:
    """Each candidate's log-probability under a scorer that has not seen its fold."""
    folds, found = rows.folds(), np.zeros(len(rows.owners))
    for fold, scorer in enumerate(rows.fold_scorers(seed)):
        if (held := folds == fold).any():
            found[held] = scorer(*rows.part(held))
    return np.log(found + 1e-9)


def tune(
    rows: Rows, odds: np.ndarray, examples: Sequence[Example], context: Context | None
) -> tuple[np.ndarray, list[tuple[Example, str]]]:
    """The weights, and the held-out prediction for some tokens of each form."""
    by_form: dict[str, list[Example]] = {form: [] for form in rows.forms}
    for example in examples:
        if len(by_form.get(example.form, [example] * MAX_TOKENS_PER_FORM)) < MAX_TOKENS_PER_FORM:
            by_form[example.form].append(example)
    tokens = [example for group in by_form.values() for example in group]
    if not tokens:
        return UNTUNED, []
    ranges = np.split(np.arange(len(odds)), starts_of(rows.owners)[1:])
    ranges = [span for span, group in zip(ranges, by_form.values()) for _ in group]
    chosen, owners = np.concatenate(ranges), np.arange(len(tokens)).repeat(list(map(len, ranges)))
    inputs = np.zeros((len(chosen), len(UNTUNED)))
    inputs[:, 0] = odds[chosen]
    if context:
        kinds = context.neighbours.around(tokens)[owners]
        inputs[:, 1:] = np.hstack(list(context.fit(context.find(rows.classes[:, chosen]), kinds)))
    right = np.array(
        [rows.lemmas[i] == tokens[o].lemma for i, o in zip(chosen, owners)], dtype=float
    )
    reachable = spread(np.add, right, owners)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        found, away = softmax_within(inputs @ weights, owners), weights - UNTUNED
        value = -right @ np.log(found + 1e-12) + PULL * away @ away / 2
        return value, inputs.T @ (reachable * found - right) + PULL * away

    weights = minimize(loss, UNTUNED, jac=True, method="L-BFGS-B").x
    scores = np.split(inputs @ weights, starts_of(owners)[1:])
    return weights, [
        (t, rows.lemmas[span[s.argmax()]]) for t, span, s in zip(tokens, ranges, scores)
    ]
