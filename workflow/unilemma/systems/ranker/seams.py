"""Describes the places where a lemma could be divided into a modifier and a head."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from unilemma.systems.ranker.groups import spread
from unilemma.systems.ranker.hashing import Counts, Words, paired
from unilemma.systems.ranker.knowledge import LABELS, TABLES, Knowledge
from unilemma.systems.ranker.storage import stored

MAX_HEAD = 24
MIN_PART = 3
SURE_LENGTH = 8  # a shorter string must occur once more for each letter less to count as a word


class Seams(NamedTuple):
    owners: np.ndarray  # [seams]
    heads: np.ndarray  # [seams]: their lengths
    keys: np.ndarray  # [kinds, seams]: the modifier, the head, and the letters around the seam
    features: dict[str, np.ndarray]


@dataclass
class Parts:
    """How readily strings combine with words of the text."""

    beginning: Counts = stored("beginning")  # how many words begin with it
    modifying: Counts = stored("modifying")  # and go on with a word
    ending: Counts = stored("ending")  # how many words end in it
    heading: Counts = stored("heading")  # and begin with a word

    @classmethod
    def learn(cls, text_words: Sequence[str], knowledge: Knowledge) -> Self:
        words, vocabulary = Words(text_words, MAX_HEAD), knowledge.vocabulary
        rows, cuts = _places(words)
        modifiers, heads = words.stems[rows, cuts], words.suffixes[rows, cuts]

        def is_word(part: np.ndarray, lengths: np.ndarray) -> np.ndarray:
            listed = knowledge.evidence[TABLES].forms[part] > 0
            frequent = vocabulary.counts[vocabulary.find(part)] >= (SURE_LENGTH - lengths).clip(1)
            return (frequent | listed) & (lengths > MIN_PART)

        def common(keys: np.ndarray) -> Counts:
            return Counts.of(keys[Counts.of(keys)[keys] > 1])

        free_head, free_modifier = (
            is_word(heads, cuts),
            is_word(modifiers, words.lengths[rows] - cuts),
        )
        return cls(
            common(modifiers),
            common(modifiers[free_head]),
            common(heads),
            common(heads[free_modifier]),
        )


def _places(words: Words) -> tuple[np.ndarray, ...]:
    cuts = np.arange(words.depth + 1)
    return np.nonzero((cuts >= 1) & (cuts <= words.lengths[:, None] - 2))


def find_seams(lemmas: Sequence[str], parts: Parts, knowledge: Knowledge) -> Seams:
    """The features' names are stored in models."""
    vocabulary, evidence = knowledge.vocabulary, knowledge.evidence
    words = Words(lemmas, MAX_HEAD)
    rows, cuts = _places(words)
    letters = np.strings.isalpha(words.codes.view("U1"))
    between_letters = letters[rows, cuts] & letters[rows, cuts - 1]
    rows, cuts = rows[between_letters], cuts[between_letters]
    modifiers, heads = words.stems[rows, cuts], words.suffixes[rows, cuts]
    whole = vocabulary.find(words.hashes)[rows]
    features = {
        "head length": cuts,
        "modifier length": words.lengths[rows] - cuts,
        "count": np.log1p(vocabulary.counts[whole]),
        "capitals": vocabulary.capitals[whole],
        "listed": evidence[TABLES].lemmas[words.hashes][rows] > 0,
    }
    sides = (
        ("modifier", modifiers, parts.beginning[modifiers], parts.modifying[modifiers]),
        ("head", heads, parts.ending[heads], parts.heading[heads]),
    )
    for side, keys, occurring, combining in sides:
        found = vocabulary.find(keys)
        features[f"{side} count"] = np.log1p(vocabulary.counts[found])
        features[f"{side} capitals"] = vocabulary.capitals[found]
        features[f"{side} occurring"] = np.log1p(occurring)
        features[f"{side} combining"] = np.log1p(combining)
        features[f"{side} share"] = combining / (occurring + 2)
        features[f"{side} form"] = evidence[TABLES].forms[keys] > 0
        features[f"{side} family"] = vocabulary.relatives(keys)
        for name in evidence.keys() - {LABELS}:
            features[f"{side} {name}"] = np.log1p(evidence[name].lemmas[keys])
    shorter = words.stems[rows, (cuts + 1).clip(max=MAX_HEAD)]
    longer = words.stems[rows, cuts - 1]
    features["branching"] = features["modifier occurring"] - np.log1p(parts.beginning[longer])
    features["settled"] = np.log1p(parts.beginning[shorter]) - features["modifier occurring"]
    wider = words.suffixes[rows, (cuts + 1).clip(max=MAX_HEAD)]
    features["head branching"] = features["head occurring"] - np.log1p(parts.ending[wider])
    long_enough = np.minimum(cuts, features["modifier length"]) >= MIN_PART
    for name in ("count", "combining", "share"):
        weaker = np.minimum(features[f"modifier {name}"], features[f"head {name}"]) * long_enough
        features[f"weaker {name}"] = weaker
        features[f"weaker {name} gap"] = (
            weaker - spread(np.maximum, weaker, rows) if len(rows) else weaker
        )
    codes = np.pad(words.codes, ((0, 0), (2, 0)))
    left = paired(codes[rows, cuts + 2], codes[rows, cuts + 3])
    right = paired(codes[rows, cuts + 1], codes[rows, cuts])
    kinds = (
        modifiers,
        heads,
        left,
        right,
        paired(codes[rows, cuts + 2], codes[rows, cuts + 1]),
        paired(heads, left),
        paired(heads, codes[rows, cuts + 2]),
    )
    return Seams(rows, cuts, np.stack([paired(kind, i) for i, kind in enumerate(kinds)]), features)
