"""The table of features that describe a candidate. Their names are stored in models."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from unilemma.systems.ranker.candidates import Candidates
from unilemma.systems.ranker.context.neighbours import classes_of
from unilemma.systems.ranker.edits import cuts_of
from unilemma.systems.ranker.evidence import ENDING_DEPTH
from unilemma.systems.ranker.groups import ranks_within, spread, starts_of
from unilemma.systems.ranker.hashing import Counts, hashes, paired
from unilemma.systems.ranker.knowledge import LABELS, TABLES, TEXT
from unilemma.systems.ranker.sources import AFFIXES
from unilemma.systems.ranker.sources.affixes import FLOOR

BEHIND = " behind"  # ends the name of a feature less the best value among the form's candidates
MIN_HEAD = 3
MIN_HEAD_SUPPORT = 0.7
STABLE_DEPTH = 6
MOST_COMMON = 6  # the log-count of the rarest affix of a lemma that has none
UNPROPOSED = float(np.log(FLOOR))


class Described(Candidates):
    """Candidates with the values that several features share, each computed once."""

    def __init__(self, candidates: Candidates) -> None:
        vars(self).update(vars(candidates))
        self.vocabulary, self._endings = self.knowledge.vocabulary, {}  # type: ignore[var-annotated]

    @cached_property
    def form_lengths(self) -> np.ndarray:
        return self.forms.lengths[self.owners]

    @cached_property
    def form_counts(self) -> np.ndarray:
        return self.forms_in_text.counts[self.owners]

    @cached_property
    def lemma_counts(self) -> np.ndarray:
        counts = self.vocabulary.counts[self.lemma_in_text]
        return np.where(self.spelled_like_form, self.form_counts, counts)

    @cached_property
    def capitals(self) -> tuple[np.ndarray, np.ndarray]:
        capitals = self.vocabulary.capitals
        return capitals[self.form_in_text], capitals[self.lemma_in_text]

    @cached_property
    def relatives(self) -> np.ndarray:
        """Those of what the rule keeps of the form, or of all of another source's lemma."""
        origins = self.origins[AFFIXES]
        stems = self.proposals[AFFIXES].details["stem"][origins]
        stems = np.where(origins >= 0, stems, self.lemmas.hashes)
        cuts, hidden = cuts_of(self.rules).clip(max=self.forms.depth), self.forms_in_text.hidden
        own = self.vocabulary.own_continuations(self.forms, hidden, self.owners, cuts) >= 0
        return self.vocabulary.relatives(stems) - (
            own & (stems == self.forms.stems[self.owners, cuts])
        )

    @cached_property
    def classes(self) -> np.ndarray:
        """[candidates, 2], or -1 where the text's contexts say nothing."""
        if not (context := self.knowledge.text_context):
            return np.full((len(self.owners), 2), -1)
        return context.find(classes_of(self.forms, self.owners, self.lemmas, self.rules))

    @cached_property
    def context_fit(self) -> np.ndarray:
        assert self.knowledge.text_context
        return self.knowledge.text_context.fit(self.classes, self.form_in_text, self.form_counts)

    @cached_property
    def morphemes(self) -> dict[str, np.ndarray]:
        """What the labels and the text know of a divided lemma's parts."""
        assert self.knowledge.morphemes
        owners, parts = self.knowledge.letters.morphemes(self.lemmas.strings)
        keys, starts = hashes(parts), starts_of(owners)
        counts, bound = np.log1p(self.knowledge.morphemes[keys]), ranks_within(owners) > 0
        return {
            "count": np.bincount(owners),
            "unknown": np.bincount(owners, bound & (counts == 0)),
            "rarest": np.minimum.reduceat(np.where(bound, counts, MOST_COMMON), starts),
            "stem known": counts[starts],
            "stem length": np.array(list(map(len, parts)))[starts],
            "stem relatives": np.log(self.vocabulary.relatives(keys[starts]).clip(1)),
            "stem in text": self.vocabulary.find_forms(keys[starts]).counts > 0,
        }

    def ending_steps(self, source: str) -> np.ndarray:
        """[candidates, ENDING_DEPTH]: how likely each of the last letters is in the source's
        lemmas, given the ones after it."""
        if source not in self._endings:
            suffixes = self.lemmas.suffixes[:, :ENDING_DEPTH]
            counts = self.knowledge.evidence[source].lemma_endings[suffixes]
            steps = np.log((counts[:, 1:] + 0.1) / (counts[:, :-1] + 3))
            self._endings[source] = steps * self.lemmas.fits[:, 1:ENDING_DEPTH]
        return self._endings[source]


