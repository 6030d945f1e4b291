"""Raw text as sentences of lemmatized words, each with its place in the text."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from unilemma.text.offsets import Span, is_clean, locate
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


def annotate(text: str, tokenizer: Tokenizer, analyse: Analyse) -> list[Sentence]:
    found = list(_located(text, tokenizer))
    analyses = analyse([_words(tokens) for tokens, _ in found])
    return [
        _sentence(text, tokens, spans, iter(lemmas), tokenizer)
        for (tokens, spans), lemmas in zip(found, analyses)
    ]


def tokens_and_words(text: str, tokenizer: Tokenizer) -> tuple[list[list[Token]], list[list[str]]]:
    """For each sentence, the tokens that `annotate` gives and the words that it lemmatizes.

    Few lines need their tokens' places for that, so this is much quicker.
    """
    written: list[list[Token]] = []
    words: list[list[str]] = []
    for line in text.splitlines():
        sentences = tokenizer.tokens(line)
        words += map(_words, sentences)
        if not is_clean(line, tokenizer.spelling):
            located = _with_spans(line, sentences, tokenizer, 0)
            sentences = [_as_written(line, *sentence, tokenizer) for sentence in located]
        written += sentences
    return written, words


def _located(text: str, tokenizer: Tokenizer) -> Iterator[tuple[list[Token], list[Span]]]:
    """Each sentence's tokens, and their places in the text. A line break ends a sentence."""
    offset = 0
    for line in text.splitlines(keepends=True):
        yield from _with_spans(line, tokenizer.tokens(line), tokenizer, offset)
        offset += len(line)


def _with_spans(
    line: str, sentences: list[list[Token]], tokenizer: Tokenizer, offset: int
) -> Iterator[tuple[list[Token], list[Span]]]:
    forms = [token.form for tokens in sentences for token in tokens]
    spans = iter(locate(line, forms, tokenizer.spelling, offset))
    return ((tokens, list(itertools.islice(spans, len(tokens)))) for tokens in sentences)


def _words(tokens: Sequence[Token]) -> list[str]:
    return [word for token in tokens for word in token.words]


def _as_written(
    text: str, tokens: Sequence[Token], spans: Sequence[Span], tokenizer: Tokenizer
) -> list[Token]:
    """The tokens with the text's own spelling and spacing."""
    written = []
    for token, (start, end) in zip(tokens, spans):
        form, is_spaced = text[start:end], not text[end : end + 1].strip()
        if len(token.words) > 1:
            token = Token(form, _within(form, start, token, tokenizer)[0], is_spaced)
        elif token.space_after != is_spaced or token.form != form or token.words != (form,):
            token = Token(form, (form,), is_spaced)
        written.append(token)
    return written


def _sentence(
    text: str,
    tokens: Sequence[Token],
    spans: Sequence[Span],
    lemmas: Iterator[Lemma],
    tokenizer: Tokenizer,
) -> Sentence:
    words, written = [], _as_written(text, tokens, spans, tokenizer)
    for token, (form, forms, _), span in zip(tokens, written, spans):
        places = _within(form, span[0], token, tokenizer)[1] if len(forms) > 1 else (span,)
        for word, (first, last), found in zip(forms, places, lemmas):
            words.append(Word(word, found.lemma, first, last, found.confidence, found.source))
    start, end = spans[0][0], spans[-1][1]
    return Sentence(words, text[start:end], start, written)


def _within(
    form: str, start: int, token: Token, tokenizer: Tokenizer
) -> tuple[tuple[str, ...], list[Span]]:
    """The words of a multiword token, and their places."""
    if "".join(token.words) != token.form:
        return token.words, [(start, start + len(form))] * len(token.words)
    spans = locate(form, token.words, tokenizer.spelling)
    return tuple(form[a:b] for a, b in spans), [(start + a, start + b) for a, b in spans]
