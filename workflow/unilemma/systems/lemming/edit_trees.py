"""Edit trees: keep the longest common substring, and recurse on what is left at each side."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple


class Replacement(NamedTuple):
    old: str
    new: str


class Match(NamedTuple):
    prefix: int  # how many characters of the form stand before the kept part
    suffix: int
    left: "Tree"
    right: "Tree"


Tree = Replacement | Match


def build_tree(form: str, lemma: str, counts: Mapping[Replacement, int]) -> Tree:
    """Among equally long substrings, prefer the one that leaves short, frequent replacements."""
    for length in range(min(len(form), len(lemma)), 0, -1):
        trees = [
            Match(
                i,
                len(form) - i - length,
                build_tree(form[:i], lemma[:j], counts),
                build_tree(form[i + length :], lemma[j + length :], counts),
            )
            for i in range(len(form) - length + 1)
            if (j := lemma.find(form[i : i + length])) >= 0
        ]
        if trees:
            return min(trees, key=lambda tree: _cost(tree, counts))
    return Replacement(form, lemma)


def build_trees(pairs: list[tuple[str, str]]) -> list[Tree]:
    first_pass = (build_tree(form, lemma, {}) for form, lemma in pairs)
    counts = Counter(leaf for tree in first_pass for leaf in leaves(tree))
    return [build_tree(form, lemma, counts) for form, lemma in pairs]


def apply_tree(tree: Tree, form: str) -> str | None:
    if isinstance(tree, Replacement):
        return tree.new if form == tree.old else None
    end = len(form) - tree.suffix
    if end <= tree.prefix or (right := apply_tree(tree.right, form[end:])) is None:
        return None
    left = apply_tree(tree.left, form[: tree.prefix])
    return None if left is None else left + form[tree.prefix : end] + right


def leaves(tree: Tree) -> Iterator[Replacement]:
    return (leaf for leaf, _ in placed_leaves(tree, 0, 0))


def placed_leaves(tree: Tree, start: int, end: int) -> Iterator[tuple[Replacement, int]]:
    """Each replacement with where it begins, if the tree covers the form from `start` to `end`."""
    if isinstance(tree, Replacement):
        yield tree, start
    else:
        yield from placed_leaves(tree.left, start, start + tree.prefix)
        yield from placed_leaves(tree.right, end - tree.suffix, end)


def tree_from_json(data: list[Any]) -> Tree:
    if len(data) == 2:
        return Replacement(*data)
    return Match(data[0], data[1], tree_from_json(data[2]), tree_from_json(data[3]))


def _cost(tree: Tree, counts: Mapping[Replacement, int]) -> float:
    return sum(len(leaf.old + leaf.new) / (1 + counts.get(leaf, 0)) for leaf in leaves(tree))
