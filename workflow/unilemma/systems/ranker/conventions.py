"""Where the user's lemmas differ from the tables': compound marks and citation forms."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from os.path import commonprefix

from unilemma.systems.ranker.edits import Pair

MIN_MARKED_SHARE = 0.005
SEGMENTED_SHARE = 0.5
MIN_CONVERSIONS, MIN_CONVERTED_SHARE = 4, 0.6  # of the shared lemmas with one ending
_ENDING = 3


def compound_marks(pairs: Sequence[Pair]) -> str:
    """Signs that lemmas regularly have between their letters, and forms do not."""
    counts = Counter(
        sign
        for form, lemma in pairs
        if " " not in lemma
        for sign in set(lemma[1:-1]) - set(form)
        if sign.isascii() and not sign.isalnum() and sign not in ".,'"
    )
    return "".join(
        sorted(s for s, n in counts.items() if n > max(2, MIN_MARKED_SHARE * len(pairs)))
    )


def are_segmented(pairs: Sequence[Pair], marks: str) -> bool:
    """Marks in most lemmas divide morphemes, and are better learned along with the other edits."""
    return sum(not set(marks).isdisjoint(lemma) for _, lemma in pairs) > SEGMENTED_SHARE * len(
        pairs
    )


def without_marks(lemma: str, form: str, marks: str) -> str:
    """A mark where the form has a hyphen becomes that hyphen."""
    if not marks:
        return lemma
    plain = ""
    for character in lemma:
        if character not in marks or character in form:
            plain += character
        elif form.startswith(f"{plain}-"):
            plain += "-"
    return plain or lemma


def learn_conversion(
    pairs: Sequence[Pair], tables: Mapping[str, tuple[str, ...]]
) -> Callable[[str], str]:
    """Rewrites the tables' lemmas as the labels would cite them, such as `almak` as `al`."""
    outcomes: dict[str, Counter[Pair]] = {}
    shared = {(tables[form][0], lemma) for form, lemma in pairs if len(tables.get(form, ())) == 1}
    for theirs, ours in sorted(shared):
        kept = len(commonprefix([theirs, ours]))
        ending = theirs[min(kept, max(0, len(theirs) - _ENDING)) :][-_ENDING:]
        outcomes.setdefault(ending, Counter())[theirs[kept:], ours[kept:]] += 1
    changes = {}
    for ending, counts in outcomes.items():
        (old, new), count = counts.most_common(1)[0]
        if old != new and count >= max(MIN_CONVERSIONS, MIN_CONVERTED_SHARE * counts.total()):
            changes[ending] = old, new

    def convert(lemma: str) -> str:
        old, new = changes.get(lemma[-_ENDING:], ("", ""))
        return (lemma.removesuffix(old) + new or lemma) if lemma.endswith(old) else lemma

    return convert
