"""Learns which marks belong to words, and where the labels cut otherwise than the rules."""

import dataclasses
import itertools
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

import regex

from unilemma.text import sentences
from unilemma.text.learned import LearnedTokenizer
from unilemma.text.marks import DIGITS, LETTERS, LINK, RULE_WEIGHT, Gap, Marks, atoms_of, is_plain
from unilemma.text.tokens import Token

PENALTY = 0.3
RARE_SHARE = 0.002  # a mark in fewer of a source's words is taken for noise
MAX_CHUNKS = 30_000  # distinct ones to weigh features on
# These have rules of their own, or belong to a few known forms at most.
_NEVER_IN_WORDS = regex.compile(r"""[-.,;!?"\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Sentence_Terminal}]""")
_TRAILING = regex.compile(r"[\p{Terminal_Punctuation}…\p{Pe}\p{Quotation_Mark}]+")
_LEADING = regex.compile(r"[\p{Ps}\p{Quotation_Mark}]+")


class Chunk(NamedTuple):
    """The labels' tokens between two spaces."""

    tokens: tuple[Token, ...]
    following: str  # how the next begins
    ends_sentence: bool

    @property
    def text(self) -> str:
        return "".join(token.form for token in self.tokens)


def chunks_of(labelled: Iterable[Sequence[Token]], clean: Callable[[str], str]) -> list[Chunk]:
    groups: list[tuple[list[Token], bool, bool]] = []
    for sentence in labelled:
        group: list[Token] = []
        small = "".join(token.form for token in sentence).islower()
        for index, (form, words, space_after) in enumerate(sentence, 1):
            form, words = clean(form), tuple(map(clean, words))
            if form.strip():
                group.append(Token(form, words if len(words) > 1 and all(words) else (form,)))
            if group and (space_after or index == len(sentence)):
                groups.append((group, index == len(sentence), small))
                group = []
    chunks = []
    for (group, ends, small), after in itertools.zip_longest(groups, groups[1:]):
        following = sentences.beginning(after[0][0].form) if after else sentences.END
        if after and following == sentences.LOWER and small and after[2]:
            following = sentences.UNCAPITALISED
        chunks.append(Chunk(tuple(group), following, ends))
    return chunks


def learn_marks(
    blank: LearnedTokenizer,
    chunks: Sequence[Chunk],
    labelled: Collection[str],
    listed: Collection[str],
) -> Marks:
    marked = [_marked(forms) for forms in (labelled, listed)]
    places = [_places(forms, len(source)) for forms, source in zip(marked, (labelled, listed))]
    inner, initial, final = ("".join(sorted(a | b)) for a, b in zip(*places))
    abbreviations = frozenset() if chunks else _listed_abbreviations(blank.language)
    marks = _corrected(Marks(inner, initial, final, abbreviations=abbreviations), chunks)
    # A known form stays whole, unless the labels more often have it in pieces.
    whole: Counter[str] = Counter(map(blank.key, marked[0]))
    cut_at: set[str] = set()
    for chunk in chunks:
        forms = [token.form for token in chunk.tokens]
        whole.update(blank.key(form) for form in forms if len(atoms_of(form)) > 1)
        for size in 2, 3:
            whole.subtract(
                blank.key("".join(forms[i : i + size])) for i in range(len(forms) - size + 1)
            )
        cut_at.update(form for form in forms[1:-1])
    known = {key for key, count in whole.items() if count > 0 and not key.isdecimal()}
    known |= {
        blank.key(form)
        for form in marked[1]
        if blank.key(form) not in whole
        and cut_at.isdisjoint(form)
        and len(marks.cut(form, sentences.END, blank.key)) > 1
    }
    return dataclasses.replace(marks, forms=frozenset(known))


def _marked(forms: Iterable[str]) -> list[str]:
    return [f for f in forms if not is_plain(f) and " " not in f and len(atoms_of(f)) > 1]


def _places(marked: Iterable[str], total: int) -> list[set[str]]:
    """The marks that are common within the forms, at their beginning, and at their end."""
    counts: list[Counter[str]] = [Counter(), Counter(), Counter()]
    for form in marked:
        kinds = [atom.kind for atom in atoms_of(form)]
        if LETTERS in kinds and LINK not in kinds:
            words = [i for i, kind in enumerate(kinds) if kind in (LETTERS, DIGITS)]
            parts = kinds[words[0] : words[-1]], kinds[: words[0]], kinds[words[-1] :]
            for count, part in zip(counts, parts):
                count.update(set(part) - {LETTERS, DIGITS})
    return [
        {
            mark
            for mark, n in count.items()
            if n > RARE_SHARE * total and len(mark) == 1 and not _NEVER_IN_WORDS.match(mark)
        }
        for count in counts
    ]


def _listed_abbreviations(language: str) -> frozenset[str]:
    """For want of sentences that show them. The list's own rule for numbers is not needed."""
    lines = sentences.abbreviations_file(language).read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if (word := line.strip()).isalpha())


def _corrected(marks: Marks, chunks: Sequence[Chunk]) -> Marks:
    decisions = [
        decision
        for forms, following in itertools.islice(dict.fromkeys(_with_marks(chunks)), MAX_CHUNKS)
        for decision in _decisions(marks, forms, following)
    ]
    disputed = frozenset(gap.kind for gap, _, by_rule, cut in decisions if by_rule != cut)
    if not disputed:
        return marks
    from unilemma.text.lattices import Lattices

    lattices = Lattices()
    for gap, cut_before, by_rule, cut in decisions:
        if gap.kind in disputed:
            prior = RULE_WEIGHT if by_rule else -RULE_WEIGHT
            lattices.add_choice(gap.features(cut_before), cut, prior)
    return dataclasses.replace(marks, disputed=disputed, weights=lattices.fit(PENALTY))


def _with_marks(chunks: Sequence[Chunk]) -> Iterator[tuple[tuple[str, ...], str]]:
    for before, chunk, after in zip([None, *chunks], chunks, [*chunks[1:], None]):
        forms = tuple(token.form for token in chunk.tokens)
        # Labels that space their punctuation still show that it is no part of the word beside it.
        if before and not before.ends_sentence and _TRAILING.fullmatch(chunk.text):
            yield (before.tokens[-1].form, *forms), chunk.following if "." in chunk.text else ""
        if after and _LEADING.fullmatch(chunk.text):
            yield (*forms, after.tokens[0].form), ""
        text = "".join(forms)
        if not text.isalpha() and " " not in text:
            yield forms, chunk.following if "." in text else ""


def _decisions(
    marks: Marks, forms: Sequence[str], following: str
) -> Iterator[tuple[Gap, bool, bool, bool]]:
    """Each gap, whether the one before is cut, and whether the rules and the labels cut it."""
    atoms = atoms_of("".join(forms))
    bounds = set(itertools.accumulate(map(len, forms)))
    cuts = [end in bounds for end in itertools.accumulate(len(atom.text) for atom in atoms)]
    for (gap, by_rule), cut_before, cut in zip(
        marks.by_rule(atoms, following), [True, *cuts], cuts
    ):
        yield gap, cut_before, by_rule, cut
