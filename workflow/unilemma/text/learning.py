"""Learns a tokenizer from whatever there is: labelled sentences, forms, tables and text."""

import dataclasses
import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from unilemma.text import sentences
from unilemma.text.learned import LearnedTokenizer
from unilemma.text.learning_marks import Chunk, chunks_of, learn_marks
from unilemma.text.learning_words import learn_words, weigh_words
from unilemma.text.spelling import Spelling
from unilemma.text.tokens import Token, Tokenizer

if TYPE_CHECKING:
    from unilemma.core.running_text import RunningText

MIN_OVERRULING = 5  # sentences, or places within them


@dataclass(frozen=True)
class Evidence:
    spelling: Spelling
    sentences: Sequence[Sequence[Token]] = ()  # of the labels
    pairs: Collection[tuple[str, str]] = ()  # each labelled form with its lemma
    words: Collection[str] = ()  # of the tables and the dictionary


def learn_tokenizer(evidence: Evidence) -> Tokenizer:
    draft, chunks = _draft(evidence)
    return _finished(draft, chunks, evidence, Counter())


def learn_tokenizer_and_text(
    evidence: Evidence, read_text: Callable[[Tokenizer], "RunningText"]
) -> tuple[Tokenizer, "RunningText"]:
    """The text is read once, with new tokens left whole. Its counts then help to split them."""
    import numpy as np

    draft, chunks = _draft(evidence)
    text = read_text(draft)
    counts: Counter[str] = Counter()
    for word, count in zip(text.words, np.bincount(text.tokens).tolist()):
        counts[draft.key(word)] += count
    tokenizer = _finished(draft, chunks, evidence, counts)
    return tokenizer, _in_words_of(tokenizer, text) if tokenizer.words.weights else text


def _draft(evidence: Evidence) -> tuple[LearnedTokenizer, list[Chunk]]:
    blank = LearnedTokenizer(evidence.spelling.language)
    clean = blank.spelling.clean
    chunks = chunks_of(evidence.sentences, clean)
    pairs = {(clean(form), clean(lemma)) for form, lemma in evidence.pairs}
    marks = learn_marks(blank, chunks, {form for form, _ in pairs}, evidence.words)
    words = learn_words(blank, chunks, pairs, evidence.words)
    draft = LearnedTokenizer(blank.language, marks, words)
    return dataclasses.replace(draft, ends=_overruled_ends(draft, chunks)), chunks


def _finished(
    draft: LearnedTokenizer, chunks: Sequence[Chunk], evidence: Evidence, counts: Counter[str]
) -> LearnedTokenizer:
    words = weigh_words(draft.words, draft.key, chunks, evidence.words, counts)
    return dataclasses.replace(draft, words=words)


def _overruled_ends(tokenizer: LearnedTokenizer, chunks: Sequence[Chunk]) -> dict[str, bool]:
    seen: dict[tuple[str, bool], Counter[bool]] = defaultdict(Counter)
    for chunk in chunks:
        forms = [token.form for token in chunk.tokens]
        last = sentences.ending(forms)[0]
        if chunk.following != sentences.END and (last[-1] == "." or not last[0].isalnum()):
            seen[tokenizer.ending(forms, chunk.following)][chunk.ends_sentence] += 1
    return {
        situation: not by_rule
        for (situation, by_rule), ends in seen.items()
        if ends[not by_rule] >= max(MIN_OVERRULING, 2 * ends[by_rule])
    }


def _in_words_of(tokenizer: LearnedTokenizer, text: "RunningText") -> "RunningText":
    import numpy as np

    from unilemma.core.running_text import RunningText

    def parts(word: str) -> Sequence[str]:
        labelled = not word or tokenizer.words.inventory.words.get(tokenizer.key(word))
        return [word] if labelled else tokenizer.words_of(word)

    numbers: dict[str, int] = defaultdict(itertools.count().__next__)
    split = [[numbers[part] for part in parts(word)] for word in text.words]
    lengths = np.array(list(map(len, split)), dtype=np.int32)  # [old words]
    flat = np.fromiter(itertools.chain.from_iterable(split), np.int32)
    repeats = lengths[text.tokens]  # [old tokens]
    shifts = np.cumsum(lengths)[text.tokens] - np.cumsum(repeats)
    return RunningText(list(numbers), flat[np.repeat(shifts, repeats) + np.arange(repeats.sum())])
