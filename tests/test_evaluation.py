from collections import Counter

import pytest

from unilemma.core.accuracy import Score, score
from unilemma.core.example import Example
from unilemma.sampling.conflicts import lemma_conflicts
from unilemma.study.analysis import analyses
from unilemma.study.analysis.significance import p_value
from unilemma.study.analysis.subsets import ambiguous_forms, entropy, find_subsets


def labelled(text):
    return [
        Example.of(*item.split("/")[:2])._replace(tags="|".join(item.split("/")[2:]))
        for item in text.split()
    ]


def test_a_type_counts_as_the_share_of_its_tokens():
    scores = score(
        labelled("a/x a/x a/x a/y b/b c/c"), list("xxxxbz"), {"some": {"a", "q"}, "none": set()}
    )
    assert list(scores) == [
        Score("type", "all", round(100 * (3 / 4 + 1 + 0) / 3, 4), 3),
        Score("token", "all", round(100 * 4 / 6, 4), 6),
        Score("type", "some", 75, 1),
        Score("token", "some", 75, 4),
    ]


def test_a_rare_second_lemma_is_no_ambiguity():
    assert entropy(Counter("aabb")) == 1
    # One in 100 is 0.081 bits, and one in 50 is 0.141.
    assert ambiguous_forms(labelled("a/x " * 99 + "a/y " + "b/x " * 49 + "b/y")) == {"b"}


def test_subsets():
    found = find_subsets("abcd", ambiguous={"a"}, seen={"b"}, tables={"a", "c"})
    assert found == {"unseen": ["c", "d"], "ambiguous": ["a"], "outside_tables": ["d"]}


@pytest.mark.parametrize(
    ("differences", "p"),
    [
        ([1] * 10, 1 / 1024),  # only swapping nothing does as well
        ([3, 2, -1], 2 / 8),  # of the sums ±3 ±2 ±1, 6 and 4 reach the observed 4
        ([0.1, 0.2, -0.3], 5 / 8),  # swapping all three ties, whatever the rounding
        ([0, 0], 1),
        ([2], 1 / 2),
        ([-1] * 5, 1),
    ],
)
def test_p_values(differences, p):
    assert p_value(differences) == pytest.approx(p)


def test_many_languages_are_sampled_with_a_seed():
    differences = [1] * 12 + [-1] * 8  # 12 or more heads in 20 tosses: 0.2517
    assert p_value(differences) == p_value(differences) == pytest.approx(0.2517, abs=0.015)


def test_compound_marks_are_no_conflict():
    treebank = labelled("kirjakaupassa/kirja#kauppa aldı/al a/x a/y z/z")
    tables = {"kirjakaupassa": "kirjakauppa", "aldı": "almak", "a": "q"}
    assert lemma_conflicts(treebank, tables) == {"types": 4, "shared": 2, "conflicts": 1}


def test_slot_coverage_and_unique_errors():
    treebank, unseen = (
        labelled("a/a/N/Sg b/b/N/Pl c/c/V/Inf"),
        labelled("x/x/N/Sg y/y/N/Sg z/z/V/Inf w/w/A/Sg"),
    )
    found = analyses.slot_coverage(
        treebank, unseen, treebank[:2], labelled("c/c"), ["N;SG", "SG;N", "V"]
    )
    assert found == {
        **{"table_slots": 2, "treebank_slots": 3, "unseen_slots": 3, "unseen_types": 4},
        **{"labelled_slots": 1, "labelled_types": 2, "augmented_slots": 1, "augmented_types": 1},
    }
    assert analyses.slot_coverage(labelled("a/a/N"), [], [], [], []) is None
    assert analyses.unique_errors(unseen, [0, 1, 2, 3], [2]) == {"N": 2, "A": 1}
