"""Splits a token into the labels' words: clitics, contractions, and text without spaces."""

import functools
import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import regex

from unilemma.text.spelling import Spelling, plain_marks
from unilemma.text.tokens import UNSPACED, Stored

MAX_TOKEN_LENGTH = 1000  # anything longer is left whole
MAX_PIECE_LENGTH = 24  # of a word that has other possible junctions within it
_MAX_STEM = 6
_CLITIC_COUNT = 3  # tokens; with fewer, it is not clear which side of a junction is the clitic
_START, _END = "^", "$"
# Stress, tone and chant marks: the accents that no letter is composed with.
_ACCENT = regex.compile(
    r"[^\0-\u02ff\P{M}](?<=[\p{ccc=220}\p{ccc=222}\p{ccc=228}\p{ccc=230}\u05bd])"
)
_POINT = regex.compile(r"\P{ccc=0}")
_LETTER = regex.compile(r"\p{L}")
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
    parts: list[str] = []
    done = 0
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

    def __init__(self, splits: Mapping[str, Split], whole: Iterable[str]) -> None:
        self.places: Counter[tuple[str, str]] = Counter()  # a word, and its place in a token
        self.words: Counter[str] = Counter()
        self.unpointed: Counter[str] = Counter()
        self.stems: Counter[str] = Counter()  # every beginning of an unpointed word
        # Of a junction's two cues, the commoner is the clitic's. The host's would mostly mislead.
        pairs = [pair for key, split in splits.items() for pair in _cues(key, split)]
        counts = Counter(cue for pair in pairs for cue in pair)
        cues: set[str] = set()
        for pair in pairs:
            commoner = max(pair, key=counts.__getitem__)
            cues.update(
                cue for cue, _ in ([commoner] if counts[commoner] >= _CLITIC_COUNT else pair)
            )
        self.cues: dict[str, Counter[Junction]] = {cue: Counter() for cue in cues}
        self._beginnings = {part for cue in cues for part in itertools.accumulate(cue)}
        self._any_cue = re.compile("|".join(map(re.escape, sorted(cues))))
        for key, split in itertools.chain(splits.items(), ((key, ()) for key in whole)):
            self.count(key, split)

    def count(self, key: str, split: Split, times: int = 1) -> None:
        words = words_of(key, split)
        for index, word in enumerate(words):
            self.places[word, _place(index == 0, index == len(words) - 1)] += times
            self.words[word] += times
            self.unpointed[bare := _unpointed(word)] += times
            for stem in itertools.accumulate(bare[:_MAX_STEM]):
                self.stems[stem] += times
        for cue, junction in itertools.chain.from_iterable(_cues(key, split)):
            if cue in self.cues:
                self.cues[cue][junction] += times

    def junctions(self, key: str) -> list[Junction]:
        """Where the token might be split: beside anything that was split off another."""
        padded, found, first = f"{_START}{key}{_END}", set(), -1
        while first < len(key) and (match := self._any_cue.search(padded, first + 1)):
            first, last = match.span()  # the shortest, as they are sorted
            while last <= len(padded) and (cue := padded[first:last]) in self._beginnings:
                for (start, end, spelled), count in self.cues.get(cue, {}).items():
                    if count:
                        found.add(Junction(start + first - 1, end + first - 1, spelled))
                last += 1
        return (
            sorted(junction for junction in found if _is_possible(key, junction)) if found else []
        )


def _cues(key: str, split: Split) -> Iterator[list[tuple[str, Junction]]]:
    """For each junction, the text up to the next on either side, and where in that it lies."""
    padded = f"{_START}{key}{_END}"
    for index, (start, end, spelled) in enumerate(split):
        left = split[index - 1].end + 1 if index else 0
        right = split[index + 1].start + 1 if index + 1 < len(split) else len(padded)
        cues = [
            (padded[first:last], Junction(start + 1 - first, end + 1 - first, spelled))
            for first, last in ((left, end + 1), (start + 1, right))
            if padded[first:last].strip(_START + _END)
        ]
        if cues and " " in spelled:
            yield cues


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


def _stored_splits(splits: dict[str, Split]) -> Stored:
    return {key: list(map(list, split)) for key, split in splits.items()}


def _loaded_splits(stored: Stored) -> dict[str, Split]:
    return {key: tuple(map(Junction._make, split)) for key, split in stored.items()}


