"""A piece of input, lemmatized and set in one of the output formats."""

import json
import os
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from unilemma.core.files import StrPath
from unilemma.core.reading import Lines
from unilemma.core.running_text import BOUNDARY, RunningText
from unilemma.core.source import Source
from unilemma.formats import conllu
from unilemma.formats.conllu_block import Block
from unilemma.lemmatizer.annotating import tokens_and_words
from unilemma.lemmatizer.lemmatizer import Analysis, Lemmatizer
from unilemma.systems.base import Guess

_DETAIL_COLUMNS = "form", "lemma", "confidence", "source", "alternatives"
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
Sentences = list[list[str]]


class Text(NamedTuple):
    lines: Lines
    path: StrPath
    start: int | None  # in the file's characters; none for text that was taken out of markup


Piece = Text | conllu.Passage


def header(details: bool) -> Sequence[str]:
    return _DETAIL_COLUMNS if details else _DETAIL_COLUMNS[:2]


def rows(model: Lemmatizer, details: bool, piece: Piece) -> list[Sequence[str]]:
    """One for each word, and an empty one after each sentence."""
    return [row for sentence in _rows(model, details, piece) for row in (*sentence, ())]


def tsv(model: Lemmatizer, details: bool, piece: Piece) -> bytes:
    """In UTF-8, so that what a worker sends is written as it is."""
    if isinstance(piece, Text) and not details:
        sentences, parts = model.tokenizer.split_lines(piece.lines.text), []
        while text := RunningText.of(sentences, model.batch_tokens):
            parts.append(_two_columns(text, *model.lemmas_of(text)))
        return b"".join(parts)
    lines = ["\n".join(map("\t".join, s)) + "\n\n" for s in _rows(model, details, piece)]
    return "".join(lines).encode()


def conllu_of(model: Lemmatizer, piece: Piece) -> str | list[str]:
    """CoNLL-U with its lemmas filled, or a text's sentences without their `sent_id`."""
    if isinstance(piece, Text):
        tokens, words = tokens_and_words(piece.lines.text, model.tokenizer)
        return list(map(conllu.format_sentence, tokens, model.lemmatize(words)))
    block = Block(piece)
    return block.with_lemmas(list(chain.from_iterable(model.lemmatize(*_tagged_words(block)))))


def jsonl(model: Lemmatizer, details: bool, piece: Piece) -> tuple[str, list[str]]:
    """The file's name in JSON, and each sentence's object without its opening brace."""
    sentences: list[dict[str, object]] = []
    if isinstance(piece, Text):
        annotated = model.annotate(piece.lines.text)
        others = model.analyse([[w.form for w in s] for s in annotated]) if details else None
        shift = piece.start
        for index, sentence in enumerate(annotated):
            words = [
                _word(w.form, w.lemma, _span(w.start, w.end, shift), w.confidence, w.source)
                for w in sentence
            ]
            _add_alternatives(words, others[index] if others else ())
            start, end = _span(sentence.start, sentence.end, shift)
            sentences.append({"text": sentence.text, "start": start, "end": end, "words": words})
    else:
        block = Block(piece)
        forms, tags = _tagged_words(block)
        for given, analyses in zip(block.sentences(), model.analyse(forms, tags)):
            words = [
                _word(row[conllu.FORM], a.lemma, (None, None), a.confidence, a.source)
                for row, a in zip(given.words, analyses)
            ]
            _add_alternatives(words, analyses if details else ())
            sentences.append({"text": given.text, "start": None, "end": None, "words": words})
    name = os.fsencode(Source.parse(piece.path).address).decode(errors="replace")
    return _encode(name), [_one_line(_encode(sentence)[1:]) for sentence in sentences]


def format_confidence(confidence: float | None) -> str:
    return "" if confidence is None else f"{confidence:.3f}"


def format_alternatives(guesses: Iterable[Guess]) -> str:
    return "; ".join([f"{g.lemma} {format_confidence(g.probability)}".rstrip() for g in guesses])


def _rows(model: Lemmatizer, details: bool, piece: Piece) -> Iterable[Iterable[Sequence[str]]]:
    if isinstance(piece, Text):
        sentences, tags = model.tokenize(piece.lines.text), None
    else:
        sentences, tags = _tagged_words(Block(piece))
    if not details:
        return map(zip, sentences, model.lemmatize(sentences, tags))
    return (map(_details, *pair) for pair in zip(sentences, model.analyse(sentences, tags)))


def _two_columns(text: RunningText, lemmas: list[str], numbers: np.ndarray) -> bytes:
    """Each distinct row is set once."""
    tokens, types = text.tokens[1:], np.zeros(len(lemmas), dtype=np.int64)
    is_word, order = tokens != BOUNDARY, np.full(len(tokens), len(lemmas))
    types[numbers], order[is_word] = tokens[is_word], numbers
    distinct = [f"{text.words[own]}\t{lemma}\n" for own, lemma in zip(types.tolist(), lemmas)]
    return "".join(np.array([*distinct, "\n"], dtype=object)[order].tolist()).encode()


def _details(form: str, analysis: Analysis) -> Sequence[str]:
    lemma, confidence, source, alternatives = analysis
    return form, lemma, format_confidence(confidence), source, format_alternatives(alternatives)


def _tagged_words(block: Block) -> tuple[Sentences, Sentences | None]:
    tags = block.tags()
    return block.by_sentence(block.forms), block.by_sentence(tags) if any(tags) else None


def _span(start: int, end: int, shift: int | None) -> tuple[int | None, int | None]:
    return (None, None) if shift is None else (start + shift, end + shift)


def _word(
    form: str,
    lemma: str,
    span: tuple[int | None, int | None],
    confidence: float | None,
    source: str,
) -> dict[str, object]:
    return {
        "form": form,
        "lemma": lemma,
        "start": span[0],
        "end": span[1],
        "confidence": _rounded(confidence),
        "source": source,
    }


def _add_alternatives(words: list[dict[str, object]], analyses: Iterable[Analysis]) -> None:
    for word, analysis in zip(words, analyses):
        word["alternatives"] = [
            {"lemma": guess.lemma, "probability": _rounded(guess.probability)}
            for guess in analysis.alternatives
        ]


def _rounded(probability: float | None) -> float | None:
    return None if probability is None else round(float(probability), 3)


def _one_line(text: str) -> str:
    """JSON allows these in a string, but many programs would end the line at them."""
    return text.replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")
