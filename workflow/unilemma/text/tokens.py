"""Moses tokenization that leaves the words of any orthography whole."""

import functools
import itertools
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Self

import regex

from unilemma.text.sentences import abbreviations_file, split_sentences

ADDRESS = regex.compile(
    r"(?:https?://|www\.)\S*[\w/]|(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+", regex.I
)
MAX_CHUNK_LENGTH = 1000  # more characters without a space are no words, and stay one token
_APOSTROPHES = "'’"
_MOSES_SPLITS_CLITICS = {"en", "fr", "it"}
_MOSES_HAS_ABBREVIATIONS = {"cs", "et", "fi", "lv", "pl", "ro", "ru", "sv"}
_NEVER_IN_WORDS = set('.,;!?"“”„«»()[]{}-')  # Moses has its own rules for these
_RARE_SHARE = 0.002  # a mark in fewer of a source's words is taken for noise
# Combining marks, joiners, and the letters of scripts that Moses may not know.
_LETTER_LIKE = r"[\p{M}\p{Lm}\u200c\u200d]|(?![\0-\u052f])\p{L}"
_EDGES = regex.compile(r"([^\w]*)(.*?)([^\w]*)", regex.S)
_CONTROLS = regex.compile(r"[\0-\x08\x0e-\x1b\x7f]")


@dataclass(frozen=True)
class Tokenizer:
    """`inner`, `initial` and `final` are the marks that belong to a word in those places."""

    language: str
    inner: str = ""
    initial: str = ""
    final: str = ""
    pretokenized: bool = False

    @classmethod
    def learn(cls, language: str, *sources: Collection[str], pretokenized: bool = False) -> Self:
        """Take the marks from lists of forms."""
        places: tuple[set[str], ...] = set(), set(), set()
        for forms in sources:
            counts: Counter[tuple[int, str]] = Counter()
            for form in forms:
                if not form.isalpha() and regex.search(r"\p{L}", form) and not ADDRESS.search(form):
                    initial, inner, final = _EDGES.fullmatch(form).groups()  # type: ignore[union-attr]
                    marks = regex.findall(r"[^\p{L}\p{M}\p{N}\s]", inner), initial, final
                    counts.update({(i, mark) for i, found in enumerate(marks) for mark in found})
            for (place, mark), count in counts.items():
                if count > _RARE_SHARE * len(forms) and mark not in _NEVER_IN_WORDS:
                    places[place].add(mark)
        inner, initial, final = ("".join(sorted(marks)) for marks in places)
        return cls(language, inner, initial, final, pretokenized)

    def sentences(self, paragraph: str) -> list[str]:
        return [paragraph] if self.pretokenized else split_sentences(paragraph, self.language)

    def __call__(self, sentence: str) -> list[str]:
        if self.pretokenized:
            return sentence.split()
        # Moses's rules see no further than the next character after a space. So most words need
        # no rules at all, and the rest can be looked up.
        chunks = _CONTROLS.sub("", sentence).split()
        tokens: list[str] = []
        quoted = False
        for index, chunk in enumerate(chunks, 1):
            if chunk.isalpha() or len(chunk) > MAX_CHUNK_LENGTH:
                tokens.append(chunk)
            elif chunk[-1] == "," and chunk[:-1].isalpha():
                tokens += chunk[:-1], ","
            else:
                following = chunks[index][0] if index < len(chunks) else ""
                following = "a" if following.islower() else "0" if following.isdigit() else ""
                quoted = quoted or (chunk[0] in "'‘" and chunk[0] not in self.initial)
                tokens += _split_chunk(self, chunk, following, quoted)
                quoted = quoted and chunk.rstrip(".,;:!?)")[-1:] not in _APOSTROPHES
        return tokens

    def split(self, paragraph: str) -> list[list[str]]:
        return [tokens for tokens in map(self, self.sentences(paragraph)) if tokens]


@functools.lru_cache(1 << 17)
def _split_chunk(tokenizer: Tokenizer, chunk: str, following: str, quoted: bool) -> tuple[str, ...]:
    """Moses sees plain letters in place of what must stay whole, and its cuts are carried over."""
    masked = _protected(tokenizer, quoted).sub(lambda match: "x" * len(match[0]), chunk)
    pieces = _moses(tokenizer.language).tokenize(f"x {masked} {following}", escape=False)[1:]
    ends = [*itertools.accumulate(map(len, pieces[:-1] if following else pieces), initial=0)]
    ends[-1] = len(chunk)
    return tuple(chunk[start:end] for start, end in itertools.pairwise(ends) if chunk[start:end])


@functools.cache
def _protected(tokenizer: Tokenizer, quoted: bool) -> regex.Pattern[str]:
    def any_of(marks: Collection[str]) -> str:
        return f"[{regex.escape(''.join(marks), special_only=False)}]" if marks else "(?!)"

    apostrophes = "" if tokenizer.language in _MOSES_SPLITS_CLITICS else _APOSTROPHES
    inner = any_of(f":{apostrophes}{tokenizer.inner}")
    final = any_of([mark for mark in tokenizer.final if not (quoted and mark in _APOSTROPHES)])
    patterns = [
        ADDRESS.pattern,
        _LETTER_LIKE,
        rf"(?<=[\p{{L}}\p{{M}}\d]){inner}{{1,2}}(?=\p{{L}})",
        rf"(?<!\w){any_of(tokenizer.initial)}(?=\p{{L}})",
        rf"(?<=[\p{{L}}\p{{M}}]){final}",
    ]
    if apostrophes and not quoted:
        # In k'iche', the first apostrophe shows that the last is a letter.
        patterns.append(rf"(?<=\p{{L}}[{apostrophes}][\p{{L}}\p{{M}}]{{1,30}})[{apostrophes}]")
    return regex.compile("|".join(patterns), regex.I)


@functools.cache
def _moses(language: str) -> Any:
    from sacremoses import MosesTokenizer

    if language in _MOSES_SPLITS_CLITICS | _MOSES_HAS_ABBREVIATIONS:
        return MosesTokenizer(language)
    # Left to itself, sacremoses would use the English abbreviations.
    return MosesTokenizer("xx", str(abbreviations_file(language)))