@dataclass
class Words:
    """Tokens are given by their keys."""

    splits: dict[str, Split] = field(default_factory=dict)  # the labels' tokens of several words
    whole: frozenset[str] = frozenset()  # and those of one, if any token is split at all
    rivals: dict[str, Split] = field(default_factory=dict)  # a second way with the same token
    rival_weights: dict[str, float] = field(default_factory=dict)  # by feature of its neighbours
    proclitics: tuple[str, ...] = ()  # labelled forms such as l' and n't, the longest first
    enclitics: tuple[str, ...] = ()
    listed: frozenset[str] = frozenset()  # in the tables or the dictionary
    frequent: dict[str, int] = field(default_factory=dict)  # the bit length of a count in the text
    weights: dict[str, float] = field(default_factory=dict)  # by feature of an edge
    floor: float = 0.0  # a junction with a lower score of its own is not considered
    unspaced: bool = True  # false if the labels only quote a script that has no spaces
    multiword: bool = False  # whether words that are simply joined make a multiword token

    def stored(self) -> Stored:
        return {
            "splits": _stored_splits(self.splits),
            "whole": sorted(self.whole),
            "rivals": _stored_splits(self.rivals),
            "rival_weights": self.rival_weights,
            "proclitics": list(self.proclitics),
            "enclitics": list(self.enclitics),
            "listed": sorted(self.listed),
            "frequent": self.frequent,
            "weights": self.weights,
            "floor": self.floor,
            "unspaced": self.unspaced,
            "multiword": self.multiword,
        }

    @classmethod
    def load(cls, stored: Stored) -> Self:
        return cls(
            _loaded_splits(stored["splits"]),
            frozenset(stored["whole"]),
            _loaded_splits(stored["rivals"]),
            stored["rival_weights"],
            tuple(stored["proclitics"]),
            tuple(stored["enclitics"]),
            frozenset(stored["listed"]),
            stored["frequent"],
            stored["weights"],
            stored["floor"],
            stored["unspaced"],
            stored["multiword"],
        )

    @functools.cached_property
    def inventory(self) -> Inventory:
        return Inventory(self.splits, self.whole)

    def split(self, key: str, capitalised: bool) -> Split:
        if key in self.splits:
            return self.splits[key]
        if key in self.whole or len(key) > MAX_TOKEN_LENGTH:
            return ()
        if self.weights and (junctions := self.inventory.junctions(key)):
            junctions = [j for j in junctions if self.junction_score(key, j) >= self.floor]
            if junctions and (split := self._best(key, capitalised, junctions)):
                return split
        elif self.unspaced and UNSPACED.match(key):
            return self._longest_matches(key)
        return () if key.isalpha() else self._at_clitics(key)

    def junction_score(self, key: str, junction: Junction) -> float:
        """What the letters around it say, which is quicker to find than what the words say."""
        return sum(map(self.weights.get, _junction_features(key, *junction), itertools.repeat(0.0)))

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
        if not similar:
            stems = itertools.accumulate(bare[:_MAX_STEM])
            shared = len(list(itertools.takewhile(inventory.stems.get, stems)))
            features += f"{place} stem {shared}", f"stem {shared} and {min(len(bare) - shared, 4)}"
        if bare != word:
            pattern = _LETTER.sub("_", word)
            features += (
                f"bare {bare}",
                f"bare {bare[:2]}-",
                f"bare -{bare[-2:]}",
                f"points {pattern}",
            )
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
            for n in range(1, min(len(word), 4) + 1):
                features += f"begins {word[:n]}", f"ends {word[-n:]}"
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
            if size := self._clitic_length(rest, self.proclitics, at_start=True):
                cuts.append(start := start + size)
            elif size := self._clitic_length(rest, self.enclitics, at_start=False):
                cuts.append(end := end - size)
            else:
                break
        return tuple(Junction(cut, cut, " ") for cut in sorted(cuts))

    def _clitic_length(self, key: str, clitics: tuple[str, ...], at_start: bool) -> int:
        """Of the longest at that end of the key that leaves a known word, or else any word."""
        if not (key.startswith if at_start else key.endswith)(clitics):
            return 0
        hosts = map(key.removeprefix if at_start else key.removesuffix, clitics)
        possible = [
            h for h in hosts if 0 < len(h) < len(key) and h[0 if at_start else -1].isalnum()
        ]
        return len(key) - len(max(possible, key=self.whole.__contains__, default=key))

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
    middle, after = f"[{rule}]", [right[:1], right[:2], right[:3], right[:4], right]
    ends = [part + middle for part in (left[-1:], left[-2:], left[-3:], left[-4:], left[-5:])]
    both = [ends[0] + after[0], ends[1] + after[0], ends[0] + after[1], ends[1] + after[1]]
    return [rule, *ends, *[middle + part for part in after], *both]
