"""The articles of a MediaWiki XML dump."""

from collections.abc import Iterator

from unilemma.formats.inputs import Input
from unilemma.formats.markup import elements


def articles(file: Input) -> Iterator[tuple[str, frozenset[str]]]:
    """Each article's markup, with the wiki's namespace names. Redirects are not articles."""
    namespaces: frozenset[str] = frozenset()
    for element in elements(file, "{*}namespace", "{*}page"):
        if element.tag.endswith("namespace"):
            namespaces |= {(element.text or "").lower()}
        elif element.findtext("{*}ns") == "0" and element.find("{*}redirect") is None:
            revisions = element.findall("{*}revision/{*}text")
            if revisions and revisions[-1].text:
                yield revisions[-1].text, namespaces
