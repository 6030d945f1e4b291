"""Each claim's verdict. Every table, figure and sentence that gives one takes it from here."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from unilemma.study.analysis import verdicts
from unilemma.study.analysis.claims import (
    Claim,
    Comparison,
    Expected,
    planned_claims,
    planned_languages,
)
from unilemma.study.analysis.differences import Difference, difference
from unilemma.study.analysis.measure import SPLITS
from unilemma.study.analysis.published import GROUPS, published_difference
from unilemma.study.analysis.scores import Scores
from unilemma.study.analysis.verdicts import MARGIN, Verdict
from unilemma.study.outline import Outline

_BOUNDS = {
    Expected.GAIN_IN_EVERY_LANGUAGE: (0, math.inf),
    Expected.NO_GAIN: (-math.inf, MARGIN),
    Expected.NO_DIFFERENCE: (-MARGIN, MARGIN),
}


class Evidence(NamedTuple):
    """One comparison, measured."""

    comparison: Comparison
    ours: Mapping[str, Difference]  # by split
    paper: Mapping[str, float]  # by split
    borrowed: bool  # the paper's figures are for its own languages, as it has none for these
    verdict: Verdict
    languages: Sequence[str]  # those that the verdict is about

    @property
    def first(self) -> Difference | None:
        """On dev, or on test if there is no dev."""
        return next(iter(self.ours.values()), None)


class Finding(NamedTuple):
    claim: Claim
    evidence: Sequence[Evidence]
    verdict: Verdict
    inherited: bool = False  # the verdict is that of a presupposed claim, which does not hold

    @property
    def deciding(self) -> Evidence:
        """A comparison with the claim's own verdict. The paper's best system is listed last."""
        measured = [item for item in self.evidence if item.ours] or self.evidence
        return ([item for item in measured if item.verdict == self.verdict] or measured)[-1]


def find(outline: Outline, scores: Scores) -> list[Finding]:
    findings: dict[Claim, Finding] = {}
    for claim in planned_claims(outline):
        in_each = claim.expected is Expected.GAIN_IN_EVERY_LANGUAGE
        evidence = [
            (_weigh_each if in_each else _weigh)(
                scores, part, claim.expected, planned_languages(outline, part)
            )
            for part in claim.comparisons
        ]
        basis = findings[claim.presupposes].verdict if claim.presupposes else Verdict.REPRODUCED
        if inherited := not basis.holds and any(item.ours for item in evidence):
            evidence = [item._replace(verdict=basis) for item in evidence]
        verdict = verdicts.of_all_parts(item.verdict for item in evidence)
        findings[claim] = Finding(claim, evidence, verdict, inherited)
    return list(findings.values())


def _weigh(
    scores: Scores, comparison: Comparison, expected: Expected, languages: Sequence[str]
) -> Evidence:
    measured = {s: difference(scores, comparison.contrast(s), languages) for s in SPLITS}
    ours = {split: found for split, found in measured.items() if found}
    covered = next(iter(ours.values())).languages if ours else languages
    own = sorted(GROUPS["development" if comparison.development else "all"])
    paper = _published(comparison, covered)
    if borrowed := not paper and set(covered) != set(own):
        paper = _published(comparison, own)
    if not paper and comparison.stated_gain is not None:
        paper = {"dev": comparison.stated_gain}
    # Where the paper gives no size, the claim is of a gain that is not negligible.
    verdict = verdicts.on_both_splits(
        _judge(found, expected, paper.get(split, paper.get("dev", MARGIN)))
        for split, found in ours.items()
    )
    return Evidence(comparison, ours, paper, borrowed and bool(paper), verdict, covered)


def _weigh_each(
    scores: Scores, comparison: Comparison, expected: Expected, languages: Sequence[str]
) -> Evidence:
    """The language that gains least, with the verdict on all of them."""
    each = {code: _weigh(scores, comparison, expected, [code]) for code in languages}
    gains = {code: item.first.value for code, item in each.items() if item.first}
    if not gains:
        return Evidence(comparison, {}, {}, False, Verdict.NOT_RUN, [])
    least = each[min(gains, key=gains.__getitem__)]
    return least._replace(
        paper={} if least.borrowed else least.paper,
        borrowed=False,
        verdict=verdicts.of_all_parts(item.verdict for item in each.values()),
        languages=list(gains),
    )


def _published(comparison: Comparison, languages: Sequence[str]) -> dict[str, float]:
    found = {s: published_difference(comparison.contrast(s), languages) for s in SPLITS}
    return {split: value for split, value in found.items() if value is not None}


def _judge(found: Difference, expected: Expected, paper: float) -> Verdict:
    if found.interval is None:
        return Verdict.UNDETERMINED
    if expected is Expected.GAIN:
        return verdicts.judge_gain(found.value, found.interval, paper)
    return verdicts.judge_bounds(found.interval, *_BOUNDS[expected])
