"""What takes the place of labels where the user has few or none."""

from collections.abc import Sequence

import numpy as np

from unilemma.systems.ranker.cross_fitting import draw
from unilemma.systems.ranker.edits import Pair
from unilemma.systems.ranker.hashing import hashes
from unilemma.systems.ranker.vocabulary import Vocabulary

FUNCTION_WORDS = 100
INDUCED_FROM = 20_000  # most frequent words
ALTERNATIONS = 40
MIN_STEM, MAX_ENDING = 4, 3


def labels_from_tables(
    tables: Sequence[Pair],
    words: list[str],
    vocabulary: Vocabulary,
    count: int,
    rng: np.random.Generator,
) -> tuple[list[Pair], list[Pair]]:
    """Table forms to use as labels, and the tables without most of those forms' paradigms.

    Otherwise every label would be in the tables, and nothing would be learned about other words.
    """
    frequency = vocabulary.counts[vocabulary.find(hashes([form for form, _ in tables]))]
    chosen = [tables[i] for i in draw(np.sqrt(frequency) + 0.01, count, rng)]
    lemmas = list(dict.fromkeys(lemma for _, lemma in chosen))
    hidden = set(lemmas[: min(len(lemmas), len({lemma for _, lemma in tables}) // 2) * 3 // 4])
    listed = {form for form, _ in tables}
    # Tables leave out what does not inflect, which most very frequent words and all signs do not.
    # Without a text, scraps of two or three letters stand for those words.
    scraps = [lemma[: 2 + i % 2] for i, lemma in enumerate(lemmas[:FUNCTION_WORDS])]
    frequent = words[:FUNCTION_WORDS] or scraps
    signs = [word for word in words[:5000] if not word.isalpha()][: count // 20]
    unchanged = [(word, word) for word in frequent + signs if word not in listed]
    return chosen + unchanged, [pair for pair in tables if pair[1] not in hidden]


def induced_tables(words: Sequence[str]) -> list[Pair]:
    """From words alone, most frequent first: a word's lemma is its shortest regular relative."""
    rank = {word: i for i, word in enumerate(words[:INDUCED_FROM]) if word.isalpha()}
    families: dict[str, list[str]] = {}
    for word in rank:
        for kept in range(max(MIN_STEM, len(word) - MAX_ENDING), len(word) + 1):
            families.setdefault(word[:kept], []).append(word[kept:])
    stems: dict[Pair, list[str]] = {}
    for stem, endings in families.items():
        for long in endings:
            for short in endings:
                if len(short) < len(long) and short[:1] != long[0]:
                    stems.setdefault((long, short), []).append(stem)
    common = sorted(stems, key=lambda change: -len(stems[change]))[:ALTERNATIONS]
    lemmas = {word: word for word in rank}
    for long, short in common:
        for stem in stems[long, short]:
            options = lemmas[stem + long], stem + short
            lemmas[stem + long] = min(options, key=lambda word: (len(word), rank[word]))
    return list(lemmas.items())
