"""A model's F1 from raw text, as the CoNLL 2018 shared task defined it."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from unilemma.core.errors import InputError
from unilemma.core.files import StrPath
from unilemma.formats import conllu
from unilemma.formats.treebanks import read_treebank
from unilemma.lemmatizer.lemmatizer import Lemmatizer
from unilemma.text.tokens import Token

Span = tuple[int, int]  # counted in characters other than spaces


class RawScore(NamedTuple):
    metric: str
    correct: int
    gold: int
    predicted: int

    @property
    def f1(self) -> float:
        """In percent."""
        return 200 * self.correct / max(1, self.gold + self.predicted)


class _Word(NamedTuple):
    start: int  # of its token
    end: int
    in_multiword: bool
    form: str
    lemma: str


@dataclass
class _Segmentation:
    sentences: list[Span] = field(default_factory=list)
    tokens: list[Span] = field(default_factory=list)
    words: list[_Word] = field(default_factory=list)

    def add(self, tokens: Iterable[Token], lemmas: Iterable[str], places: Iterable[Span]) -> None:
        first, lemmas = len(self.tokens), iter(lemmas)
        for token, (start, end) in zip(tokens, places):
            self.tokens.append((start, end))
            several = len(token.words) > 1
            self.words += (_Word(start, end, several, w.lower(), next(lemmas)) for w in token.words)
        self.sentences.append((self.tokens[first][0], self.tokens[-1][1]))


def score_raw(
    model: Lemmatizer, gold: Sequence[StrPath], encoding: str = "utf-8"
) -> dict[str, RawScore]:
    """Sentences, tokens, words and lemmas. The model is given the text a paragraph a line."""
    expected, text = _read_gold(gold, encoding)
    before = [0, *itertools.accumulate(not character.isspace() for character in text)]
    found = _Segmentation()
    for sentence in model.annotate(text):
        ends = itertools.accumulate((len(token.words) for token in sentence.tokens), initial=0)
        places = (
            (before[sentence[first].start], before[sentence[last - 1].end])
            for first, last in itertools.pairwise(ends)
        )
        found.add(sentence.tokens, (word.lemma for word in sentence), places)
    pairs = list(_aligned(expected.words, found.words))
    words = len(expected.words), len(found.words)
    scores = (
        _same_spans("sentences", expected.sentences, found.sentences),
        _same_spans("tokens", expected.tokens, found.tokens),
        RawScore("words", len(pairs), *words),
        RawScore("lemmas", sum(g.lemma in ("_", p.lemma) for g, p in pairs), *words),
    )
    return {score.metric: score for score in scores}


def _read_gold(paths: Sequence[StrPath], encoding: str) -> tuple[_Segmentation, str]:
    gold = _Segmentation()
    parts: list[str] = []
    for path in paths:
        before = len(gold.words)
        for sentence in read_treebank(path, encoding):
            tokens = sentence.tokens()
            sizes = (len("".join(token.form.split())) for token in tokens)
            ends = itertools.accumulate(sizes, initial=gold.tokens[-1][1] if gold.tokens else 0)
            opens_paragraph = len(gold.words) == before or any(
                comment.lstrip("# ").startswith(("newpar", "newdoc"))
                for comment in sentence.comments
            )
            parts += "\n" if opens_paragraph else " ", conllu.text_of(tokens)
            gold.add(
                tokens, (row[conllu.LEMMA] for row in sentence.words), itertools.pairwise(ends)
            )
        if all(word.lemma == "_" for word in gold.words[before:]):
            raise InputError.at(path, "no word has a lemma")
    return gold, "".join(parts)


def _same_spans(metric: str, gold: Sequence[Span], predicted: Sequence[Span]) -> RawScore:
    return RawScore(metric, len(set(gold) & set(predicted)), len(gold), len(predicted))


def _aligned(gold: Sequence[_Word], found: Sequence[_Word]) -> Iterator[tuple[_Word, _Word]]:
    """Words pair off by their place, and around multiword tokens by their forms."""
    g = f = 0
    while g < len(gold) and f < len(found):
        one, other = gold[g], found[f]
        if one.in_multiword or other.in_multiword:
            # A plain word that began before the multiword token takes no part.
            g += not one.in_multiword and one.start < other.start
            f += not other.in_multiword and other.start < one.start
            g_end, f_end = _stretch(gold, g, found, f, (one if one.in_multiword else other).end)
            yield from _common_subsequence(gold[g:g_end], found[f:f_end])
            g, f = g_end, f_end
        elif (one.start, one.end) == (other.start, other.end):
            yield one, other
            g, f = g + 1, f + 1
        elif one.start <= other.start:
            g += 1
        else:
            f += 1


def _stretch(
    gold: Sequence[_Word], g: int, found: Sequence[_Word], f: int, end: int
) -> tuple[int, int]:
    """Where each side has passed `end`, which overlapping multiword tokens push further."""

    def is_within(words: Sequence[_Word], index: int) -> bool:
        if index == len(words):
            return False
        word = words[index]
        return word.start < end if word.in_multiword else word.end <= end

    while is_within(gold, g) or is_within(found, f):
        if f == len(found) or (g < len(gold) and gold[g].start <= found[f].start):
            word, g = gold[g], g + 1
        else:
            word, f = found[f], f + 1
        end = max(end, word.end) if word.in_multiword else end
    return g, f


def _common_subsequence(
    gold: Sequence[_Word], found: Sequence[_Word]
) -> Iterator[tuple[_Word, _Word]]:
    longest = [[0] * (len(found) + 1) for _ in range(len(gold) + 1)]  # from each pair of places on
    for g, f in itertools.product(reversed(range(len(gold))), reversed(range(len(found)))):
        paired = (gold[g].form == found[f].form) * (1 + longest[g + 1][f + 1])
        longest[g][f] = max(paired, longest[g + 1][f], longest[g][f + 1])
    g = f = 0
    while g < len(gold) and f < len(found):
        if gold[g].form == found[f].form:
            yield gold[g], found[f]
            g, f = g + 1, f + 1
        elif longest[g][f] == longest[g + 1][f]:
            g += 1
        else:
            f += 1
