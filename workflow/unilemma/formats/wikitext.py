"""Wiki markup to paragraphs: wikiextractor's cleaning, with repairs before and after it."""

import re

from wikiextractor.extract import Extractor

MAX_PAGE_LENGTH = 4_000_000  # twice what MediaWiki accepts
MAX_NESTING = 200

# English names work on every wiki, and the old name for files is not listed in dumps.
_ALWAYS_HIDDEN = frozenset({"category", "file", "image", "media"})
_NUMBER_TEMPLATE = re.compile(r"\{\{\s*formatnum:\s*([^{}|]{1,40})(?:\|[^{}]{0,20})?\}\}", re.I)
_COLON_LINK = re.compile(r"\[\[(:?)([^\[\]|:\n]{1,255}):([^\[\]|\n]{0,255})(?:\|([^\[\]]*))?\]\]")
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(-[a-z]+)*|simple")
_BRACKETS = re.compile(r"\[\[|\]\]|\{\{|\}\}")
_UNCLOSED_TAG = re.compile(r"<[^<>]*+(?=<|\Z)")
_PLACEHOLDER = re.compile(r"(?:formula|codice)_\d+")
_BROKEN_LINK = re.compile(r"\[\[?[^\[\]|]{0,100}\||\[\[|\]\]")
_EMPTIED = re.compile(r'\([\s,;:.–—"-]*\)|""')  # what dropped templates leave behind
_LEADING_REMAINS = re.compile(r"\([\s,;:]+")
_LOOSE_PUNCTUATION = re.compile(r" +(?=[,.](?: |$))")


def within_limits(markup: str) -> bool:
    """Cleaning is quadratic in unclosed markup, so a page with absurd amounts is skipped."""
    if len(markup) > MAX_PAGE_LENGTH:
        return False
    if markup.count("[") + markup.count("{") + markup.count("<") <= MAX_NESTING:
        return True
    unclosed = markup.count("<!--") - markup.count("-->"), markup.count("[") - markup.count("]")
    if max(unclosed) > MAX_NESTING or len(_UNCLOSED_TAG.findall(markup)) > 10 * MAX_NESTING:
        return False
    depth = 0
    for bracket in _BRACKETS.findall(markup):
        depth = max(0, depth + (1 if bracket in ("[[", "{{") else -1))
        if depth > MAX_NESTING:
            return False
    return True


def paragraphs(markup: str, namespaces: frozenset[str]) -> list[str]:
    """The prose, without headings, lists, tables or templates."""

    def keep_label(link: re.Match[str]) -> str:
        # wikiextractor takes every title with a colon for a file or category, and drops it.
        inline, prefix, rest, label = link.groups()
        name = prefix.strip().lower()
        if name in namespaces or name in _ALWAYS_HIDDEN:
            return (label or "") if inline else ""
        if label is None and _LANGUAGE_CODE.fullmatch(prefix):
            return ""
        if label is not None and ("|" in label or re.search(r"\.\w{3,4}\s*$", rest)):
            return ""  # a file under an alias of its namespace
        return label or (f"{prefix}:{rest}" if rest[:1] == " " or not name.isalpha() else "")

    markup = _COLON_LINK.sub(keep_label, _NUMBER_TEMPLATE.sub(r"\1", markup))
    extractor = Extractor("", "", "", "", [], keepSections=False)
    cleaned = extractor.clean_text(markup, expand_templates=False, html_safe=False)
    return [text for text in map(_tidy, cleaned) if text]


def _tidy(paragraph: str) -> str:
    if "_" in paragraph:
        paragraph = _PLACEHOLDER.sub("", paragraph)
    if "[[" in paragraph or "]]" in paragraph:
        paragraph = _BROKEN_LINK.sub("", paragraph)
    paragraph = _LEADING_REMAINS.sub("(", _EMPTIED.sub("", paragraph))
    return _LOOSE_PUNCTUATION.sub("", " ".join(paragraph.split()))