class Feature(NamedTuple):
    compute: Callable[[Described], np.ndarray]  # NaN where it does not apply
    needs: Callable[[Candidates], object] = lambda c: True
    # The scorer sees one candidate at a time, so it is also told how far this trails the best.
    compared: bool = False


def _listed_share(source: str, c: Described) -> np.ndarray:
    """Of the source's lemmas for the form, how much is this one?"""
    evidence = c.knowledge.evidence[source]
    totals = evidence.forms[c.forms.hashes][c.owners]
    hidden = (totals == 0) | (source == LABELS)
    return np.where(hidden, np.nan, evidence.pairs[c.pair_hashes] / (totals + hidden))


def _inflected_share(source: str, c: Described) -> np.ndarray:
    """How often is the lemma, as a form of the source, not its own lemma?"""
    evidence, lemmas = c.knowledge.evidence[source], c.lemmas.hashes
    totals = evidence.forms[lemmas]
    hidden = (totals == 0) | (c.unchanged & (source == LABELS))
    return np.where(hidden, np.nan, 1 - evidence.pairs[paired(lemmas, lemmas)] / (totals + hidden))


def _head(lemmas: Counts, c: Described) -> np.ndarray:
    """The length of the longest known lemma that ends this one, as a compound's head does."""
    rows, lengths = (
        np.arange(MIN_HEAD, c.lemmas.depth + 1) < c.lemmas.lengths[:, None] - 1
    ).nonzero()
    known = lemmas[c.lemmas.suffixes[rows, lengths + MIN_HEAD]] > MIN_HEAD_SUPPORT
    longest = np.zeros(len(c.owners))
    longest[rows[known]] = lengths[known] + MIN_HEAD  # the longest is written last
    return longest


def _of_evidence(source: str) -> dict[str, Feature]:
    def support(c: Described) -> np.ndarray:
        return np.log1p(c.knowledge.evidence[source].support(c.pair_hashes, c.lemmas.hashes))

    def stable(c: Described) -> np.ndarray:
        """Would a word that ends like the lemma be left as it is?"""
        suffixes = c.knowledge.evidence[source].suffixes
        return np.log(suffixes.probability_unchanged(c.lemmas, STABLE_DEPTH) + 1e-3)

    feature = partial(Feature, needs=lambda c: source in c.knowledge.evidence)
    return {
        f"{source} rule": feature(lambda c: c.detail(AFFIXES, source, UNPROPOSED), compared=True),
        f"{source} depth": feature(lambda c: c.detail(AFFIXES, f"{source} depth")),
        f"{source} listed": feature(partial(_listed_share, source)),
        f"{source} support": feature(support, compared=True),
        f"{source} inflected": feature(partial(_inflected_share, source)),
        f"{source} short ending": feature(lambda c: c.ending_steps(source)[:, :2].sum(1)),
        f"{source} long ending": feature(lambda c: c.ending_steps(source).sum(1)),
        f"{source} stable": feature(stable),
        f"{source} head": feature(
            lambda c: _head(c.knowledge.evidence[source].lemmas, c), compared=True
        ),
    }


def _detail(source: str, name: str, absent: float = np.nan, compared: bool = False) -> Feature:
    return Feature(
        lambda c: c.detail(source, name, absent), lambda c: source in c.origins, compared
    )


def _of_morphemes(name: str) -> Feature:
    return Feature(lambda c: c.morphemes[name], lambda c: c.knowledge.morphemes, compared=True)


def _dictionary(c: Candidates) -> Counts:
    assert c.knowledge.dictionary
    return c.knowledge.dictionary


_with_dictionary = partial(Feature, needs=lambda c: c.knowledge.dictionary)
_with_context = partial(Feature, needs=lambda c: c.knowledge.text_context, compared=True)

