"""The paper's findings as comparisons, and the rule that judges them."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from unilemma.study.analysis.scores import Difference, Measure, Scores
from unilemma.study.analysis.significance import LEVEL, p_value

SUPPORTED, CONTRADICTED, UNDETERMINED = "supported", "contradicted", "undetermined"


class Comparison(NamedTuple):
    statement: str
    better: Measure
    worse: Measure
    development: bool = False  # over the development languages only
    absent: bool = False  # the paper finds that `better` is not better
    beyond_all_words: bool = False  # the gain on this subset against the gain on all words

    def on(self, split: str) -> "Comparison":
        return self._replace(
            better=self.better._replace(split=split), worse=self.worse._replace(split=split)
        )

    def measure(self, scores: Scores, languages: Sequence[str]) -> Difference | None:
        found = scores.difference(self.better, self.worse, languages)
        if not (found and self.beyond_all_words):
            return found
        gains = []
        for subset in (self.better.subset, "all"):
            a, b = (
                scores.by_language(m._replace(subset=subset), found.languages)
                for m in (self.better, self.worse)
            )
            gains.append([a[code] - b[code] for code in found.languages])
        gap = (sum(gains[0]) - sum(gains[1])) / len(found.languages)
        return Difference(gap, p_value(*gains), p_value(*gains[::-1]), found.languages)

    def verdict(self, found: Difference | None) -> str:
        """An absence counts as supported only if there are enough languages to show a gain."""
        if found is None or 0.5 ** len(found.languages) >= LEVEL:
            return UNDETERMINED
        if self.absent:
            return CONTRADICTED if found.p < LEVEL else SUPPORTED
        if found.p < LEVEL:
            return SUPPORTED
        return CONTRADICTED if found.p_reversed < LEVEL else UNDETERMINED


def overall(verdicts: Sequence[str]) -> str:
    """Dev and test must agree, because validation has seen part of dev."""
    return verdicts[0] if len(set(verdicts)) == 1 else UNDETERMINED


def claims(labels: dict[str, str]) -> list[Comparison]:
    low, high = "types1k", "types1k+um10k"
    learners = "baseline", "hmam", "lematus0", "lematus20"
    context = Measure("lematus20", high), Measure("lematus0", high)
    unseen = (measure._replace(subset="unseen") for measure in context)
    return [
        *(
            Comparison(
                f"Types beat tokens: {labels[s]}",
                Measure(s, low),
                Measure(s, "tokens1k"),
                development=True,
            )
            for s in learners
        ),
        Comparison(
            "No gain from context at 1k types",
            Measure("lematus20", low),
            Measure("lematus0", low),
            absent=True,
        ),
        *(
            Comparison(f"Augmentation helps: {labels[s]}", Measure(s, high), Measure(s, low))
            for s in learners
        ),
        *(
            Comparison(
                f"Augmentation beats auto-encoding: {labels[s]}",
                Measure(s, high),
                Measure("autoencode", high),
            )
            for s in learners[1:]
        ),
        Comparison("Context helps once augmented", *context),
        Comparison(
            "Context helps most on unseen words", next(unseen), next(unseen), beyond_all_words=True
        ),
        Comparison(
            "Augmentation helps at 10k tokens too",
            Measure("lematus20", "tokens10k+um10k"),
            Measure("lematus20", "tokens10k"),
        ),
    ]


def comparisons_in_text() -> list[tuple[Comparison, str]]:
    """Each comparison for which the paper's text reports a test, with what it reports."""
    five = Measure("lematus20", "um5k", "unseen")
    statement = "5k UM types, unseen: 20-ch over 0-ch"
    found = [
        (Comparison(statement, five, five._replace(system="lematus0"), development=True), "< 0.001")
    ]
    for contexts in (2, 3, 5):
        statement = f"5k UM types, unseen, 20-ch: {contexts} contexts over 1"
        more = five._replace(condition=f"um5kx{contexts}")
        found.append(
            (Comparison(statement, more, five, development=True, absent=True), "not significant")
        )
    hmam, zero, twenty = (
        Measure(s, "types1k+um10k", split="test") for s in ("hmam", "lematus0", "lematus20")
    )
    found.append(
        (Comparison("1k UDT + 10k UM types, test: 0-ch over HMAM", zero, hmam, absent=True), "0.07")
    )
    found.append(
        (Comparison("1k UDT + 10k UM types, test: 20-ch over 0-ch", twenty, zero), "< 0.001")
    )
    for level, subset in itertools.product(("type", "token"), ("unseen", "all")):
        statement = f"10k tokens, {subset} {level}s: with 10k UM types over without"
        without = Measure("lematus20", "tokens10k", subset, level=level)
        found.append(
            (
                Comparison(statement, without._replace(condition="tokens10k+um10k"), without),
                "< 0.001",
            )
        )
    return found
