"""Splits a token into the labels' words: clitics, contractions, and text without spaces."""

import functools
import itertools
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import regex

from unilemma.text.marks import UNSPACED
from unilemma.text.spelling import Spelling, plain_marks
from unilemma.text.tokens import Stored

MAX_TOKEN_LENGTH = 1000  # anything longer is left whole
MAX_PIECE_LENGTH = 24  # of a word that has other possible junctions within it
_START, _END = "^", "$"
# Stress, tone and chant marks: the accents that no letter is composed with.
_ACCENT = regex.compile(
    r"[^\0-\u02ff\P{M}](?<=[\p{ccc=220}\p{ccc=222}\p{ccc=228}\p{ccc=230}\u05bd])"
)
_POINT = regex.compile(r"\P{ccc=0}")
_CLUSTER = regex.compile(r"\X")
_IDEOGRAPH = regex.compile(r"\p{Ideographic}")


def key_of(spelling: Spelling, token: str) -> str:
    """The token as it is looked up: in lower case, with plain marks and without accents."""
    key = plain_marks(spelling.fold(token))
    return key if key.isalpha() or key.isascii() else _ACCENT.sub("", key)


class Junction(NamedTuple):
    """Where two words meet: `key[start:end]` stands for `spelled`, which has a space in it.

    In `zum`, nothing at 2 stands for ` de`. Where words are simply joined, it stands for a space.
    """

    start: int
    end: int
    spelled: str


Split = tuple[Junction, ...]


def words_of(key: str, split: Split) -> list[str]:
    parts, done = [], 0
    for start, end, spelled in split:
        parts += key[done:start], spelled
        done = end
    return ("".join(parts) + key[done:]).split()


def written_words(spelling: Spelling, token: str, key: str, split: Split) -> list[str]:
    """The words with the token's own capitals, accents and marks."""
    if len(key) != len(token):
        kept = [*(i for i, c in enumerate(token) if not _ACCENT.match(c)), len(token)]
        kept[0] = 0
        split = tuple(Junction(kept[start], kept[end], spelled) for start, end, spelled in split)
    words = words_of(token, split)
    if token.isupper() and len(token) > 1:
        return list(map(spelling.upper, words))
    if token[0].isupper() and not words[0][0].isupper():
        first, *others = map(spelling.fold, words)
        return [spelling.upper(first[0]) + first[1:], *others]
    return words


class Edge(NamedTuple):
    """A step through a token: a junction, or the word that leads from one to the next."""

    source: int
    target: int
    features: list[str]


class Inventory:
    """What the labels' split tokens are made of. Each distinct token counts once."""

    def __init__(self) -> None:
        self.places: Counter[tuple[str, str]] = Counter()  # a word, and its place in a token
        self.words: Counter[str] = Counter()
        self.unpointed: Counter[str] = Counter()
        # A junction with the text from it to the next on one side -> where in that text it lies.
        self.cues: dict[str, Counter[Junction]] = defaultdict(Counter)
        self.cue_beginnings: set[str] = set()

    def count(self, key: str, split: Split, times: int = 1) -> None:
        words = words_of(key, split)
        for index, word in enumerate(words):
            self.places[word, _place(index == 0, index == len(words) - 1)] += times
            self.words[word] += times
            self.unpointed[_unpointed(word)] += times
        padded = f"{_START}{key}{_END}"
        for index, (start, end, spelled) in enumerate(split):
            if " " not in spelled:
                continue
            left = split[index - 1].end + 1 if index else 0
            right = split[index + 1].start + 1 if index + 1 < len(split) else len(padded)
            for first, last in (left, end + 1), (start + 1, right):
                if cue := padded[first:last].strip(_START + _END) and padded[first:last]:
                    self.cues[cue][Junction(start + 1 - first, end + 1 - first, spelled)] += times
                    self.cue_beginnings.update(itertools.accumulate(cue))

    def junctions(self, key: str) -> list[Junction]:
        """Where the token might be split: beside anything that was split off another."""
        padded, found = f"{_START}{key}{_END}", set()
        beginnings, cues = self.cue_beginnings, self.cues
        for first in range(len(padded) - 1):
            last = first + 1
            while last <= len(padded) and (cue := padded[first:last]) in beginnings:
                if cue in cues:
                    for (start, end, spelled), count in cues[cue].items():
                        if count:
                            found.add(Junction(start + first - 1, end + first - 1, spelled))
                last += 1
        return sorted(junction for junction in found if _is_possible(key, junction))


