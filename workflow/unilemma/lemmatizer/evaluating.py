"""A model's accuracy on a user's gold data, and its mistakes."""

import itertools
from collections.abc import Iterator, Sequence

from unilemma.core.accuracy import Score, score
from unilemma.core.example import Example
from unilemma.core.files import StrPath
from unilemma.formats.labels import COLUMNS, folded, read_labelled
from unilemma.lemmatizer.lemmatizer import Analysis, Lemmatizer
from unilemma.lemmatizer.rendering import format_alternatives, format_confidence

CONTEXT_WORDS = 15  # on each side of a mistake


class Evaluation:
    """Case is ignored, as in the paper, except in the subset `all_with_case`."""

    def __init__(
        self,
        model: Lemmatizer,
        gold: Sequence[StrPath],
        encoding: str = "utf-8",
        with_tags: bool = False,
    ) -> None:
        self._model = model
        labels = read_labelled(gold, model.spelling, encoding, typos=True)
        self._written = labels.examples(model.tokenizer)
        self._words = folded(self._written, model.spelling)
        groups = _by_sentence(self._written)
        tags = list(map(_tags, groups)) if with_tags else None
        analyses = model.analyse([words[0].sentence for words in groups], tags)
        self._found: list[Analysis] = [
            found[word.position] for found, words in zip(analyses, groups) for word in words
        ]

    def scores(self) -> Iterator[Score]:
        words, predicted = self._words, [analysis.lemma for analysis in self._found]
        subsets = {"outside_labels": {w.form for w in words} - self._model.lexicon.labelled.keys()}
        ours = list(score(words, list(map(self._model.spelling.fold, predicted)), subsets))
        copying = list(score(words, [word.form for word in words], subsets))
        for subset in ("all", *subsets):
            yield from (s for s in ours if s.subset == subset)
            yield from (
                s._replace(subset=f"{subset}_by_copying") for s in copying if s.subset == subset
            )
        cased = [word._replace(lemma=given.lemma) for word, given in zip(words, self._written)]
        yield from (s._replace(subset="all_with_case") for s in score(cased, predicted, {}))

    def mistakes(self) -> Iterator[Sequence[str]]:
        """A header, then each mistake once, the most frequent first. The rows are valid labels."""
        places: dict[tuple[str, str, str], list[int]] = {}
        for index, (word, found) in enumerate(zip(self._words, self._found)):
            if (predicted := self._model.spelling.fold(found.lemma)) != word.lemma:
                places.setdefault((word.form, word.lemma, predicted), []).append(index)
        yield *COLUMNS, "predicted", "count", "confidence", "alternatives"
        for indices in sorted(places.values(), key=len, reverse=True):
            word, found = self._written[indices[0]], self._found[indices[0]]
            yield (
                word.form,
                word.lemma,
                " ".join(word.left[-CONTEXT_WORDS:]),
                " ".join(word.right[:CONTEXT_WORDS]),
                found.lemma,
                str(len(indices)),
                format_confidence(found.confidence),
                format_alternatives(found.alternatives),
            )


def _by_sentence(words: Sequence[Example]) -> list[list[Example]]:
    """By identity, since a sentence may be repeated with other tags."""
    return [list(group) for _, group in itertools.groupby(words, lambda word: id(word.sentence))]


def _tags(words: Sequence[Example]) -> list[str]:
    tags = [""] * len(words[0].sentence)
    for word in words:
        tags[word.position] = word.tags
    return tags
