"""Moses-style sentence splitting."""

import functools
import re
from importlib.resources import files
from pathlib import Path

from sentence_splitter import SentenceSplitter

_CLOSERS = "\"'“”‘’»«›)\\]"
# A space after a full stop and its like, or a script's own unambiguous sentence mark.
_BOUNDARY = re.compile(rf"[.?!…][{_CLOSERS}]*\s+|(?P<certain>[。？！।॥؟۔።։][{_CLOSERS}]*\s*)")
_AS_MOSES_EXPECTS = str.maketrans({**dict.fromkeys("„“”«»‚‘’", '"'), "…": "..."})
_WINDOW = 40  # Moses's rules look no further than the word on each side


def abbreviations_file(language: str) -> Path:
    own = Path(__file__).with_name("abbreviations")
    moses = Path(str(files("sentence_splitter"))) / "non_breaking_prefixes"
    lists = {path.stem: path for folder in (moses, own) for path in folder.glob("*.txt")}
    return lists.get(language, lists["none"])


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
def _splitter(language: str) -> SentenceSplitter:
    return SentenceSplitter("xx", str(abbreviations_file(language)))
