"""The paper's ambiguous and unseen forms."""

import math
from collections import Counter
from collections.abc import Container, Iterable

from unilemma.core.example import Example
from unilemma.core.grouping import count_lemmas

AMBIGUITY_BITS = 0.1


def entropy(counts: Counter[str]) -> float:
    total = counts.total()
    return -sum(count / total * math.log2(count / total) for count in counts.values())


def ambiguous_forms(treebank: Iterable[Example]) -> set[str]:
    counts = count_lemmas((word.form, word.lemma) for word in treebank)
    return {form for form, lemmas in counts.items() if entropy(lemmas) > AMBIGUITY_BITS}


def find_subsets(
    forms: Iterable[str], ambiguous: Container[str], seen: Container[str], tables: Container[str]
) -> dict[str, list[str]]:
    distinct = sorted(set(forms))
    unseen = [form for form in distinct if form not in ambiguous and form not in seen]
    return {
        "unseen": unseen,
        "ambiguous": [form for form in distinct if form in ambiguous],
        "outside_tables": [form for form in unseen if form not in tables],
    }
