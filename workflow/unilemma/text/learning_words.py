"""Learns how the labels split tokens into words."""

import dataclasses
import difflib
import itertools
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence

import regex

from unilemma.text.learned import LearnedTokenizer
from unilemma.text.learning_marks import Chunk
from unilemma.text.marks import LETTERS, atoms_of
from unilemma.text.tokens import UNSPACED, Token
from unilemma.text.words import MAX_TOKEN_LENGTH, Junction, Split, Words

PENALTY = 0.7
RIVAL_SHARE = 0.1  # of a token's occurrences; a rarer way to split it is never chosen
MAX_EDGES = 400_000  # keeps learning to seconds
# The words kept from the text, and from the tables. A language with few splits needs few.
MAX_OTHER_WORDS, OTHER_WORDS_PER_SPLIT = 50_000, 100
# New tokens' junctions score lower than those that were learned from.
FLOOR_QUANTILE, FLOOR_MARGIN = 0.005, 0.5
MIN_PREDICTABLE = 2  # junctions that the other tokens lead one to expect
UNSPACED_SHARE = 0.2  # with fewer of the labels in it, a script is only quoted
STRAY_SHARE = 0.001  # of the labels, which may hold a clitic that is usually cut off
LETTER_SHARE = 0.01  # a mark within this many of the lemmas is a letter of the alphabet
MAX_CLITIC_LENGTH = {"'": 7, "-": 4}  # with the mark: puisqu', -mi

_LETTERS = regex.compile(r"[\p{L}\p{M}]+")  # no number or address of the text is kept

Key = Callable[[str], str]


def learn_words(
    blank: LearnedTokenizer,
    chunks: Sequence[Chunk],
    pairs: Collection[tuple[str, str]],
    listed: Collection[str],
) -> Words:
    """What to do with the labels' own tokens, and with their clitics."""
    key = blank.key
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
    rivals = {
        form: words
        for form, counts in seen.items()
        for words, count in counts.most_common(2)[1:]
        if count >= max(2, RIVAL_SHARE * counts.total()) and all(words)
    }
    return Words(
        splits,
        frozenset(whole),
        {form: _aligned(form, words) for form, words in rivals.items()},
        _rival_weights(blank, chunks, rivals) if rivals else {},
        proclitics,
        enclitics,
        unspaced=sum(bool(UNSPACED.match(f)) for f, _ in pairs) >= UNSPACED_SHARE * len(pairs),
        multiword=multiword > 0,
    )


def _rival_weights(
    blank: LearnedTokenizer, chunks: Sequence[Chunk], rivals: dict[str, tuple[str, ...]]
) -> dict[str, float]:
    from unilemma.text.lattices import Lattices

    lattices, texts = Lattices(), ["", *(chunk.text for chunk in chunks), ""]
    for index, chunk in enumerate(chunks):
        if rival := rivals.get(blank.core(chunk.text)):
            words = (blank.key(word) for token in chunk.tokens for word in token.words)
            is_rival = tuple(word for word in words if any(map(str.isalnum, word))) == rival
            lattices.add_choice(blank.neighbours(*texts[index : index + 3]), is_rival)
    return lattices.fit(PENALTY)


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

    stray = 1 + STRAY_SHARE * len(keys)

    def usually_cut(clitics: set[str], has: Callable[[str, str], bool]) -> tuple[str, ...]:
        kept = (
            c for c in clitics if sum(has(f, c) for f in marked - clitics) <= stray + leaning[c]
        )
        return tuple(sorted(kept, key=lambda clitic: (-len(clitic), clitic)))

    return usually_cut(before, str.startswith), usually_cut(after, str.endswith)


def weigh_words(
    words: Words, key: Key, chunks: Sequence[Chunk], listed: Collection[str], counts: Counter[str]
) -> Words:
    """Adds the weights that split new tokens, if the labels' splits carry over to any."""
    if not words.splits:
        # Only these can be mistaken for several words.
        needed = (form for form in words.whole if not form.isalpha() or UNSPACED.match(form))
        has_hosts = words.proclitics or words.enclitics
        return words if has_hosts else dataclasses.replace(words, whole=frozenset(needed))
    from unilemma.text.lattices import Lattices

    most = min(MAX_OTHER_WORDS, OTHER_WORDS_PER_SPLIT * len(words.splits))
    frequent = {w: n.bit_length() for w, n in counts.most_common(most) if _LETTERS.fullmatch(w)}
    likeliest = sorted(map(key, listed), key=lambda word: (-counts[word], len(word), word))
    informed = dataclasses.replace(words, frequent=frequent, listed=frozenset(likeliest[:most]))
    capitalised = {key(t.form): t.form[0].isupper() for chunk in chunks for t in chunk.tokens}
    examples = [*words.splits.items(), *((form, ()) for form in sorted(words.whole))]
    random.Random(0).shuffle(examples)
    lattices, inventory, predictable = Lattices(), informed.inventory, []
    for form, split in examples:
        # Each token is seen as a new one would be: with all that the others show.
        inventory.count(form, split, -1)
        junctions = inventory.junctions(form)
        if junctions and set(split) <= set(junctions):
            odd = [2 * junctions.index(junction) + 1 for junction in split]
            states = [0, *sorted([*odd, *(state + 1 for state in odd)]), 2 * len(junctions) + 1]
            right = set(itertools.pairwise(states))
            edges = list(informed.edges(form, capitalised.get(form, False), junctions))
            if right <= {edge[:2] for edge in edges}:
                lattices.add((*edge, edge[:2] in right, 0) for edge in edges)
                predictable += [(form, junction) for junction in split]
        inventory.count(form, split)
        if len(lattices) > MAX_EDGES:
            break
    if len(predictable) < MIN_PREDICTABLE:
        return words
    informed.weights = lattices.fit(PENALTY)
    scores = sorted(informed.junction_score(*junction) for junction in predictable)
    informed.floor = round(min(0, scores[int(FLOOR_QUANTILE * len(scores))]) - FLOOR_MARGIN, 2)
    return informed
