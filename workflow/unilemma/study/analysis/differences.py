"""A difference in accuracy, with its interval over languages, seeds or words."""

import statistics
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from unilemma.study.analysis.intervals import Interval, Noise, interval
from unilemma.study.analysis.measure import Contrast
from unilemma.study.analysis.scores import Scores
from unilemma.study.analysis.significance import p_value


class Difference(NamedTuple):
    value: float
    interval: Interval | None  # over languages; in one language, over its words and seeds
    over_seeds: Interval | None
    p: float | None  # the paper's test, which needs several languages
    by_language: Mapping[str, float]

    @property
    def languages(self) -> list[str]:
        return list(self.by_language)


def difference(scores: Scores, contrast: Contrast, languages: Sequence[str]) -> Difference | None:
    """Over those of the languages that have every measure."""
    means = {measure: scores.by_language(measure, languages) for measure in contrast}
    by_language = {
        code: sum(sign * means[measure][code] for measure, sign in contrast.items())
        for code in languages
        if all(code in found for found in means.values())
    }
    if not by_language:
        return None
    values = list(by_language.values())
    value = statistics.fmean(values)
    by_seed = scores.seed_means(contrast, list(by_language))
    seeds = Noise.of_mean(by_seed) if len(by_seed) > 1 else None
    over_seeds = interval(value, seeds) if seeds else None
    if len(values) > 1:
        # A language's value is a mean over its seeds and words, so their noise is in this spread.
        over_languages = interval(value, Noise.of_mean(values))
        return Difference(value, over_languages, over_seeds, p_value(values), by_language)
    [code] = by_language
    words = _paired_noise(scores, contrast, code) or _unpaired_noise(scores, contrast, code)
    within = interval(value, words, *filter(None, [seeds])) if words else None
    return Difference(value, within, over_seeds, None, by_language)


def _paired_noise(scores: Scores, contrast: Contrast, language: str) -> Noise | None:
    """The error from having scored these types and not others. Tokens of a type go together.

    Each accuracy is a ratio of two sums over types, so this is the delta method.
    """
    parts = []
    for measure, sign in contrast.items():
        if (outcomes := scores.outcomes(measure, language)) is None:
            return None
        right, weight = outcomes
        residuals = right - weight * right.sum() / weight.sum()
        parts.append((100 * sign * residuals / weight.sum(), weight > 0))
    influence, scored = (np.sum(arrays, axis=0) for arrays in zip(*parts))
    if (types := int(np.count_nonzero(scored))) < 2:
        return None
    return Noise(float(influence @ influence) * types / (types - 1), types - 1)


def _unpaired_noise(scores: Scores, contrast: Contrast, language: str) -> Noise | None:
    """For records that do not say which types were right: as if no two systems erred together."""
    sizes = {measure: scores.size(measure, language) for measure in contrast}
    if any(measure.level != "type" or size < 2 for measure, size in sizes.items()):
        return None
    means = {measure: scores.by_language(measure, [language])[language] for measure in contrast}
    variance = sum(means[m] * (100 - means[m]) / (sizes[m] - 1) for m in contrast)
    return Noise(variance, min(sizes.values()) - 1)
