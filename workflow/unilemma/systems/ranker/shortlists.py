"""Each form's few best lemmas: all that the choice in context needs to know about a form."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from unilemma.systems.ranker.groups import best_within, ranks_within
from unilemma.systems.ranker.hashing import WIDTH, Index, hashes
from unilemma.systems.ranker.storage import narrowed, stored

SHORTLIST = 4
UNLIKELY = 0.003  # a lemma below this probability is not shortlisted
UNPROPOSED = 1e-4  # the probability of a labelled lemma that is not on the scorer's shortlist
SEPARATOR = "\0"
FIELDS = np.dtype(
    [
        ("probability", np.float16),  # by the scorer, which has not seen the form's labels
        ("prior", np.float16),  # low even for the best lemma where no source had a good idea
        ("classes", np.int16, 2),  # see `TextContext`
        ("labels", np.float16, 2),  # how many give the form this lemma: in lower case, capitalised
    ]
)
Shortlist = tuple[str, bytes]  # the lemmas between SEPARATORs, and their FIELDS
LabelCounts = Mapping[str, Sequence[float]]  # lemma -> the field "labels"


def _fields(probability: float, labels: Sequence[float] = (0, 0)) -> np.ndarray:
    return np.array([(probability, np.log(probability), (-1, -1), labels)], dtype=FIELDS)


_ONLY_LEMMA = _fields(1).tobytes()


def own_lemma(form: str) -> Shortlist:
    return form, _ONLY_LEMMA


def shortlist(
    owners: np.ndarray,
    lemmas: Sequence[str],
    probabilities: np.ndarray,
    prior: np.ndarray,
    classes: np.ndarray,
) -> list[Shortlist]:
    """From scored candidates, for each form in turn."""
    best = best_within(owners, probabilities, SHORTLIST)
    first = ranks_within(owners[best]) == 0
    kept = first | (probabilities[best] > UNLIKELY)
    best, fields = best[kept], np.zeros(kept.sum(), dtype=FIELDS)
    fields["probability"], fields["prior"] = probabilities[best], prior[best]
    fields["classes"] = classes[best]
    strings, packed, size = [lemmas[i] for i in best.tolist()], fields.tobytes(), FIELDS.itemsize
    spans = itertools.pairwise([*first[kept].nonzero()[0].tolist(), len(best)])
    return [(SEPARATOR.join(strings[a:b]), packed[a * size : b * size]) for a, b in spans]


def probabilities_of(found: Shortlist) -> dict[str, float]:
    probabilities = np.frombuffer(found[1], FIELDS)["probability"].tolist()
    return dict(zip(found[0].split(SEPARATOR), probabilities))


def with_labels(found: Shortlist, labels: LabelCounts, plain: Mapping[str, str]) -> Shortlist:
    """Adds a form's labels. `plain` gives their lemmas as the scorer knows them, without marks."""
    scored = dict(zip(found[0].split(SEPARATOR), np.frombuffer(found[1], FIELDS)[:, None]))
    rows = {}
    for lemma, counts in labels.items():
        rows[lemma] = scored.get(plain[lemma], _fields(UNPROPOSED)).copy()
        rows[lemma]["labels"] = np.minimum(counts, np.finfo(np.float16).max)
    labelled = {*labels, *map(plain.get, labels)}
    rows |= {lemma: row for lemma, row in scored.items() if lemma not in labelled}
    return SEPARATOR.join(rows), b"".join(row.tobytes() for row in rows.values())


class Shortlists(NamedTuple):
    """Those of several forms, as arrays."""

    lemmas: list[str]
    fields: np.ndarray  # [lemmas]
    starts: np.ndarray  # [forms]
    sizes: np.ndarray  # [forms]

    @classmethod
    def of(cls, found: Iterable[Shortlist]) -> Self:
        lemmas, fields = zip(*found)
        sizes = np.fromiter(map(len, fields), np.int64, len(fields)) // FIELDS.itemsize
        array = np.frombuffer(b"".join(fields), FIELDS)
        return cls(SEPARATOR.join(lemmas).split(SEPARATOR), array, sizes.cumsum() - sizes, sizes)

    def distinct(self, entries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The distinct ones of some places among the lemmas, and which of those each is."""
        used = np.zeros(len(self.lemmas), dtype=bool)
        used[entries] = True
        return used.nonzero()[0], (used.cumsum() - 1)[entries]

    @property
    def all_owners(self) -> np.ndarray:
        return np.arange(len(self.sizes)).repeat(self.sizes)

    def owners(self, entries: np.ndarray) -> np.ndarray:
        """Which form each is a lemma of."""
        return self.starts.searchsorted(entries, "right") - 1


@dataclass
class ShortlistTable:
    """The shortlists that training made: of the labelled forms, and of the text's words."""

    forms: Index = stored("forms")
    lemmas: np.ndarray = stored("lemmas")  # bytes of UTF-8
    fields: np.ndarray = stored("fields")  # bytes
    sizes: np.ndarray = stored("sizes")  # [2, forms]: how many bytes each has in those two
    long_forms: dict[str, int] = stored("long_forms")  # which a hash would not tell apart

    @classmethod
    def of(cls, found: Mapping[str, Shortlist]) -> Self:
        short, long = ([f for f in found if (len(f) > WIDTH) is side] for side in (False, True))
        index, numbers = Index.of(hashes(short), exact=True)
        ordered = [*(short[i] for i in np.unique(numbers, return_index=True)[1].tolist()), *long]
        parts = [(found[form][0].encode(), found[form][1]) for form in ordered]
        sizes = narrowed(np.array([[len(part[i]) for part in parts] for i in (0, 1)]))
        lemmas, fields = (np.frombuffer(b"".join(p[i] for p in parts), np.uint8) for i in (0, 1))
        return cls(index, lemmas, fields, sizes, dict(zip(long, itertools.count(len(index)))))

    @cached_property
    def _starts(self) -> np.ndarray:
        return np.pad(self.sizes, ((0, 0), (1, 0))).cumsum(1, np.int32)

    def find(self, forms: Sequence[str]) -> dict[str, Shortlist]:
        rows = self.forms.find(hashes(forms))
        if max(map(len, forms)) > WIDTH:
            rows[:] = [
                self.long_forms.get(f, -1) if len(f) > WIDTH else r for f, r in zip(forms, rows)
            ]
        known = (rows >= 0).nonzero()[0]
        lemmas, fields = self.lemmas.data, self.fields.data
        spans = zip(
            *self._starts[:, rows[known]].tolist(), *self._starts[:, rows[known] + 1].tolist()
        )
        return {
            forms[i]: (str(lemmas[a:c], "utf-8"), bytes(fields[b:d]))
            for i, (a, b, c, d) in zip(known.tolist(), spans)
        }
