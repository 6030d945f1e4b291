"""Intervals and verdicts, on made-up scores whose answers are worked out here."""

import math

import pytest
from pytest import approx

from made_up import AUGMENTED, TEN, context_runs, data_of_tokens, results, run, run_of_tokens
from unilemma.study.analysis.claims import CLAIMS
from unilemma.study.analysis.differences import difference
from unilemma.study.analysis.intervals import Interval, Noise, interval
from unilemma.study.analysis.measure import Measure, gain
from unilemma.study.analysis.scores import Scores
from unilemma.study.analysis.verdicts import (
    Verdict,
    judge_bounds,
    judge_gain,
    of_all_parts,
    on_both_splits,
)

NOT_REPRODUCED, SMALLER, REPRODUCED, UNDETERMINED, NOT_RUN = Verdict
CONTEXT, UNSEEN = (claim.statement for claim in CLAIMS[:2])
ZERO = context_runs([0] * 10, "lematus0")


def context_gain(runs, data=(), languages=("lv",), **fields):
    measures = (Measure(system, AUGMENTED, **fields) for system in ("lematus20", "lematus0"))
    return difference(Scores(runs, data), gain(*measures), languages)


def findings(records, unfinished=()):
    return {f.claim.statement: f for f in results(records, unfinished).findings}


def test_an_interval_over_languages():
    found = context_gain(ZERO + context_runs([1, 2, 3, 4, 5]), languages=TEN)
    # The variance is 2.5, so the standard error is √(2.5 / 5) = 0.7071; t(4) is 2.7764.
    assert found.interval == approx((3 - 1.9632, 3 + 1.9632), abs=1e-4)
    assert (found.value, found.p, found.languages, found.over_seeds) == (3, 1 / 32, TEN[:5], None)


def test_an_interval_over_seeds_holds_the_languages_fixed():
    runs = [
        run(code, system, AUGMENTED, 60 + (offset + seed) * (system == "lematus20"), seed)
        for code, offset in (("lv", -5), ("pl", 5))
        for system in ("lematus0", "lematus20")
        for seed in (1, 2, 3)
    ]
    found = context_gain(runs, languages=TEN)
    # The seeds' means are 1, 2 and 3: a standard error of √(1/3), and t(2) is 4.3027.
    assert found.over_seeds == approx((2 - 2.4841, 2 + 2.4841), abs=1e-4)
    # The languages' are -3 and 7: a standard error of 5, and t(1) is 12.706.
    assert found.interval == approx((2 - 63.531, 2 + 63.531), abs=1e-3)


def test_sources_of_noise_add():
    # t(2) is 4.3027 and t(4) is 2.7764: √(4.3027² + 2.7764²)
    assert interval(0, Noise(1, 2), Noise(1, 4)) == approx((-5.1207, 5.1207), abs=1e-4)
    assert interval(2, Noise(0, 4)) == (2, 2)


def sixty_and_fifty(repeats=1, unseen=(), seed=1, more=10):
    """Of 100 types, 0-ch has the first 50 right, and 20-ch some more."""
    types = [number for _ in range(repeats) for number in range(100)]
    runs = [
        run_of_tokens(system, [number < right for number in types], types, unseen, seed)
        for system, right in (("lematus20", 50 + more), ("lematus0", 50))
    ]
    return runs, [data_of_tokens(types, unseen)]


@pytest.mark.parametrize(("level", "repeats"), [("type", 1), ("type", 5), ("token", 5)])
def test_within_a_language_types_are_paired_and_repeats_add_nothing(level, repeats):
    found = context_gain(*sixty_and_fifty(repeats), level=level)
    # Ten differences are 100 and ninety are 0: an error of √(10 × 90 / 99), and t(99) is 1.9842.
    assert found.interval == approx((10 - 5.9826, 10 + 5.9826), abs=1e-3)
    assert found.p is None


def test_a_subset_counts_only_its_own_types():
    found = context_gain(*sixty_and_fifty(unseen=range(50, 100)), subset="unseen")
    # Ten of fifty: √(20 × 80 / 49), and t(49) is 2.0096.
    assert found.interval == approx((20 - 11.483, 20 + 11.483), abs=1e-3)


def test_records_without_matching_types_get_the_wider_unpaired_interval():
    runs, _ = sixty_and_fifty()
    for data in ([], [data_of_tokens(range(99))], [data_of_tokens([0, *range(99)])]):
        # √((60 × 40 + 50 × 50) / 99) × 1.9842
        assert context_gain(runs, data).interval == approx((10 - 13.96, 10 + 13.96), abs=1e-2)
    assert context_gain(runs, level="token").interval is None


def test_within_a_language_seeds_widen_the_interval():
    (first, data), (second, _) = sixty_and_fifty(more=0), sixty_and_fifty(seed=2, more=20)
    found = context_gain(first + second, data)
    # Twenty types differ by 50 in the mean: √(400 / 99) × 1.9842 = 3.988. The seeds give 0 and 20:
    # 10 × 12.706.
    assert found.interval.high - 10 == approx(math.hypot(3.988, 127.062), abs=1e-2)


