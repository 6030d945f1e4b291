"""Wiki markup to paragraphs: wikiextractor's cleaning, with repairs before and after it.

Many of its patterns take quadratic time on markup that is never closed, so it is shown none.
"""

import re

from wikiextractor import extract

from unilemma.text.sentences import TERMINAL

MAX_PAGE_LENGTH = 4_000_000  # twice what MediaWiki accepts
MAX_NESTING = 200

# English names work on every wiki, and the old name for files is not listed in dumps.
_ALWAYS_HIDDEN = frozenset({"category", "file", "image", "media"})
_NUMBER_TEMPLATE = re.compile(r"\{\{\s*formatnum:\s*([^{}|]{1,40})(?:\|[^{}]{0,20})?\}\}", re.I)
_COLON_LINK = re.compile(r"\[\[(:?)([^\[\]|:\n]{1,255}):([^\[\]|\n]{0,255})(?:\|([^\[\]]*))?\]\]")
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(-[a-z]+)*|simple")
_BRACKETS = re.compile(r"\[\[|\]\]|\{\{|\}\}")
_UNCLOSED_TAG = re.compile(r"<[^<>]*+(?=<|\Z)")
_FILE_NAME = re.compile(r"\.\w{3,4}\s*$")
_LINE_END = re.compile(r"(?:[ \t]{0,9}\[\[[^\[\]\n]{0,500}+\]\]){0,20}[ \t]{0,9}$", re.M)
_CONVERSION = re.compile(r"-\{(?:([A-Z;-]{1,9})\|)?([^{}]*+)\}-")  # between a language's scripts
_FIRST_VARIANT = re.compile(r"\s*[a-z]{2,3}(?:-[a-zA-Z]+)?:([^;]*)")
_SWITCH = re.compile(r"__[^\W_]{2,30}(?:_[^\W_]{1,30}){0,4}__")  # __NOTOC__, in any language
_OPEN_ADDRESS = re.compile(r"(?<!\[)\[++(?=[a-zA-Z]{0,12}(?::|//))[^\]\0-\x08\n-\x1f]*+(\]?)")
_FORMULA_TAG = re.compile(r"<\s*+(/?)\s*+(math|code)(?:\s[^<>]*+)?>", re.I)
_TAG_OR_LESS_THAN = re.compile(r"""(<!--|<(?:"[^"<]*+"|'[^'<]*+'|[^<>"'])*+>)|<[^<>]*+>|<""")
_ESCAPED_LESS_THAN = re.compile(r"&(?:amp;)?(?:lt|#0{0,9}60|#x0{0,9}3[cC]);")
_LESS_THAN = "\ufdd0"  # a noncharacter, standing for a "<" that opens no tag
_SURROGATE = re.compile("[\ud800-\udfff]")  # from a character reference; it cannot be written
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
    markup = extract.dropNested(_NUMBER_TEMPLATE.sub(r"\1", markup), "{{", "}}")
    markup = _CONVERSION.sub(_converted, _without_formulas(markup))
    markup = _SWITCH.sub(lambda found: found[0] if found[0] != found[0].upper() else "", markup)
    markup = _COLON_LINK.sub(lambda link: _link_text(link, namespaces), markup)
    markup = _OPEN_ADDRESS.sub(
        lambda link: link[0] if link[1] else link[0].replace("[", ""), markup
    )
    markup = _TAG_OR_LESS_THAN.sub(_closed_tag, _ESCAPED_LESS_THAN.sub(_LESS_THAN, markup))
    extractor = extract.Extractor("", "", "", "", [], keepSections=False)
    lines = extract.clean(extractor, markup, html_safe=False).split("\n")
    prose = "\n".join(line for line in lines if not line.startswith("=="))
    return [text for text in map(_tidy, extract.compact(prose, extractor=extractor)) if text]


def _without_formulas(markup: str) -> str:
    """Drops <math> and <code> with what they hold, and any such tag that has no partner."""
    kept: list[str] = []
    opened: dict[str, int] = {}  # tag -> how much was kept before it
    done = 0
    for tag in _FORMULA_TAG.finditer(markup):
        kept.append(markup[done : tag.start()])
        done, name = tag.end(), tag[2].lower()
        if not tag[1]:
            opened.setdefault(name, len(kept))
        elif name in opened:
            del kept[opened.pop(name) :]
    return "".join(kept) + markup[done:]


def _converted(conversion: re.Match[str]) -> str:
    flags, text = conversion.groups("")
    if set(flags) & set("HT-"):  # a rule for the page or its title, which is not shown
        return ""
    variant = _FIRST_VARIANT.match(text)
    return variant[1] if variant else text


def _link_text(link: re.Match[str], namespaces: frozenset[str]) -> str:
    """wikiextractor takes every title with a colon for a file or category, and drops it."""
    inline, prefix, rest, label = link.groups()
    name = prefix.strip().lower()
    if name in namespaces or name in _ALWAYS_HIDDEN:
        return (label or "") if inline else ""
    if label is None and (
        _LANGUAGE_CODE.fullmatch(prefix) or (prefix.isalpha() and prefix.islower())
    ):
        return ""  # another wiki
    # Dumps do not list the aliases of namespaces, so files and categories must show themselves.
    if "|" in (label or "") or _FILE_NAME.search(rest):
        return ""
    if name.isalpha() and not inline and rest[:1] != " " and not rest[:1].islower():
        before = link.string[max(0, link.start() - 9) : link.start()].rstrip(" \t")[-1:]
        after_prose = before in "\n]" or TERMINAL.match(before)
        abbreviates = len(name) <= 3 and any(other.startswith(name) for other in namespaces)
        if (after_prose and _LINE_END.match(link.string, link.end())) or (
            abbreviates and not prefix.islower()
        ):
            return ""
    return label or f"{prefix}:{rest}"


def _closed_tag(found: re.Match[str]) -> str:
    if found[0] == "<":
        return _LESS_THAN
    return found[1] or found[0].replace('"', "").replace("'", "")  # a quote was never closed


def _tidy(paragraph: str) -> str:
    paragraph = _SURROGATE.sub("", paragraph).replace(_LESS_THAN, "<").replace("<<", "«")
    if "[[" in paragraph or "]]" in paragraph:
        paragraph = _BROKEN_LINK.sub("", paragraph)
    paragraph = _LEADING_REMAINS.sub("(", _EMPTIED.sub("", paragraph))
    return _LOOSE_PUNCTUATION.sub("", " ".join(paragraph.split()))
