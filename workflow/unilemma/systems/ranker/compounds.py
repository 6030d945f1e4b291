"""Puts the user's compound marks into lemmas, as in `kirja#kauppa` or `korduva=lt`."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from unilemma.systems.ranker.groups import sigmoid
from unilemma.systems.ranker.hashing import Counts, hashes
from unilemma.systems.ranker.knowledge import Knowledge
from unilemma.systems.ranker.seams import MIN_PART, Parts, Seams, find_seams
from unilemma.systems.ranker.storage import stored
from unilemma.systems.ranker.trees import Trees

FOLDS = 10
ROUNDS = 200
TREE_PARAMETERS = {"learning_rate": 0.08, "min_sum_hessian_in_leaf": 0.1, "min_data_in_leaf": 5}
MAX_LEMMAS = 6000  # to learn from
THRESHOLD = 0.45  # under a half, as a seam's probability is shared with the places beside it
# Most seams are hopeless, and the first trees tell which. The rest are not asked about those.
SCREENING_ROUNDS, HOPELESS = 16, 0.025
MIN_PIECE = 7  # a part this long may itself be a compound
# A key's rate of marks starts from this many marks in this many seams.
PRIOR_MARKS, PRIOR_SEAMS = 0.02, 0.5
_HYPHEN = re.compile(r"(?<=\w)-(?=[^\W\d])")


@dataclass
class Compounds:
    marks: str = stored("marks")
    hyphen: str = stored("hyphen")  # what a hyphen between two words becomes
    parts: Parts = stored("parts")
    seen: list[Counts] = stored("seen")  # the labels' seams: all, then those with each mark
    features: list[str] = stored("features")  # the trees' columns, before the rates of the keys
    trees: list[Trees] = stored("trees")  # for each mark
    hopeless: float = stored("hopeless")  # HOPELESS, or 0 to ask all trees about every seam

    @classmethod
    def learn(
        cls, lemmas: Mapping[str, str], marks: str, parts: Parts, knowledge: Knowledge, seed: int
    ) -> Self:
        """`lemmas` maps each labelled lemma without its marks to the one with them."""
        hyphens = Counter(
            "-" if "-" in marked else max(marks, key=marked.count)
            for plain, marked in lemmas.items()
            if _HYPHEN.search(plain)
        )
        lemmas = dict(list(_pieces(lemmas, marks).items())[-MAX_LEMMAS:])
        seams = find_seams(list(lemmas), parts, knowledge)
        places = [_marks_by_head(plain, marked) for plain, marked in lemmas.items()]
        gold = np.array([places[o].get(k, "") for o, k in zip(seams.owners, seams.heads)], str)

        def count(chosen: np.ndarray) -> list[Counts]:
            groups = chosen, *(chosen & (gold == mark) for mark in marks)
            return [Counts.of(seams.keys[:, group].ravel()) for group in groups]

        # A seam's rates must not count the seam itself.
        folds = hashes(list(lemmas))[seams.owners] // 64 % FOLDS
        rates = np.zeros((len(gold), len(seams.keys) * len(marks)), dtype=np.float32)
        for fold in range(FOLDS):
            rates[folds == fold] = _rates(count(folds != fold), seams.keys[:, folds == fold])
        hyphen = max(hyphens, key=hyphens.__getitem__, default="-")
        compounds = cls(
            marks, hyphen, parts, count(folds >= 0), sorted(seams.features), [], HOPELESS
        )
        matrix = compounds._matrix(seams, rates)
        return replace(compounds, trees=[_fit(matrix, gold == mark, seed) for mark in marks])

    def mark(self, lemmas: Sequence[str], knowledge: Knowledge) -> list[tuple[str, float]]:
        """Each lemma with its marks, and the probability that they are the right ones.

        The lemmas are divided, and then their parts, whose own seams are easier to see alone.
        """
        divided = [_HYPHEN.sub(self.hyphen, lemma) for lemma in lemmas]
        probabilities, seam = np.ones(len(lemmas)), re.compile(f"([-{re.escape(self.marks)}])")
        for again in (False, True):
            split = list(map(seam.split, divided))
            pieces = (part for parts in split if not again or len(parts) > 1 for part in parts)
            shortest = MIN_PIECE if again else MIN_PART
            long = [piece for piece in dict.fromkeys(pieces) if len(piece) >= shortest]
            results, likely = self._divide(long, knowledge)
            marked, found = dict(zip(long, results)), dict(zip(long, likely))
            divided = ["".join(marked.get(part, part) for part in parts) for parts in split]
            if not again:
                probabilities *= [min(found.get(part, 1.0) for part in parts) for parts in split]
        return list(zip(divided, probabilities.tolist()))

    def _divide(self, lemmas: list[str], knowledge: Knowledge) -> tuple[list[str], list[float]]:
        if not lemmas or not len((seams := find_seams(lemmas, self.parts, knowledge)).owners):
            return lemmas, [1.0] * len(lemmas)
        matrix, marked = self._matrix(seams, _rates(self.seen, seams.keys)), lemmas.copy()
        by_mark = self._probabilities(matrix)
        best, beside = by_mark.max(0), seams.owners[1:] == seams.owners[:-1]
        # Two seams side by side are two guesses at the same one.
        peaks = best > THRESHOLD
        peaks[:-1] &= best[:-1] >= best[1:] * beside
        peaks[1:] &= best[1:] > best[:-1] * beside
        for seam in np.flatnonzero(peaks)[::-1].tolist():
            owner, head, mark = seams.owners[seam], seams.heads[seam], by_mark[:, seam].argmax()
            marked[owner] = marked[owner][:-head] + self.marks[mark] + marked[owner][-head:]
        right = np.log(np.where(peaks, best, 1 - best) + 1e-6)
        return marked, np.exp(np.bincount(seams.owners, right, len(lemmas))).clip(max=1).tolist()

    def _probabilities(self, matrix: np.ndarray) -> np.ndarray:
        """[marks, seams]"""
        found = np.zeros((len(self.trees), len(matrix)), dtype=np.float32)
        for of_mark, screen, trees in zip(found, self._screens, self.trees):
            hopeful = (sigmoid(screen(matrix)) >= self.hopeless).nonzero()[0]
            of_mark[hopeful] = sigmoid(trees(matrix.T[:, hopeful].T))
        return found

    @cached_property
    def _screens(self) -> list[Trees]:
        return [trees.first(SCREENING_ROUNDS) for trees in self.trees]

    def _matrix(self, seams: Seams, rates: np.ndarray) -> np.ndarray:
        return np.array([*map(seams.features.get, self.features), *rates.T], dtype=np.float32).T


def _fit(matrix: np.ndarray, marked: np.ndarray, seed: int) -> Trees:
    start = float(np.log((marked.sum() + 0.5) / ((~marked).sum() + 1)))

    def objective(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        found = sigmoid(start + scores)
        return found - marked, found * (1 - found)

    return Trees.fit(matrix, objective, ROUNDS, seed, **TREE_PARAMETERS).plus(start)


def _rates(seen: Sequence[Counts], keys: np.ndarray) -> np.ndarray:
    """[seams, marks x kinds of key]"""
    total, *marked = (counts[keys] for counts in seen)
    return np.vstack([(count + PRIOR_MARKS) / (total + PRIOR_SEAMS) for count in marked]).T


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