@pytest.mark.parametrize(
    ("value", "low", "high", "paper", "verdict"),
    [
        (4, 2, 6, 4.2, REPRODUCED),
        (9, 8, 10, 4.2, REPRODUCED),
        (2, 1, 3, 4.2, SMALLER),
        (0.4, 0.1, 0.7, 4.2, NOT_REPRODUCED),  # significant, and a tenth of the claim
        (-3, -5, -1, 4.2, NOT_REPRODUCED),
        (0.2, -5, 5, 4.2, UNDETERMINED),  # the paper's figure is not excluded
        (1.4, -0.6, 3.4, 3.7, UNDETERMINED),  # excluded, but the gain may be real
        (2, 1.8, 2.2, 12.9, SMALLER),  # a small share, but over the margin
        (0.9, 0.7, 1.1, 1.4, SMALLER),  # under the margin, but most of the paper's
    ],
)
def test_a_gain_is_judged_by_its_size(value, low, high, paper, verdict):
    assert judge_gain(value, Interval(low, high), paper) == verdict


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [(-1, 1, REPRODUCED), (-9, 9, UNDETERMINED), (1, 2, UNDETERMINED), (-3, -2, NOT_REPRODUCED)],
)
def test_no_difference_needs_an_interval_inside_the_margin(low, high, verdict):
    assert judge_bounds(Interval(low, high), -1.5, 1.5) == verdict


@pytest.mark.parametrize(
    ("pair", "splits", "parts"),
    [
        ((REPRODUCED, REPRODUCED), REPRODUCED, REPRODUCED),
        ((REPRODUCED, SMALLER), SMALLER, SMALLER),
        ((REPRODUCED, NOT_REPRODUCED), UNDETERMINED, NOT_REPRODUCED),
        ((UNDETERMINED, NOT_REPRODUCED), UNDETERMINED, NOT_REPRODUCED),
        ((REPRODUCED, NOT_RUN), UNDETERMINED, UNDETERMINED),
    ],
)
def test_verdicts_combine(pair, splits, parts):
    assert (on_both_splits(pair), of_all_parts(pair)) == (splits, parts)


# Gains of m ± 1 in ten languages have the interval m ± 0.754. The paper has 4.2, and 4.5 on test.
@pytest.mark.parametrize(
    ("mean", "verdict"),
    [(4, REPRODUCED), (3.6, SMALLER), (2, SMALLER), (0.9, NOT_REPRODUCED), (1.1, UNDETERMINED)],
)
def test_the_papers_main_claim(mean, verdict):
    # 3.6 reaches the paper's figure on dev only, and 1.1 is under a quarter of it on test only.
    assert findings(ZERO + context_runs([mean - 1, mean + 1] * 5))[CONTEXT].verdict == verdict


@pytest.mark.parametrize(("everywhere", "verdict"), [(4.5, REPRODUCED), (0.1, NOT_REPRODUCED)])
def test_most_on_unseen_words_cannot_hold_without_the_gain(everywhere, verdict):
    accuracy = {"all": 60 + everywhere, "unseen": 61 + everywhere}
    found = findings(ZERO + [run(code, "lematus20", AUGMENTED, accuracy) for code in TEN])
    assert found[UNSEEN].evidence[0].first.value == approx(1)
    assert found[CONTEXT].verdict == found[UNSEEN].verdict == verdict


def test_one_language_is_judged_against_its_own_figure():
    runs, data = sixty_and_fifty()
    [paired] = findings(runs + data)[CONTEXT].evidence
    assert (paired.verdict, paired.paper, paired.borrowed) == (
        REPRODUCED,
        {"dev": approx(64.0 - 59.7)},
        False,
    )
    assert findings(runs)[CONTEXT].verdict == UNDETERMINED


@pytest.mark.parametrize("language", ["ru", "qaa"])
def test_a_language_without_a_figure_is_judged_against_the_papers_mean(language):
    runs = context_runs([0], "lematus0", [language]) + context_runs([0], languages=[language])
    [evidence] = findings(runs)[CONTEXT].evidence
    assert evidence.paper == approx({"dev": 4.2, "test": 4.5}) and evidence.borrowed
    assert evidence.verdict == NOT_REPRODUCED


# Two accuracies near 60 on 10,001 types differ with an unpaired interval of ± 1.36.
@pytest.mark.parametrize(
    ("last", "verdict"), [(2, REPRODUCED), (1, UNDETERMINED), (-2, NOT_REPRODUCED)]
)
def test_one_losing_language_sinks_a_claim_about_every_language(last, verdict):
    runs = [run(code, "lematus20", "types1k", 60) for code in TEN] + context_runs([9] * 9 + [last])
    found = findings(runs)
    assert found["Adding 10k table forms to 1k types helps"].verdict.holds
    every = found["Table forms help in every language"]
    assert (every.verdict, every.deciding.first.by_language) == (verdict, {"tr": last})


def test_a_large_p_does_not_show_that_there_is_no_gain():
    def verdict(spread):
        runs = [run(code, "lematus0", "types1k", 60) for code in TEN]
        runs += [run(c, "lematus20", "types1k", 60 + spread * (-1) ** i) for i, c in enumerate(TEN)]
        return findings(runs)["Context does not help with 1k labels alone"].verdict

    assert (verdict(1), verdict(3)) == (REPRODUCED, UNDETERMINED)  # ± 0.75 and ± 2.26


def test_only_planned_claims_are_judged_and_unfinished_ones_say_so():
    assert not findings([run("lv", "hmam", "types1k", 50)])
    found = findings(ZERO, unfinished=context_runs([0] * 10))
    assert {s: f.verdict for s, f in found.items()} == {CONTEXT: NOT_RUN, UNSEEN: NOT_RUN}
