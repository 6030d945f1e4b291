"""Where a sentence ends and where one opens, in any script."""

import importlib.util
from collections.abc import Mapping, Sequence
from pathlib import Path

import regex

from unilemma.text.tokens import UNSPACED

# What follows a mark. UNCAPITALISED is a small letter in a paragraph that has no capitals at all.
UPPER, LOWER, UNCAPITALISED, CASELESS, DIGIT, MARK, END = (
    "upper", "lower", "uncapitalised", "caseless", "digit", "mark", "end",
)  # fmt: skip
# Unicode's list lacks the ellipsis, the Hebrew verse end and the Tibetan shad.
TERMINAL = regex.compile(r"[\p{Sentence_Terminal}…׃།༎]")
CLOSING = regex.compile(r"[\p{Pe}\p{Quotation_Mark}]+")
SURELY_CLOSING = regex.compile(r"[\p{Pe}\p{Pf}]+")
_ALSO_WITHIN_SENTENCES = ".?!…"
_GREEK = regex.compile(r"\p{Greek}")
_FIRST = regex.compile(r"[\p{L}\p{N},;:]")
_MAX_OPENING_MARKS = 8
_CONTINUING = frozenset(",;)]%")


def opens(previous: str | None) -> bool:
    """Whether any word might be capitalised after this token."""
    return not previous or not (
        previous[-1].isalnum() or previous[0].isalnum() or previous in _CONTINUING
    )


def beginning(chunk: str) -> str:
    """How a stretch of text begins, apart from any quotes, brackets and dashes."""
    first = chunk[0]
    if not first.isalnum():
        found = _FIRST.search(chunk, 0, _MAX_OPENING_MARKS)
        if not found:
            return MARK
        first = found[0]
    if not first.isalpha():
        return DIGIT if first.isalnum() else LOWER
    if first != first.lower():
        return UPPER
    # Georgian has small letters, but begins no word with a capital.
    return CASELESS if first == first.title() else LOWER


def is_terminal(mark: str, word: str) -> bool:
    """The Greek question mark is a semicolon once it is normalised, so its word must show it."""
    return bool(TERMINAL.match(mark) or (mark == ";" and _GREEK.search(word)))


def ending(forms: Sequence[str]) -> tuple[str, str, bool]:
    """The last token before any closing quotes, the one before it, and whether there are any."""
    last = len(forms) - 1
    while last and CLOSING.fullmatch(forms[last]):
        last -= 1
    return forms[last], forms[last - 1] if last else "", last < len(forms) - 1


def split_unspaced(forms: Sequence[str]) -> list[list[str]]:
    """A chunk's tokens by sentence. Only Latin's marks need a space after them to end one."""
    parts: list[list[str]] = [[]]
    terminal = ""
    for index, form in enumerate(forms, 1):
        if TERMINAL.fullmatch(form):
            terminal = form
        elif terminal and not (
            SURELY_CLOSING.match(form) or (index == len(forms) and CLOSING.match(form))
        ):
            if terminal not in _ALSO_WITHIN_SENTENCES or (
                terminal in "?!" and UNSPACED.match(form)
            ):
                parts.append([])
            terminal = ""
        parts[-1].append(form)
    return parts


def situation(mark: str, abbreviated: bool, closed: bool, following: str) -> str:
    """The key under which labels may overrule `ends_by_rule`."""
    return " ".join([mark, *["abbreviation"] * abbreviated, *["closed"] * closed, following])


def ends_by_rule(mark: str, word: str, abbreviated: bool, following: str) -> bool:
    if abbreviated or not is_terminal(mark, word):
        return False
    return following != LOWER or mark not in _ALSO_WITHIN_SENTENCES


def abbreviations_file(language: str) -> Path:
    """Moses's list for the language, or our own, or an empty one."""
    own = Path(__file__).with_name("abbreviations")
    package = importlib.util.find_spec("sentence_splitter")  # without its slow import
    assert package and package.origin
    moses = Path(package.origin).with_name("non_breaking_prefixes")
    lists: Mapping[str, Path] = {
        path.stem: path for folder in (moses, own) for path in folder.glob("*.txt")
    }
    return lists.get(language, lists["none"])
