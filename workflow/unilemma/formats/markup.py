"""XML, parsed as it comes and without fetching or expanding any entity."""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from unilemma.core.errors import InputError
from unilemma.formats.inputs import Input

if TYPE_CHECKING:
    from lxml.etree import _Element as Element


def elements(file: Input, *tags: str) -> Iterator["Element"]:
    """Each finished element with one of the tags. It is freed once the next is asked for."""
    from lxml import etree

    parser = etree.XMLPullParser(tag=tags, huge_tree=True, resolve_entities=False, no_network=True)
    try:
        for content in file.content():
            parser.feed(content)
            for _, element in parser.read_events():
                yield element
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]
        parser.close()
    except etree.XMLSyntaxError as error:
        cause = f"the XML is cut short or damaged ({error.msg.partition(', line')[0]})"
        raise InputError.at(file.path, cause, error.lineno) from None


def text_of(element: "Element | None") -> str:
    """With that of any spans inside it."""
    return "" if element is None else " ".join("".join(element.xpath(".//text()")).split())


def writing_system(file: Input, found: Collection[str]) -> str:
    """The one that the words are to be read in, of those that they are written in."""
    choices = sorted(found)
    if "lang" in file.options:
        if file.options["lang"] in found:
            return file.options["lang"]
        raise InputError.at(file.path, f"its writing systems are {', '.join(choices)}")
    # FieldWorks marks transcriptions and recordings like this, beside the usual spelling.
    spellings = [code for code in choices if "-fonipa" not in code and "-audio" not in code]
    if len(spellings or choices) > 1:
        raise InputError.at(
            file.path,
            f"its words are in several writing systems ({', '.join(choices)}); "
            f"choose one by adding to its name, as in '#lang={choices[0]}'",
        )
    return (spellings or choices or [""])[0]
