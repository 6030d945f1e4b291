"""A spaCy pipeline component: `nlp.add_pipe("unilemma", config={"model": path})`.

Only spaCy imports this, through the package's entry point.
"""

import functools
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.util import minibatch

import unilemma

_REMEMBERED = 1 << 16  # distinct tokens


@Language.factory(
    "unilemma", default_config={"overrides": None, "overwrite": True}, assigns=["token.lemma"]
)
def make_component(
    nlp: Language, name: str, model: str | Path, overrides: str | Path | None, overwrite: bool
) -> "Component":
    return Component(model, overrides, overwrite)


class Component:
    """Keeps spaCy's tokens. One that holds several words gets their lemmas, parted by spaces."""

    def __init__(self, model: str | Path, overrides: str | Path | None, overwrite: bool) -> None:
        self.model, self.overwrite = unilemma.load(model, overrides), overwrite

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        words_of = functools.lru_cache(_REMEMBERED)(self._words_of)
        for batch in minibatch(docs, batch_size):
            sentences = [sentence for doc in batch for sentence in _sentences(doc)]
            words = ([word for token in s for word in words_of(token.text)] for s in sentences)
            for sentence, lemmas in zip(sentences, map(iter, self.model.lemmatize(words))):
                for token in sentence:
                    self._set(token, " ".join(next(lemmas) for _ in words_of(token.text)))
            for doc in batch:
                for token in doc:
                    if token.is_space:
                        self._set(token, token.text)
                yield doc

    def _words_of(self, form: str) -> list[str]:
        words = self.model.tokenizer(form)
        # A cut at punctuation, as in an abbreviation, is spaCy's to make.
        are_words = len(words) > 1 and all(any(map(str.isalpha, word)) for word in words)
        return words if are_words else [form]

    def _set(self, token: Token, lemma: str) -> None:
        if self.overwrite or not token.lemma:
            token.lemma_ = lemma


def _sentences(doc: Doc) -> Iterator[list[Token]]:
    """Without whitespace tokens. A line break ends a sentence, as does the pipeline's own mark."""
    sentence: list[Token] = []
    for token in doc:
        if sentence and (token.is_sent_start or (token.is_space and "\n" in token.text)):
            yield sentence
            sentence = []
        if not token.is_space:
            sentence.append(token)
    if sentence:
        yield sentence
