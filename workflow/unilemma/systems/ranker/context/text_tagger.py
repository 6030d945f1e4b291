"""Predicts a token's tags from its neighbours alone, as learned from the self-tagged text.

Most words show their tags by their own form. So the text can teach which neighbours go with which
tags, and that decides for the words that do not show theirs.
"""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from unilemma.core.running_text import RunningText
from unilemma.systems.ranker.context.contest import Contest, Passage
from unilemma.systems.ranker.context.network import ContextNetwork, window_keys
from unilemma.systems.ranker.context.priors import prior_of
from unilemma.systems.ranker.context.tags import TagCounts
from unilemma.systems.ranker.groups import starts_of
from unilemma.systems.ranker.storage import stored

# Of the text. Fewer add little to the labels, and the network's training would not reach more.
MIN_TOKENS, MAX_TOKENS = 10_000, 200_000


@dataclass
class TextTagger:
    network: ContextNetwork = stored("network")
    shares: np.ndarray = stored("shares")  # [tags]: of the text's tokens

    @classmethod
    def learn(
        cls,
        text: Passage,
        teacher: ContextNetwork,
        counts: TagCounts,
        pointed: bool,
        rng: np.random.Generator,
    ) -> Self:
        """The text is tagged by the labels' network and `counts`, at the finest level."""
        contest = Contest.of(text, np.arange(len(text.batch.places)))
        (whole, around), prior = window_keys(contest, pointed), prior_of(contest)[0]
        by_lemma = counts(contest) * np.exp(prior)[:, None]  # [rows, tags]
        by_form = np.add.reduceat(by_lemma, starts_of(contest.owners))
        tags, size = (teacher.tags(whole)[-1] * by_form).argmax(1), by_form.shape[1]
        no_lemmas = np.zeros(len(prior))
        network = ContextNetwork.learn(contest, around, prior, no_lemmas, [(tags, size)], rng)
        shares = (np.bincount(tags, minlength=size) + 1) / len(tags)
        return cls(network, shares.astype(np.float32))

    def __call__(self, around: np.ndarray) -> np.ndarray:
        """[tokens, tags]: P(neighbours | tag) / P(neighbours)."""
        return self.network.tags(around)[0] / self.shares


def sentences_to_tag(
    texts: Sequence[RunningText], labelled: Container[tuple[str, ...]]
) -> list[list[str]]:
    """From all over the texts. A labelled sentence would give its own tags away."""
    step = 1 + sum(map(len, texts)) // MAX_TOKENS
    spaced = (s for text in texts for i, s in enumerate(text.sentences()) if i % step == 0)
    sentences, room = [], MAX_TOKENS
    for sentence in spaced:
        if room > 0 and tuple(sentence) not in labelled:
            sentences.append(sentence[:room])
            room -= len(sentence)
    return sentences if MAX_TOKENS - room >= MIN_TOKENS else []