def _is_possible(key: str, junction: Junction) -> bool:
    """It leaves a word on each side, and none that begins with a combining mark."""
    start, end, spelled = junction
    if start < 0 or end > len(key):
        return False
    following = spelled.rpartition(" ")[2] or key[end : end + 1]
    return bool(
        (start or spelled[0] != " ") and following and unicodedata.category(following[0])[0] != "M"
    )


def _place(first: bool, last: bool) -> str:
    return ("whole" if last else "first") if first else "last" if last else "middle"


def _unpointed(word: str) -> str:
    return word if word.isalpha() else _POINT.sub("", word)


@dataclass
class Words:
    """Tokens are given by their keys."""

    splits: dict[str, Split] = field(default_factory=dict)  # the labels' tokens of several words
    whole: frozenset[str] = frozenset()  # and those of one, if any token is split at all
    proclitics: tuple[str, ...] = ()  # labelled forms such as l' and n't, the longest first
    enclitics: tuple[str, ...] = ()
    listed: frozenset[str] = frozenset()  # in the tables or the dictionary
    frequent: dict[str, int] = field(default_factory=dict)  # the bit length of a count in the text
    weights: dict[str, float] = field(default_factory=dict)  # by feature of an edge
    multiword: bool = False  # whether words that are simply joined make a multiword token

    def stored(self) -> Stored:
        return {
            "splits": {key: list(map(list, split)) for key, split in self.splits.items()},
            "whole": sorted(self.whole),
            "proclitics": list(self.proclitics),
            "enclitics": list(self.enclitics),
            "listed": sorted(self.listed),
            "frequent": self.frequent,
            "weights": self.weights,
            "multiword": self.multiword,
        }

    @classmethod
    def load(cls, stored: Stored) -> Self:
        return cls(
            {key: tuple(map(Junction._make, split)) for key, split in stored["splits"].items()},
            frozenset(stored["whole"]),
            tuple(stored["proclitics"]),
            tuple(stored["enclitics"]),
            frozenset(stored["listed"]),
            stored["frequent"],
            stored["weights"],
            stored["multiword"],
        )

    @functools.cached_property
    def inventory(self) -> Inventory:
        inventory = Inventory()
        for key, split in self.splits.items():
            inventory.count(key, split)
        for key in self.whole:
            inventory.count(key, ())
        return inventory

    def split(self, key: str, capitalised: bool) -> Split:
        if key in self.splits:
            return self.splits[key]
        if key in self.whole or len(key) > MAX_TOKEN_LENGTH:
            return ()
        if self.weights and (junctions := self.inventory.junctions(key)):
            if split := self._best(key, capitalised, junctions):
                return split
        elif UNSPACED.match(key):
            return self._longest_matches(key)
        return () if key.isalpha() else self._at_clitics(key)

    def edges(self, key: str, capitalised: bool, junctions: Sequence[Junction]) -> Iterator[Edge]:
        """Ordered by target. Junction i leads from state 2i + 1 to 2i + 2."""
        stops = [Junction(0, 0, " "), *junctions, Junction(len(key), len(key), " ")]
        for index, (start, end, spelled) in enumerate(stops[1:], 1):
            is_last, reached = index == len(stops) - 1, False
            for earlier in range(index - 1, -1, -1):
                previous = stops[earlier]
                if reached and start - previous.end > MAX_PIECE_LENGTH:
                    break
                head = previous.spelled.rpartition(" ")[2]
                word = head + key[previous.end : start] + spelled.partition(" ")[0]
                if word and (
                    previous.end < start or (previous.end == start and (is_last or not earlier))
                ):
                    reached = True
                    place = _place(not earlier, is_last)
                    around = key[previous.start - 1 : previous.start], key[end : end + 1]
                    features = self._word_features(word, place, capitalised, *around)
                    yield Edge(2 * earlier, 2 * index - 1, features)
            if not is_last:
                yield Edge(2 * index - 1, 2 * index, _junction_features(key, start, end, spelled))

    def _word_features(
        self, word: str, place: str, capitalised: bool, before: str, after: str
    ) -> list[str]:
        inventory = self.inventory
        bare = _unpointed(word)
        anywhere = inventory.words.get(word, 0).bit_length()
        here = inventory.places.get((word, place), 0).bit_length()
        similar = inventory.unpointed.get(bare, 0).bit_length()
        length = min(len(bare), 8)
        listed = word in self.listed
        features = [
            f"{place} labelled {anywhere} {here}",
            f"{place} length {length} {bool(anywhere)} {bool(similar)}",
            f"labelled {anywhere} {similar} {min(length, 4)}",
            f"{place} capital {capitalised} {bool(anywhere)}",
        ]
        if self.listed:
            features.append(f"{place} listed {listed} {bool(anywhere)} {min(length, 4)}")
        if self.frequent:
            features.append(f"{place} text {self.frequent.get(word, 0)} {bool(anywhere)}")
        if anywhere > 1:
            features += (
                f"{place} word {word}",
                f"word {word}",
                f"word {word} then {after}",
                f"word {word} after {before}",
            )
        else:
            features += (
                f"begins {word[:1]}",
                f"begins {word[:2]}",
                f"begins {word[:3]}",
                f"begins {word[:4]}",
                f"ends {word[-1:]}",
                f"ends {word[-2:]}",
                f"ends {word[-3:]}",
                f"ends {word[-4:]}",
            )
        return features

    def _best(self, key: str, capitalised: bool, junctions: Sequence[Junction]) -> Split:
        weight, zeros = self.weights.get, itertools.repeat(0.0)
        best: dict[int, tuple[float, int]] = {0: (0.0, 0)}  # state -> its score, the state before
        for source, target, features in self.edges(key, capitalised, junctions):
            if source in best:
                score = best[source][0] + sum(map(weight, features, zeros))
                if target not in best or score > best[target][0]:
                    best[target] = score, source
        state, split = 2 * len(junctions) + 1, []
        while state in best and (state := best[state][1]):
            split.append(junctions[state // 2 - 1])
            state -= 1
        return tuple(reversed(split))

    def _at_clitics(self, key: str) -> Split:
        start, end, cuts = 0, len(key), []
        while key[start:end] not in self.whole:
            rest = key[start:end]
            if clitic := next(
                (c for c in self.proclitics if rest.startswith(c) and rest[len(c) :][:1].isalnum()),
                "",
            ):
                cuts.append(start := start + len(clitic))
            elif clitic := next(
                (c for c in self.enclitics if rest.endswith(c) and rest[: -len(c)][-1:].isalnum()),
                "",
            ):
                cuts.append(end := end - len(clitic))
            else:
                break
        return tuple(Junction(cut, cut, " ") for cut in sorted(cuts))

    def _longest_matches(self, key: str) -> Split:
        """For a script without spaces: the known forms, and otherwise each ideograph, are words."""
        bounds = [*itertools.accumulate(map(len, _CLUSTER.findall(key)), initial=0)]
        cuts, index = set(), 0
        while index < len(bounds) - 1:
            start = bounds[index]
            ends = range(min(index + MAX_PIECE_LENGTH, len(bounds) - 1), index, -1)
            known = next((end for end in ends if key[start : bounds[end]] in self.whole), 0)
            index = known or index + 1
            if known or _IDEOGRAPH.match(key, start):
                cuts |= {start, bounds[index]}
        return tuple(Junction(cut, cut, " ") for cut in sorted(cuts - {0, len(key)}))


def _junction_features(key: str, start: int, end: int, spelled: str) -> list[str]:
    left, right = _START + key[max(0, start - 5) : start], key[end : end + 5] + _END
    rule = f"{key[start:end]}>{spelled}"
    return [
        rule,
        *(f"{left[-n:]}[{rule}]" for n in (1, 2, 3, 4, 5)),
        *(f"[{rule}]{right[:n]}" for n in (1, 2, 3, 4, 5)),
        *(f"{left[-m:]}[{rule}]{right[:n]}" for m, n in ((1, 1), (2, 1), (1, 2), (2, 2))),
    ]
