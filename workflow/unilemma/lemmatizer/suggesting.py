"""Chooses the words most worth labelling."""

import heapq
from collections import Counter
from collections.abc import Container, Iterator, Sequence

import numpy as np

from unilemma.core.errors import InputError
from unilemma.core.example import MAX_WORD_LENGTH, Example
from unilemma.core.running_text import RunningText
from unilemma.core.token_batch import TokenBatch
from unilemma.formats.labels import COLUMNS
from unilemma.lemmatizer.assembling import train_on_everything
from unilemma.lemmatizer.lemmatizer import Lemmatizer
from unilemma.lemmatizer.rendering import format_alternatives, format_confidence
from unilemma.lemmatizer.resources import Resources
from unilemma.lemmatizer.sources import Sources
from unilemma.systems import find_system

CONTEXT_TOKENS = 15
POOL_FACTOR = 20  # it chooses among this many times as many of the most frequent words
FREQUENCY_POWER = 0.5
LEAST_UNCERTAINTY = 0.15  # the ranker can be sure and wrong
# A word's worth is multiplied by these for each chosen word with its lemma, and with its ending.
SAME_LEMMA, SAME_ENDING = 0.4, 0.8
ENDING = 3


def choose_tokens(
    model: Lemmatizer, text: RunningText, known: Container[str], count: int, seed: int
) -> list[Example]:
    """A token each of words that are frequent, uncertain, and unlike one another."""
    forms = list(map(model.spelling.fold, text.words))
    frequencies: Counter[str] = Counter()
    places: dict[str, int] = {}
    shuffled = np.random.default_rng(seed).permutation(len(text.tokens))
    numbers, firsts, counts = np.unique(text.tokens[shuffled], True, return_counts=True)
    for i in firsts.argsort().tolist():
        form = forms[numbers[i]]
        if form not in known and len(form) <= MAX_WORD_LENGTH and any(map(str.isalpha, form)):
            frequencies[form] += int(counts[i])
            places.setdefault(form, int(shuffled[firsts[i]]))
    pool = frequencies.most_common(POOL_FACTOR * count)
    tokens = [text.example_at(places[form], CONTEXT_TOKENS) for form, _ in pool]
    lemmas, guesses, probabilities, starts = model.system.choose(
        TokenBatch.of(tokens, model.spelling.fold), best_only=False
    )
    uncertainty = LEAST_UNCERTAINTY + 1 - probabilities[starts[:-1]]
    worth = np.array([frequency for _, frequency in pool]) ** FREQUENCY_POWER * uncertainty
    groups = [(lemmas[g], form[-ENDING:]) for g, (form, _) in zip(guesses[starts[:-1]], pool)]
    return [tokens[i] for i in _varied(worth.tolist(), groups, count)]


def _varied(worth: Sequence[float], groups: Sequence[tuple[str, str]], count: int) -> list[int]:
    """The best, one at a time. Each choice makes those with its lemma or ending worth less."""
    lemmas: Counter[str] = Counter()
    endings: Counter[str] = Counter()
    waiting = sorted((-value, i) for i, value in enumerate(worth))
    chosen: list[int] = []
    while waiting and len(chosen) < count:
        before, i = heapq.heappop(waiting)
        lemma, ending = groups[i]
        now = worth[i] * SAME_LEMMA ** lemmas[lemma] * SAME_ENDING ** endings[ending]
        if now < -before:
            heapq.heappush(waiting, (-now, i))
        else:
            chosen.append(i)
            lemmas[lemma] += 1
            endings[ending] += 1
    return chosen


def suggest(sources: Sources, count: int) -> Iterator[tuple[str, ...]]:
    """A header, then a row for each word, with its guessed lemma and a sentence."""
    resources = Resources(sources)
    text = resources.read_text()
    if not text:
        raise InputError("Suggestions need a text.")
    model = train_on_everything("ranker", find_system("ranker"), resources.data(text))
    known = {example.form for example in resources.labelled} | resources.cleared
    tokens = choose_tokens(model, text, known, count, sources.seed)
    yield *COLUMNS, "confidence", "alternatives"
    for token, analyses in zip(tokens, model.analyse(token.sentence for token in tokens)):
        lemma, confidence, _, alternatives = analyses[token.position]
        contexts = " ".join(token.left), " ".join(token.right)
        yield (
            token.form,
            lemma,
            *contexts,
            format_confidence(confidence),
            format_alternatives(alternatives),
        )
