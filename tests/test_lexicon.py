"""Searching the tables in place finds what a set of their rows would."""

from unittest.mock import patch

from hypothesis import example, given
from hypothesis import strategies as st

from unilemma.lemmatizer import lexicon
from unilemma.text.spelling import as_capitals

WORD = st.text("aäbßsςσά -", min_size=1, max_size=3)
PAIRS = st.lists(st.tuples(WORD, WORD), max_size=40)


@given(PAIRS, PAIRS, st.integers(1, 60), st.booleans())
@example([], [("a", "a")], 1, True)
def test_the_tables_have_their_rows_and_no_others(rows, others, block, saved):
    found = lexicon.Lexicon({}, "\n".join(map("\t".join, rows)))
    found = lexicon.Lexicon.load(found.stored()) if saved else found
    forms = [form for form, _ in rows]
    with patch.object(lexicon, "_BLOCK", block):
        for form, lemma in [*rows, *others]:
            assert found.knows(form) == (form in forms)
            assert (found.source(form, lemma) == "table") == ((form, lemma) in rows)
            assert found.has_lemma(lemma) == any(lemma == other for _, other in rows)
            alike = [other for other in forms if as_capitals(other) == as_capitals(form)]
            assert found.table_forms_like(as_capitals(form)) == alike
