"""A trained ranker. For each form it proposes, prunes, describes and scores candidates, and
shortlists the best. Then it chooses among those for each token, in its context."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse
from typing import TypeVar

import numpy as np

from unilemma.core.example import MAX_WORD_LENGTH
from unilemma.core.grouping import chunks
from unilemma.core.token_batch import Choices, TokenBatch
from unilemma.systems.ranker.candidates import merge, prune
from unilemma.systems.ranker.compounds import Compounds
from unilemma.systems.ranker.confidence import Calibration
from unilemma.systems.ranker.context.chooser import Chooser
from unilemma.systems.ranker.context.contest import Contest, Passage
from unilemma.systems.ranker.context.neighbours import NeighbourKinds
from unilemma.systems.ranker.context.priors import SURELY_SETTLED, prior_of, settled_entries
from unilemma.systems.ranker.features import Described, describe
from unilemma.systems.ranker.groups import best_within, ranges, starts_of
from unilemma.systems.ranker.hashing import Words
from unilemma.systems.ranker.knowledge import Knowledge
from unilemma.systems.ranker.scorer import Scorer
from unilemma.systems.ranker.shortcut import Shortcut
from unilemma.systems.ranker.shortlists import (
    Shortlist,
    Shortlists,
    ShortlistTable,
    own_lemma,
    shortlist,
)
from unilemma.systems.ranker.sources import SOURCES
from unilemma.systems.ranker.sources.base import Source
from unilemma.systems.ranker.storage import stored

CHUNK = 1024  # forms at a time, which bounds memory
REMEMBERED = 200_000  # forms, and lemmas with their marks
_CONTESTED_TOKENS = 8192  # at a time, whose arrays stay in the processor's cache
Value = TypeVar("Value")


def find_candidates(
    forms: Sequence[str], sources: Mapping[str, Source], knowledge: Knowledge
) -> Described:
    words = Words(forms)
    proposals = {name: source.propose(words, knowledge) for name, source in sources.items()}
    return Described(prune(merge(words, proposals, knowledge)))


def is_word(form: str) -> bool:
    """Numbers and signs are their own lemmas, whatever their last characters suggest."""
    return len(form) <= MAX_WORD_LENGTH and (form.isalpha() or any(map(str.isalpha, form)))


@dataclass
class Model:
    knowledge: Knowledge = stored("knowledge")
    sources: dict[str, Source] = stored("sources", kinds=SOURCES.get)
    scorer: Scorer = stored("scorer")
    table: ShortlistTable = stored("shortlists")
    kinds: NeighbourKinds | None = stored("neighbour_kinds")
    chooser: Chooser = stored("chooser")
    calibration: Calibration | None = stored("calibration")
    # How known lemmas are written, with their marks and homonym numbers. A key is a lemma, or a
    # form, a tab and a lemma.
    spellings: dict[str, str] = stored("spellings")
    compounds: Compounds | None = stored("compounds")
    shortcut: Shortcut | None = stored("shortcut")

    def shortlists(self, forms: Sequence[str]) -> dict[str, Shortlist]:
        found: dict[str, Shortlist] = {}
        # Words of like length waste little room in an array.
        words = sorted(filter(is_word, dict.fromkeys(forms)), key=len)
        if self.shortcut:
            for chunk in chunks(words, CHUNK):
                found |= self.shortcut.shortlists(chunk, self.knowledge)
            words = list(filterfalse(found.__contains__, words))
        for chunk in chunks(words, CHUNK):
            candidates = find_candidates(chunk, self.sources, self.knowledge)
            owners, lemmas = candidates.owners, candidates.lemmas.strings
            probabilities = self.scorer(describe(candidates, self.scorer.features), owners)
            best = shortlist(owners, lemmas, probabilities, candidates.prior, candidates.classes)
            found.update(zip(chunk, best))
        return {form: found.get(form) or own_lemma(form) for form in forms}

    def choose(self, batch: TokenBatch, best_only: bool) -> Choices:
        passage, count = self.passage(batch), len(batch.places)
        threshold = max(self.chooser.settled_from, SURELY_SETTLED if batch.tags else 0)
        entries = settled_entries(passage, threshold)
        contests = self._in_context(passage, (entries < 0).nonzero()[0])
        if best_only:
            for contest, probabilities in contests:
                best = best_within(contest.owners, probabilities, 1)
                entries[contest.tokens] = contest.entries[best]
            return self._spelled(passage, entries, np.ones(count), np.arange(count + 1))
        everyone = Contest.of(passage, np.arange(count))
        found, starts = np.exp(prior_of(everyone)[0], dtype=np.float64), starts_of(everyone.owners)
        for contest, probabilities in contests:
            found[ranges(starts[contest.tokens], np.bincount(contest.owners))[0]] = probabilities
        order = best_within(everyone.owners, found, len(found))
        if self.calibration:
            found = self.calibration(everyone, found, order[starts])
        return self._spelled(
            passage, everyone.entries[order], found[order], np.append(starts, len(order))
        )

    def _in_context(
        self, passage: Passage, tokens: np.ndarray
    ) -> Iterator[tuple[Contest, np.ndarray]]:
        """The tokens' lemmas and their probabilities. A type's tokens are taken together."""
        batch = passage.batch
        tokens = tokens[batch.types[tokens].argsort(kind="stable")]
        for start in range(0, len(tokens), _CONTESTED_TOKENS):
            contest = Contest.of(passage, tokens[start : start + _CONTESTED_TOKENS])
            tags = [batch.tags[i] for i in contest.tokens.tolist()] if batch.tags else None
            yield contest, self.chooser(contest, self.knowledge.text_context, tags)

    def passage(self, batch: TokenBatch) -> Passage:
        def look_up(new: list[str]) -> dict[str, Shortlist]:
            found = self.table.find(new)
            return found | self.shortlists([form for form in new if form not in found])

        forms = list(map(self.knowledge.letters.of, batch.forms))
        lists = Shortlists.of(_remembered(self._known_shortlists, forms, look_up))
        return Passage(batch, forms, lists, self.kinds)

    def _spelled(
        self, passage: Passage, entries: np.ndarray, probabilities: np.ndarray, starts: np.ndarray
    ) -> Choices:
        """Gives the chosen lemmas their marks and numbers, and joins letters into syllables."""
        lists, spellings = passage.shortlists, self.spellings
        distinct, numbers = lists.distinct(entries)
        lemmas, certainty = [lists.lemmas[i] for i in distinct.tolist()], np.ones(len(distinct))
        if spellings or self.compounds:
            guessed = np.flatnonzero(~lists.fields["labels"][distinct].any(1))
            types = lists.owners(distinct[guessed])
            unknown = []
            for i, number in zip(guessed.tolist(), types.tolist()):
                if known := spellings.get(f"{passage.forms[number]}\t{lemmas[i]}") or spellings.get(
                    lemmas[i]
                ):
                    lemmas[i] = known
                else:
                    unknown.append(i)
            if self.compounds:
                marked = _remembered(self._known_marks, [lemmas[i] for i in unknown], self._mark)
                for i, (lemma, probability) in zip(unknown, marked):
                    lemmas[i], certainty[i] = lemma, probability
        spelled = list(map(self.knowledge.letters.spelled, lemmas))
        return Choices(spelled, numbers, probabilities * certainty[numbers], starts)

    def _mark(self, lemmas: list[str]) -> dict[str, tuple[str, float]]:
        assert self.compounds
        parts = (self.compounds.mark(chunk, self.knowledge) for chunk in chunks(lemmas, CHUNK))
        return dict(zip(lemmas, (marked for part in parts for marked in part)))

    @cached_property
    def _known_shortlists(self) -> dict[str, Shortlist]:
        return {}

    @cached_property
    def _known_marks(self) -> dict[str, tuple[str, float]]:
        return {}


def _remembered(
    known: dict[str, Value], keys: Sequence[str], compute: Callable[[list[str]], dict[str, Value]]
) -> list[Value]:
    """Running text repeats most of its words. Threads can share `known` without a lock, as each
    key is read from it once and its values never change."""
    values = list(map(known.get, keys))
    new = [key for key, value in zip(keys, values) if value is None]
    found = compute(list(dict.fromkeys(new))) if new else {}
    if len(known) > REMEMBERED:
        known.clear()
    known.update(found)
    return [value or found[key] for key, value in zip(keys, values)]
