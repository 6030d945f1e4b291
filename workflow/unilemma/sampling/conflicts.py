"""Where labels and tables disagree."""

from collections.abc import Iterable, Mapping

from unilemma.core.example import Example
from unilemma.core.grouping import count_lemmas
from unilemma.text.spelling import without_compound_marks


def lemma_conflicts(treebank: Iterable[Example], tables: Mapping[str, str]) -> dict[str, int]:
    """Footnote 7: types that are unambiguous in both sources, but with different lemmas."""
    counts = count_lemmas((word.form, without_compound_marks(word.lemma)) for word in treebank)
    shared = [form for form, lemmas in counts.items() if len(lemmas) == 1 and form in tables]
    conflicts = sum(without_compound_marks(tables[form]) not in counts[form] for form in shared)
    return {"types": len(counts), "shared": len(shared), "conflicts": conflicts}
