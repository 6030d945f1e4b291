"""Raw text as sentences of lemmatized words, each with its place in the text."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from unilemma.text.offsets import locate
from unilemma.text.tokens import Token, Tokenizer


class Word(NamedTuple):
    """`text[start:end]` is the form, or the whole token where that does not spell its words."""

    form: str
    lemma: str
    start: int
    end: int
    confidence: float | None
    source: str


class Sentence(list[Word]):
    """Its words, with its text and the tokens that they were written as."""

    def __init__(self, words: Iterable[Word], text: str, start: int, tokens: list[Token]) -> None:
        super().__init__(words)
        self.text, self.start, self.end, self.tokens = text, start, start + len(text), tokens


class Lemma(Protocol):
    @property
    def lemma(self) -> str: ...
    @property
    def confidence(self) -> float | None: ...
    @property
    def source(self) -> str: ...


Analyse = Callable[[list[list[str]]], Iterable[Iterable[Lemma]]]
Span = tuple[int, int]


def annotate(text: str, tokenizer: Tokenizer, analyse: Analyse) -> list[Sentence]:
    found = list(located(text, tokenizer))
    analyses = analyse([[word for token in tokens for word in token.words] for tokens, _ in found])
    return [
        _sentence(text, tokens, spans, iter(lemmas), tokenizer)
        for (tokens, spans), lemmas in zip(found, analyses)
    ]


def located(text: str, tokenizer: Tokenizer) -> Iterator[tuple[list[Token], list[Span]]]:
    """Each sentence's tokens, and their places in the text. A line break ends a sentence."""
    offset = 0
    for line in text.splitlines(keepends=True):
        sentences = tokenizer.tokens(line)
        forms = (token.form for tokens in sentences for token in tokens)
        spans = locate(line, forms, tokenizer.spelling)
        for tokens in sentences:
            own = itertools.islice(spans, len(tokens))
            yield tokens, [(offset + start, offset + end) for start, end in own]
        offset += len(line)


def _sentence(
    text: str,
    tokens: Sequence[Token],
    spans: Sequence[Span],
    lemmas: Iterator[Lemma],
    tokenizer: Tokenizer,
) -> Sentence:
    words, written = [], []
    for token, (start, end) in zip(tokens, spans):
        form = text[start:end]
        forms: tuple[str, ...]
        forms, places = (form,), [(start, end)]
        if len(token.words) > 1:
            forms, places = _within(form, start, token, tokenizer)
        for word, (first, last), found in zip(forms, places, lemmas):
            words.append(Word(word, found.lemma, first, last, found.confidence, found.source))
        written.append(Token(form, forms, not text[end : end + 1].strip()))
    start, end = spans[0][0], spans[-1][1]
    return Sentence(words, text[start:end], start, written)


def _within(
    form: str, start: int, token: Token, tokenizer: Tokenizer
) -> tuple[tuple[str, ...], list[Span]]:
    """The words of a multiword token, and their places."""
    if "".join(token.words) != token.form:
        return token.words, [(start, start + len(form))] * len(token.words)
    spans = list(locate(form, token.words, tokenizer.spelling))
    return tuple(form[a:b] for a, b in spans), [(start + a, start + b) for a, b in spans]
