"""Lemming's log-linear ranker over the lemmas that edit trees propose."""

import functools
import itertools
import math
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from scipy.special import softmax

from unilemma.core.example import Example
from unilemma.core.files import read_json, write_json
from unilemma.systems.base import Guess, System, Training, by_frequency
from unilemma.systems.lemming import edit_trees
from unilemma.systems.lemming.edit_trees import Tree
from unilemma.systems.lemming.tagger import UNTAGGED, Tagger, affixes
from unilemma.systems.settings import LemmingSettings

MAX_WINDOW = 5
MAX_REPEATS = 3
MAX_LENGTH = 100  # of a word that is worth an edit tree
ANY_TAG = ""


class Lemming(System):
    def __init__(
        self,
        tagger: Tagger,
        lemmas: dict[str, dict[str, dict[str, int]]],  # form -> tag -> lemma -> count
        trees: list[tuple[Tree, list[str]]],  # each with the tags that it was seen with
        weights: dict[str, dict[str, float]],  # tag -> feature -> weight
    ) -> None:
        self.tagger, self.lemmas, self.trees, self.weights = tagger, lemmas, trees, weights
        self._numbers = {tree: number for number, (tree, _) in enumerate(trees)}
        self._by_tag: dict[str, list[int]] = defaultdict(list)
        for number, (_, tags) in enumerate(trees):
            for tag in tags:
                self._by_tag[tag].append(number)

    @classmethod
    def train(cls, training: Training, settings: LemmingSettings) -> Self:
        examples = training.examples
        counts = Counter((e.form, e.part_of_speech or UNTAGGED, e.lemma) for e in examples)
        lemmas: dict[str, dict[str, dict[str, int]]] = {}
        for (form, tag, lemma), count in counts.items():
            lemmas.setdefault(form, {}).setdefault(tag, {})[lemma] = count
        instances = [item for item in counts if max(map(len, item)) <= MAX_LENGTH]
        trees: dict[Tree, set[str]] = defaultdict(set)
        for tree, (_, tag, _) in zip(
            edit_trees.build_trees([i[::2] for i in instances]), instances
        ):
            trees[tree].add(tag)
        system = cls(Tagger.train(examples), lemmas, [(t, sorted(s)) for t, s in trees.items()], {})
        system._fit({item: counts[item] for item in instances}, settings, training.seed)
        return system

    def _fit(
        self, counts: dict[tuple[str, str, str], int], settings: LemmingSettings, seed: int
    ) -> None:
        numbers: dict[tuple[str, str], int] = defaultdict(itertools.count().__next__)
        problems = []
        for (form, tag, lemma), count in counts.items():
            candidates = self._candidates(form, tag)
            rows = [
                [numbers[t, feature] for feature in features for t in (ANY_TAG, tag)]
                for features in candidates.values()
            ]
            owners = np.repeat(np.arange(len(rows)), list(map(len, rows)))
            scale = 1 + math.log(count if count < MAX_REPEATS else count / MAX_REPEATS)
            problem = np.concatenate(rows), owners, list(candidates).index(lemma), scale
            problems += [problem] * min(count, MAX_REPEATS)
        weights = np.zeros(len(numbers))
        rng = random.Random(seed)
        for epoch in range(settings.epochs):
            rng.shuffle(problems)
            for done, (features, owners, right, scale) in enumerate(problems):
                gradient = softmax(np.bincount(owners, weights[features]))
                gradient[right] -= 1
                rate = settings.learning_rate / (1 + epoch + done / len(problems))
                np.subtract.at(weights, features, rate * scale * gradient[owners])
        for (tag, feature), weight in zip(numbers, weights.round(5).tolist()):
            if weight:
                self.weights.setdefault(tag, {})[feature] = weight

    def _candidates(self, form: str, tag: str) -> dict[str, list[str]]:
        """Each lemma with its features."""
        trees: dict[str, Tree] = {}
        for number in self._by_tag.get(tag, range(len(self.trees))):
            tree = self.trees[number][0]
            if lemma := edit_trees.apply_tree(tree, form):
                trees.setdefault(lemma, tree)
        for lemma in itertools.chain(*self.lemmas.get(form, {}).values()):
            trees.setdefault(lemma, edit_trees.Replacement(form, lemma))
        return {lemma: self._features(form, lemma, tree) for lemma, tree in trees.items()}

    def _features(self, form: str, lemma: str, tree: Tree) -> list[str]:
        number = self._numbers.get(tree, -1)
        features = [f"lemma {lemma}", f"pair {form} {lemma}", f"tree {number}"]
        features += [f"tree {number} {affix}" for affix in affixes(form)]
        features += affixes(lemma)
        bounded = f"{'^' * MAX_WINDOW}{form}{'$' * (MAX_WINDOW + 1)}"
        copied = len(form)
        for (old, new), start in edit_trees.placed_leaves(tree, MAX_WINDOW, MAX_WINDOW + len(form)):
            copied -= len(old)
            if old or new:
                end = start + len(old) + 1  # the original's right window skips a character
                windows = [""]
                for width in range(1, MAX_WINDOW + 1):
                    left, right = bounded[start - width : start], bounded[end : end + width]
                    windows += f"<{left}", f">{right}", f"<{left}>{right}"
                features += [
                    f"{edit} {w}" for edit in (f"edit {old} {new}", f"to {new}") for w in windows
                ]
        return features + ["copy"] * copied

    def rank(self, tokens: Sequence[Example]) -> list[list[Guess]]:
        guesses, ranked = functools.cache(self._guesses), []
        for sentence, group in itertools.groupby(tokens, key=lambda token: token.sentence):
            tags = self.tagger.tag(sentence)
            ranked += [guesses(token.form, tags[token.position]) for token in group]
        return ranked

    def _guesses(self, form: str, tag: str) -> list[Guess]:
        if seen := self.lemmas.get(form, {}).get(tag):
            return by_frequency(seen)
        if len(form) > MAX_LENGTH or not (candidates := self._candidates(form, tag)):
            return [Guess(form, 0.0)]
        tables = self.weights.get(ANY_TAG, {}), self.weights.get(tag, {})
        scores = [
            sum(sum(filter(None, map(table.get, features))) for table in tables)
            for features in candidates.values()
        ]
        return sorted(
            map(Guess, candidates, softmax(scores).tolist()), key=lambda g: -g.probability
        )

    def save(self, folder: Path) -> None:
        (folder / "tagger.crfsuite").write_bytes(self.tagger.model)
        parts = self.tagger.frequent, self.lemmas, self.trees, self.weights
        write_json(
            folder / "ranker.json", dict(zip(("frequent", "lemmas", "trees", "weights"), parts))
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        stored = read_json(folder / "ranker.json")
        tagger = Tagger((folder / "tagger.crfsuite").read_bytes(), stored["frequent"])
        trees = [(edit_trees.tree_from_json(tree), tags) for tree, tags in stored["trees"]]
        return cls(tagger, stored["lemmas"], trees, stored["weights"])
