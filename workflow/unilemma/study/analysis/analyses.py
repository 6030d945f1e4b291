"""The figures that the paper gives in its text."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from unilemma.core.example import Example


def slot_coverage(
    treebank: Sequence[Example],
    unseen: Sequence[Example],
    labelled: Iterable[Example],
    augmented: Iterable[Example],
    table_tags: Iterable[str],
) -> dict[str, int] | None:
    """§4: how many of the unseen words' paradigm slots each kind of training set represents.

    The two sources' tags differ, so a table example has the slots that the treebank gives to the
    same form and lemma. None if the treebank has no features.
    """
    if not any("|" in word.tags for word in treebank):
        return None
    pairs = {(example.form, example.lemma) for example in augmented}
    covered = {
        "labelled": {word.tags for word in labelled},
        "augmented": {w.tags for w in (*treebank, *unseen) if (w.form, w.lemma) in pairs},
    }
    slots = {word.tags for word in unseen}
    result = {
        "table_slots": len({frozenset(tags.split(";")) for tags in set(table_tags) if tags}),
        "treebank_slots": len({word.tags for word in treebank}),
        "unseen_slots": len(slots),
        "unseen_types": len({word.form for word in unseen}),
    }
    for name, tags in covered.items():
        result[f"{name}_slots"] = len(slots & tags)
        result[f"{name}_types"] = len({word.form for word in unseen if word.tags in tags})
    return result


def unique_errors(
    gold: Sequence[Example], errors: Collection[int], others: Collection[int]
) -> dict[str, int]:
    """§4: the tokens that only the first model gets wrong, by part of speech."""
    tags = Counter(gold[index].part_of_speech for index in sorted(set(errors) - set(others)))
    return {tag: count for tag, count in tags.most_common() if tag}
