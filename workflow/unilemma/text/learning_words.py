"""Learns how the labels split tokens into words."""

import dataclasses
import difflib
import itertools
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence

from unilemma.text.learning_marks import Chunk
from unilemma.text.marks import LETTERS, UNSPACED, atoms_of
from unilemma.text.tokens import Token
from unilemma.text.words import MAX_TOKEN_LENGTH, Junction, Split, Words

PENALTY = 1.0
MAX_EDGES = 400_000  # keeps learning to seconds
MAX_OTHER_WORDS = 50_000  # of the text, and of the tables
MIN_GAIN = 2
LETTER_SHARE = 0.01  # a mark within this many of the lemmas is a letter of the alphabet
MAX_CLITIC_LENGTH = {"'": 7, "-": 4}  # with the mark: puisqu', -mi

Key = Callable[[str], str]


def learn_words(
    key: Key, chunks: Sequence[Chunk], pairs: Collection[tuple[str, str]], listed: Collection[str]
) -> Words:
    """All that needs no weights: the labels' own tokens, and their clitics."""
    seen: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    multiword = 0
    for chunk in chunks:
        for tokens in _unbroken(chunk.tokens):
            form = "".join(token.form for token in tokens)
            words = [word for token in tokens for word in token.words]
            if len(form.split()) == 1 and len(form) <= MAX_TOKEN_LENGTH:
                seen[key(form)][tuple(map(key, words))] += 1
                if len(words) > 1 and "".join(words) == form:
                    multiword += 1 if len(tokens) == 1 else -1
    usual = {form: counts.most_common(1)[0][0] for form, counts in seen.items() if form}
    splits = {
        form: _aligned(form, words)
        for form, words in usual.items()
        if len(words) > 1 and all(words)
    }
    whole = {*usual, *(key(form) for form, _ in pairs if not chunks)} - splits.keys()
    if chunks:  # a sheet beside them
        pieces = {word for counts in seen.values() for words in counts for word in words}
        whole |= {key(form) for form, _ in pairs} - pieces - splits.keys()
    proclitics, enclitics = _clitics(key, chunks, pairs)
    if not splits:
        whole |= {key(word) for word in listed if UNSPACED.match(word)}
    return Words(splits, frozenset(whole), proclitics, enclitics, multiword=multiword > 0)


def _unbroken(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """The tokens, in groups where only letters meet."""
    group = [tokens[0]]
    for previous, token in itertools.pairwise(tokens):
        if not atoms_of(previous.form)[-1].kind == atoms_of(token.form)[0].kind == LETTERS:
            yield group
            group = []
        group.append(token)
    yield group


def _aligned(form: str, words: Sequence[str]) -> Split:
    if "".join(words) == form:
        return tuple(Junction(end, end, " ") for end in itertools.accumulate(map(len, words[:-1])))
    spelled = " ".join(words)
    changes = difflib.SequenceMatcher(None, form, spelled, autojunk=False).get_opcodes()
    spans: list[list[int]] = []
    for tag, start, end, first, last in changes:
        if tag == "equal":
            continue
        # A change within a word belongs to the junction next to it.
        if spans and not (
            " " in spelled[first:last] and " " in spelled[spans[-1][2] : spans[-1][3]]
        ):
            spans[-1][1], spans[-1][3] = end, last
        else:
            spans.append([start, end, first, last])
    return tuple(Junction(start, end, spelled[first:last]) for start, end, first, last in spans)


def _clitics(
    key: Key, chunks: Sequence[Chunk], pairs: Collection[tuple[str, str]]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Forms that lean on the next word or on the last, as their apostrophe or hyphen shows."""
    keys = {(key(form), key(lemma)) for form, lemma in pairs}
    lemmas = {lemma for _, lemma in keys}
    within = sum("'" in lemma[1:-1] for lemma in lemmas)
    apostrophe_is_letter = within >= max(2, LETTER_SHARE * len(lemmas))
    marked = {form for form, _ in keys if not form.isalpha()}
    leaning: Counter[str] = Counter()
    for chunk in chunks:
        words = [word for token in chunk.tokens for word in token.words]
        leaning.update(key(word) for word in words if len(words) > 1 and not word.isalpha())
    before, after = set(), set()
    for form, lemma in keys:
        for mark, longest in MAX_CLITIC_LENGTH.items():
            letters = form.replace(mark, "", 1)
            if letters == form or not letters.isalpha() or len(form) > longest:
                continue
            if mark in lemma and (mark == "-" or apostrophe_is_letter or mark in form[1:-1]):
                continue
            if form[-1] == mark:
                before.add(form)
            elif form[0] == mark or (mark == "'" and len(form) == 3 and not apostrophe_is_letter):
                after.add(form)

    def usually_cut(clitics: set[str], has: Callable[[str, str], bool]) -> tuple[str, ...]:
        kept = (c for c in clitics if sum(has(f, c) for f in marked - clitics) <= 1 + leaning[c])
        return tuple(sorted(kept, key=lambda clitic: (-len(clitic), clitic)))

    return usually_cut(before, str.startswith), usually_cut(after, str.endswith)


def weigh_words(
    words: Words, key: Key, chunks: Sequence[Chunk], listed: Collection[str], counts: Counter[str]
) -> Words:
    """Adds the weights that split new tokens, if the labels' splits carry over to any."""
    if not words.splits:
        # Only these can be mistaken for several words.
        needed = (form for form in words.whole if not form.isalpha() or UNSPACED.match(form))
        return dataclasses.replace(words, whole=frozenset(needed))
    from unilemma.text.lattices import Lattices

    frequent = {w: n.bit_length() for w, n in counts.most_common(MAX_OTHER_WORDS) if w.isalpha()}
    likeliest = sorted(map(key, listed), key=lambda word: (-counts[word], len(word), word))
    informed = dataclasses.replace(
        words, frequent=frequent, listed=frozenset(likeliest[:MAX_OTHER_WORDS])
    )
    capitalised = {key(t.form): t.form[0].isupper() for chunk in chunks for t in chunk.tokens}
    examples = [*words.splits.items(), *((form, ()) for form in sorted(words.whole))]
    random.Random(0).shuffle(examples)
    lattices, inventory, reachable = Lattices(), informed.inventory, 0
    for form, split in examples:
        # Each token is seen as a new one would be: with all that the others show.
        inventory.count(form, split, -1)
        junctions = inventory.junctions(form)
        if junctions and set(split) <= set(junctions):
            states = [
                0,
                *(
                    s
                    for j in split
                    for s in (2 * junctions.index(j) + 1, 2 * junctions.index(j) + 2)
                ),
                2 * len(junctions) + 1,
            ]
            right = set(itertools.pairwise(states))
            edges = list(informed.edges(form, capitalised.get(form, False), junctions))
            if right <= {edge[:2] for edge in edges}:
                lattices.add((*edge, edge[:2] in right, 0) for edge in edges)
                reachable += bool(split)
        inventory.count(form, split)
        if len(lattices) > MAX_EDGES:
            break
    if reachable < MIN_GAIN:
        return words
    informed.weights = lattices.fit(PENALTY)
    return informed
