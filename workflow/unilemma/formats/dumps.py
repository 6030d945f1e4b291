"""The articles of a MediaWiki XML dump."""

import io
from collections.abc import Iterator

from lxml import etree

from unilemma.core.errors import InputError
from unilemma.core.files import StrPath


def is_dump(stream: io.BufferedReader) -> bool:
    # XML declares its own encoding, which may be UTF-16.
    return b"<mediawiki" in stream.peek(256)[:256].replace(b"\0", b"")


def articles(stream: io.BufferedReader, path: StrPath) -> Iterator[tuple[str, frozenset[str]]]:
    """Each article's markup, with the wiki's namespace names. Redirects are not articles."""
    namespaces: frozenset[str] = frozenset()
    tags = "{*}namespace", "{*}page"
    try:
        for _, element in etree.iterparse(stream, tag=tags, huge_tree=True, resolve_entities=False):
            if element.tag.endswith("namespace"):
                namespaces |= {(element.text or "").lower()}
                continue
            if element.findtext("{*}ns") == "0" and element.find("{*}redirect") is None:
                revisions = element.findall("{*}revision/{*}text")
                if revisions and revisions[-1].text:
                    yield revisions[-1].text, namespaces
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]
    except etree.XMLSyntaxError as error:
        cause = f"the dump is cut short or damaged ({error.msg.partition(', line')[0]})"
        raise InputError.at(path, cause, error.lineno) from None