FEATURES: Mapping[str, Feature] = {
    "prior": Feature(lambda c: c.prior, compared=True),
    # The change
    "unchanged": Feature(lambda c: c.unchanged),
    "cut": Feature(lambda c: cuts_of(c.rules)),
    "kept": Feature(lambda c: c.form_lengths - cuts_of(c.rules)),
    "growth": Feature(lambda c: c.lemmas.lengths - c.form_lengths),
    "spelled like form": Feature(
        lambda c: c.spelled_like_form, lambda c: c.knowledge.letters.pointed_lemmas
    ),
    "length": Feature(lambda c: c.form_lengths),
    "letters only": Feature(lambda c: np.array(list(map(str.isalpha, c.forms.strings)))[c.owners]),
    # The sources
    "prefix": _detail(AFFIXES, "prefix"),
    "prefix changed": _detail(AFFIXES, "prefix changed"),
    "chain": _detail(AFFIXES, "chain", UNPROPOSED, compared=True),
    "general network": _detail(AFFIXES, "general network", UNPROPOSED, compared=True),
    "network": _detail(AFFIXES, "network", UNPROPOSED, compared=True),
    "transducer": _detail("transducer", "score", 1.5 * UNPROPOSED, compared=True),
    "backward transducer": _detail("backward_transducer", "score", 1.5 * UNPROPOSED, compared=True),
    "similar cosine": _detail("similar_words", "cosine", 0, compared=True),
    "similar votes": _detail("similar_words", "votes", 0),
    "similar cost": _detail("similar_words", "cost", -40, compared=True),
    "similar cost per letter": _detail("similar_words", "cost per letter", -8),
    # The text
    "form count": Feature(lambda c: np.log1p(c.form_counts)),
    "lemma count": Feature(lambda c: np.log1p(c.lemma_counts), compared=True),
    "count ratio": Feature(lambda c: np.log((c.lemma_counts + 0.5) / (c.form_counts + 0.5))),
    "form capitals": Feature(lambda c: c.capitals[0]),
    "lemma capitals": Feature(lambda c: c.capitals[1]),
    "capitals gap": Feature(lambda c: np.abs(c.capitals[0] - c.capitals[1])),
    "relatives": Feature(lambda c: np.log1p(c.relatives)),
    "rule context": _with_context(lambda c: c.context_fit[:, 0]),
    "lemma context": _with_context(lambda c: c.context_fit[:, 1]),
    # A divided lemma's parts
    **{f"morphemes {name}": _of_morphemes(name) for name in ("count", "unknown", "rarest")},
    **{
        name: _of_morphemes(name)
        for name in ("stem known", "stem length", "stem relatives", "stem in text")
    },
    # The lists of words
    **_of_evidence(LABELS),
    **_of_evidence(TABLES),
    **_of_evidence(TEXT),
    "headword": _with_dictionary(lambda c: _dictionary(c)[c.lemmas.hashes], compared=True),
    "form is headword": _with_dictionary(lambda c: _dictionary(c)[c.form_hashes]),
    "headword head": _with_dictionary(lambda c: _head(_dictionary(c), c), compared=True),
}


# These gain nothing, so new models do without them. Those of format 1 read them.
RETIRED = {"general network", *(f"{source} stable" for source in (LABELS, TABLES, TEXT))}


def available(candidates: Candidates, without: Container[str] = RETIRED) -> Iterator[str]:
    for name, feature in FEATURES.items():
        if name not in without and feature.needs(candidates):
            yield from (name, name + BEHIND)[: 1 + feature.compared]


def describe(candidates: Described, names: Sequence[str]) -> np.ndarray:
    """[candidates, names]"""
    values: dict[str, np.ndarray] = {}
    matrix = np.empty((len(names), len(candidates.owners)), dtype=np.float32)
    for row, name in enumerate(names):
        plain = name.removesuffix(BEHIND)
        if plain not in values:
            values[plain] = FEATURES[plain].compute(candidates)
        matrix[row] = values[plain]
    compared = [row for row, name in enumerate(names) if name.endswith(BEHIND)]
    matrix[compared] -= spread(np.maximum, matrix[compared].T, candidates.owners).T
    return matrix.T
