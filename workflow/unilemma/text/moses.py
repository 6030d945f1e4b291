"""Moses-style sentences and tokens, for the paper's conditions and for models of format 1."""

import functools
import itertools
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import regex

from unilemma.text.sentences import abbreviations_file
from unilemma.text.tokens import CONTROLS, MAIL_ADDRESS, Stored, Tokenizer

if TYPE_CHECKING:
    import sacremoses
    from sentence_splitter import SentenceSplitter

_ADDRESS = regex.compile(rf"(?:https?://|www\.)\S*[\w/]|{MAIL_ADDRESS}", regex.I)
MAX_CHUNK_LENGTH = 1000  # more characters without a space are no words, and stay one token
_APOSTROPHES = "'’"
_MOSES_SPLITS_CLITICS = {"en", "fr", "it"}
_MOSES_HAS_ABBREVIATIONS = {"cs", "et", "fi", "lv", "pl", "ro", "ru", "sv"}
_NEVER_IN_WORDS = set('.,;!?"“”„«»()[]{}-')  # Moses has its own rules for these
_RARE_SHARE = 0.002  # a mark in fewer of a source's words is taken for noise
# Combining marks, joiners, and the letters of scripts that Moses may not know.
_LETTER_LIKE = r"[\p{M}\p{Lm}\u200c\u200d]|(?![\0-\u052f])\p{L}"
_EDGES = regex.compile(r"([^\w]*)(.*?)([^\w]*)", regex.S)
_CLOSERS = "\"'“”‘’»«›)\\]"
# A space after a full stop and its like, or a script's own unambiguous sentence mark.
_BOUNDARY = re.compile(rf"[.?!…][{_CLOSERS}]*\s+|(?P<certain>[。？！।॥؟۔።։][{_CLOSERS}]*\s*)")
_AS_MOSES_EXPECTS = str.maketrans({**dict.fromkeys("„“”«»‚‘’", '"'), "…": "..."})
_WINDOW = 40  # Moses's rules look no further than the word on each side


@dataclass(frozen=True)
class MosesTokenizer(Tokenizer):
    """`inner`, `initial` and `final` are the marks that belong to a word in those places."""

    language: str
    inner: str = ""
    initial: str = ""
    final: str = ""

    @classmethod
    def learn(cls, language: str, *sources: Collection[str]) -> Self:
        """Take the marks from lists of forms."""
        places: tuple[set[str], ...] = set(), set(), set()
        for forms in sources:
            counts: Counter[tuple[int, str]] = Counter()
            for form in forms:
                if (
                    not form.isalpha()
                    and regex.search(r"\p{L}", form)
                    and not _ADDRESS.search(form)
                ):
                    initial, inner, final = _EDGES.fullmatch(form).groups()  # type: ignore[union-attr]
                    marks = regex.findall(r"[^\p{L}\p{M}\p{N}\s]", inner), initial, final
                    counts.update({(i, mark) for i, found in enumerate(marks) for mark in found})
            for (place, mark), count in counts.items():
                if count > _RARE_SHARE * len(forms) and mark not in _NEVER_IN_WORDS:
                    places[place].add(mark)
        inner, initial, final = ("".join(sorted(marks)) for marks in places)
        return cls(language, inner, initial, final)

    def sentences(self, paragraph: str) -> list[str]:
        return split_sentences(paragraph, self.language)

    def most_sentences(self, text: str) -> int:
        return most_sentences(text)

    def __call__(self, sentence: str) -> list[str]:
        # Moses's rules see no further than the next character after a space. So most words need
        # no rules at all, and the rest can be looked up.
        chunks = CONTROLS.sub("", sentence).split()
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
        sentences = self.sentences(self.spelling.clean(paragraph))
        return [tokens for tokens in map(self, sentences) if tokens]

    def stored(self) -> Stored:
        marks = {"inner": self.inner, "initial": self.initial, "final": self.final}
        return {"kind": "moses", "language": self.language, **marks}


@functools.lru_cache(1 << 17)
def _split_chunk(
    tokenizer: MosesTokenizer, chunk: str, following: str, quoted: bool
) -> tuple[str, ...]:
    """Moses sees plain letters in place of what must stay whole, and its cuts are carried over."""
    masked = _protected(tokenizer, quoted).sub(lambda match: "x" * len(match[0]), chunk)
    pieces = _moses(tokenizer.language).tokenize(f"x {masked} {following}", escape=False)[1:]
    ends = [*itertools.accumulate(map(len, pieces[:-1] if following else pieces), initial=0)]
    ends[-1] = len(chunk)
    return tuple(chunk[start:end] for start, end in itertools.pairwise(ends) if chunk[start:end])


@functools.cache
def _protected(tokenizer: MosesTokenizer, quoted: bool) -> regex.Pattern[str]:
    def any_of(marks: Collection[str]) -> str:
        return f"[{regex.escape(''.join(marks), special_only=False)}]" if marks else "(?!)"

    apostrophes = "" if tokenizer.language in _MOSES_SPLITS_CLITICS else _APOSTROPHES
    inner = any_of(f":{apostrophes}{tokenizer.inner}")
    final = any_of([mark for mark in tokenizer.final if not (quoted and mark in _APOSTROPHES)])
    patterns = [
        _ADDRESS.pattern,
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
def _moses(language: str) -> "sacremoses.MosesTokenizer":
    import sacremoses

    if language in _MOSES_SPLITS_CLITICS | _MOSES_HAS_ABBREVIATIONS:
        return sacremoses.MosesTokenizer(language)
    # Left to itself, sacremoses would use the English abbreviations.
    return sacremoses.MosesTokenizer("xx", str(abbreviations_file(language)))


def has_rules_for(language: str) -> bool:
    """The paper's ten languages, and those whose clitics Moses splits."""
    return language in {*_MOSES_HAS_ABBREVIATIONS, *_MOSES_SPLITS_CLITICS, "bg", "tr"}


def most_sentences(text: str) -> int:
    """An upper bound that is much cheaper than splitting."""
    return 1 + len(_BOUNDARY.findall(text))


def split_sentences(paragraph: str, language: str) -> list[str]:
    sentences, start = [], 0
    for boundary in _BOUNDARY.finditer(paragraph):
        end = boundary.end()
        before = paragraph[max(start, boundary.start() - _WINDOW) : end].split()[-1]
        if boundary["certain"] or _ends_sentence(before, paragraph[end : end + 3], language):
            sentences.append(paragraph[start:end].strip())
            start = end
    return [sentence for sentence in (*sentences, paragraph[start:].strip()) if sentence]


@functools.lru_cache(1 << 16)
def _ends_sentence(word: str, following: str, language: str) -> bool:
    """The splitter is slow on every word, so it is shown only the doubtful places."""
    is_initial = len(word.lstrip("(")) == 2 and word.endswith(".") and word[-2].isupper()
    if is_initial or following[:1].islower() or not following.strip():
        return False
    window = f"{word} {following.split()[0]}".translate(_AS_MOSES_EXPECTS)
    return len(_splitter(language).split(window)) > 1


@functools.cache
def _splitter(language: str) -> "SentenceSplitter":
    from sentence_splitter import SentenceSplitter

    return SentenceSplitter("xx", str(abbreviations_file(language)))
