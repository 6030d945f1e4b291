"""Scores a lemmatizer as users apply it: to words with their capitals, and to raw text."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from unilemma.core.example import Example
from unilemma.lemmatizer.lemmatizer import Lemmatizer
from unilemma.lemmatizer.raw_scoring import score_raw
from unilemma.sampling.labels import by_sentence
from unilemma.study.language import Language
from unilemma.study.records import Score


def lemmas_and_scores(
    model: Path,
    language: Language,
    split: str,
    paths: Sequence[Path],
    targets: Sequence[Example],
) -> tuple[list[str], list[Score]]:
    """The targets' lemmas, and the scores of the CoNLL 2018 shared task, for which case counts."""
    lemmatizer = Lemmatizer.load(model)
    written = list(language.words(split, paths, str))
    sentences = by_sentence(written)
    forms = [words[0].sentence for words in sentences]
    lemmas = [lemma for found in lemmatizer.lemmatize(forms) for lemma in found]
    raw = score_raw(lemmatizer, language.files(split, paths), language.encoding)["lemmas"]
    scores = [
        _cased_score(split, "cased", written, lemmas),
        Score(split, "token", "raw_text", round(raw.f1, 4), raw.gold),
    ]
    if any(word.tags for word in written):
        tags = [[word.tags for word in words] for words in sentences]
        with_tags = [lemma for found in lemmatizer.lemmatize(forms, tags) for lemma in found]
        scores.append(_cased_score(split, "with_tags", written, with_tags))
    answers = zip(language.words(split, paths, language.spelling), lemmas)
    return list(_lemmas_of(targets, answers)), scores


def _lemmas_of(targets: Sequence[Example], answers: Iterator[tuple[Example, str]]) -> Iterator[str]:
    """The targets are among the answered words, in their order."""
    for target in targets:
        yield next(lemma for word, lemma in answers if word == target)


def _cased_score(split: str, subset: str, gold: Sequence[Example], lemmas: Sequence[str]) -> Score:
    """As in that task's scorer, any lemma is right for a word whose gold lemma is `_`."""
    right = sum(word.lemma in ("", "_", lemma) for word, lemma in zip(gold, lemmas, strict=True))
    return Score(split, "token", subset, round(100 * right / len(gold), 4), len(gold))
