"""Puts the user's compound marks into lemmas, as in `kirja#kauppa` or `korduva=lt`."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import lightgbm
import numpy as np

from unilemma.systems.ranker.evidence import Evidence
from unilemma.systems.ranker.hashing import Counts, Words, hashes, paired
from unilemma.systems.ranker.scorer import Trees, matrix_of, spread
from unilemma.systems.ranker.vocabulary import Vocabulary

MAX_HEAD = 24
MIN_PART = 3
FOLDS = 10
ROUNDS = 200
THRESHOLD = 0.45
MIN_PIECE = 7  # a part this long may itself be a compound
_HYPHEN = re.compile(r"(?<=\w)-(?=[^\W\d])")


class Seams(NamedTuple):
    """The places where lemmas could be divided into a modifier and a head."""

    owners: np.ndarray
    heads: np.ndarray  # their lengths
    keys: np.ndarray  # [kinds, seams]: the modifier, the head, and the letters around the seam
    features: dict[str, np.ndarray]


@dataclass
class Parts:
    """How readily strings combine with words of the text."""

    beginning: Counts
    modifying: Counts
    ending: Counts
    heading: Counts

    @classmethod
    def learn(cls, vocabulary: Vocabulary, sources: Mapping[str, Evidence]) -> Self:
        words = Words(vocabulary.words, MAX_HEAD)
        rows, cuts = _places(words)
        modifiers, heads = words.stems[rows, cuts], words.suffixes[rows, cuts]

        def is_word(part: np.ndarray, lengths: np.ndarray) -> np.ndarray:
            listed = sources["tables"].forms[part] > 0
            return (
                (vocabulary.counts[vocabulary.find(part)] >= 8 - lengths.clip(max=7)) | listed
            ) & (lengths > MIN_PART)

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


@dataclass
class Compounds:
    marks: str
    hyphen: str  # what a hyphen between two words becomes
    parts: Parts
    seen: list[Counts]  # seams in the labels: all of them, then those with each mark
    trees: list[Trees]  # for each mark

    @classmethod
    def learn(
        cls,
        lemmas: Mapping[str, str],
        marks: str,
        vocabulary: Vocabulary,
        sources: Mapping[str, Evidence],
        seed: int,
    ) -> Self:
        """`lemmas` maps each labelled lemma without its marks to the one with them."""
        hyphens = Counter(
            "-" if "-" in marked else max(marks, key=marked.count)
            for plain, marked in lemmas.items()
            if _HYPHEN.search(plain)
        )
        lemmas = _pieces(lemmas, marks)
        compounds = cls(
            marks,
            max(hyphens, key=hyphens.__getitem__, default="-"),
            Parts.learn(vocabulary, sources),
            [],
            [],
        )
        seams = compounds._seams(list(lemmas), vocabulary, sources)
        places = [_marks_by_head(plain, marked) for plain, marked in lemmas.items()]
        gold = np.array([places[o].get(k, "") for o, k in zip(seams.owners, seams.heads)])

        def count(chosen: np.ndarray) -> list[Counts]:
            groups = chosen, *(chosen & (gold == mark) for mark in marks)
            return [Counts.of(seams.keys[:, group].ravel()) for group in groups]

        folds = hashes(list(lemmas))[seams.owners] // 64 % FOLDS
        rates = np.zeros((len(gold), len(seams.keys) * len(marks)), dtype=np.float32)
        for fold in range(FOLDS):
            rates[folds == fold] = _rates(count(folds != fold), seams.keys[:, folds == fold])
        matrix = np.hstack([matrix_of(seams.features), rates])
        compounds.seen = count(folds >= 0)
        for mark in marks:
            data = lightgbm.Dataset(matrix, gold == mark)
            compounds.trees.append(
                Trees.fit(
                    data,
                    ROUNDS,
                    seed,
                    objective="binary",
                    learning_rate=0.08,
                    min_sum_hessian_in_leaf=0.1,
                    lambda_l2=1,
                    min_data_in_leaf=5,
                )
            )
        return compounds

    def mark(
        self, lemmas: Sequence[str], vocabulary: Vocabulary, sources: Mapping[str, Evidence]
    ) -> list[str]:
        """Divide the lemmas, and then the parts, whose own seams are easier to see alone."""
        divided = [_HYPHEN.sub(self.hyphen, lemma) for lemma in lemmas]
        for again in (False, True):
            split = [re.split(f"([-{re.escape(self.marks)}])", lemma) for lemma in divided]
            pieces = (part for parts in split if not again or len(parts) > 1 for part in parts)
            long = [
                p for p in dict.fromkeys(pieces) if len(p) >= (MIN_PIECE if again else MIN_PART)
            ]
            marked = dict(zip(long, self._divide(long, vocabulary, sources)))
            divided = ["".join(marked.get(part, part) for part in parts) for parts in split]
        return divided

    def _divide(
        self, lemmas: Sequence[str], vocabulary: Vocabulary, sources: Mapping[str, Evidence]
    ) -> list[str]:
        marked = list(lemmas)
        seams = self._seams(lemmas, vocabulary, sources)
        if len(seams.owners):
            matrix = np.hstack([matrix_of(seams.features), _rates(self.seen, seams.keys)])
            odds = np.array([trees(matrix) for trees in self.trees])
            best = odds.max(0)
            # Two seams side by side are two guesses at the same one.
            peaks = (best > THRESHOLD) & (
                best >= np.append(best[1:], 0) * (np.diff(seams.owners, append=-1) == 0)
            )
            peaks &= best > np.append(0, best[:-1]) * (np.diff(seams.owners, prepend=-1) == 0)
            for seam in np.flatnonzero(peaks)[::-1].tolist():
                lemma, head = marked[seams.owners[seam]], seams.heads[seam]
                marked[seams.owners[seam]] = (
                    lemma[:-head] + self.marks[odds[:, seam].argmax()] + lemma[-head:]
                )
        return marked

    def _seams(
        self, lemmas: Sequence[str], vocabulary: Vocabulary, sources: Mapping[str, Evidence]
    ) -> Seams:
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
            "listed": sources["tables"].lemmas[words.hashes][rows] > 0,
        }
        sides = (
            ("modifier", modifiers, self.parts.beginning, self.parts.modifying),
            ("head", heads, self.parts.ending, self.parts.heading),
        )
        for side, keys, occurring, combining in sides:
            found = vocabulary.find(keys)
            features[f"{side} count"] = np.log1p(vocabulary.counts[found])
            features[f"{side} capitals"] = vocabulary.capitals[found]
            features[f"{side} occurring"] = np.log1p(occurring[keys])
            features[f"{side} combining"] = np.log1p(combining[keys])
            features[f"{side} share"] = combining[keys] / (occurring[keys] + 2)
            features[f"{side} form"] = sources["tables"].forms[keys] > 0
            features[f"{side} family"] = np.diff(vocabulary.continuations(keys).indptr)
            for name in sources.keys() - {"labels"}:
                features[f"{side} {name}"] = np.log1p(sources[name].lemmas[keys])
        shorter = words.stems[rows, (cuts + 1).clip(max=MAX_HEAD)]
        longer = words.stems[rows, cuts - 1]
        features["branching"] = features["modifier occurring"] - np.log1p(
            self.parts.beginning[longer]
        )
        features["settled"] = (
            np.log1p(self.parts.beginning[shorter]) - features["modifier occurring"]
        )
        wider = words.suffixes[rows, (cuts + 1).clip(max=MAX_HEAD)]
        features["head branching"] = features["head occurring"] - np.log1p(self.parts.ending[wider])
        long_enough = np.minimum(cuts, features["modifier length"]) >= MIN_PART
        for name in ("count", "combining", "share"):
            weaker = (
                np.minimum(features[f"modifier {name}"], features[f"head {name}"]) * long_enough
            )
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
        return Seams(
            rows, cuts, np.stack([paired(kind, i) for i, kind in enumerate(kinds)]), features
        )


def _rates(seen: Sequence[Counts], keys: np.ndarray) -> np.ndarray:
    total, *marked = (counts[keys] for counts in seen)
    return np.vstack(
        [np.where(total > 0, (count + 0.02) / (total + 0.5), 0.04) for count in marked]
    ).T


def _marks_by_head(plain: str, marked: str) -> dict[int, str]:
    """The marks that were added, by how many characters follow. One for a hyphen is left out."""
    places, head = {}, 0
    for character in reversed(marked):
        if head < len(plain) and plain[-1 - head] in (character, "-"):
            head += 1
        else:
            places[head] = character
    return places


def _pieces(lemmas: Mapping[str, str], marks: str) -> dict[str, str]:
    """The lemmas, and the parts that their marks cut off, which show where dividing ends."""
    pieces = {}
    for plain, marked in lemmas.items():
        for seam, character in enumerate(marked):
            if character in marks and character not in plain:
                for piece in (marked[:seam], marked[seam + 1 :]):
                    if len(piece) >= MIN_PIECE and "-" not in plain:
                        pieces[piece.translate(dict.fromkeys(map(ord, marks)))] = piece
    return {**pieces, **lemmas}
