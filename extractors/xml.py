"""The XML inside documents: streamed, with no entity or external reference resolved."""

from collections.abc import Iterable, Iterator
from typing import IO, Literal

from lxml import etree

from extractors.blocks import Status
from extractors.failures import UnreadableError

Element = etree._Element
Event = Literal["start", "end"]
Events = Iterator[tuple[str, str, Element]]


def parse(
    file: IO[bytes], names: Iterable[str] = ("*",), events: tuple[Event, ...] = ("end",)
) -> Events:
    """Yield event, local name and element for the elements so named, in any namespace.

    Namespaces are ignored because strict and transitional Office files differ in nothing else.
    """
    parser = etree.iterparse(
        file,
        events=events,
        tag=[f"{{*}}{name}" for name in names],
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    for event, element in parser:
        yield event, local_name(element), element
    declarations = parser.root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():  # they stand for text left unread
        raise UnreadableError(Status.UNSUPPORTED, "XML with a document type is not read in full")


def local_name(element: Element | None) -> str:
    return "" if element is None else element.tag.rpartition("}")[2]


def attribute(element: Element, name: str) -> str:
    """The value of the attribute with this local name, or nothing."""
    found = (value for key, value in element.items() if str(key).rpartition("}")[2] == name)
    return str(next(found, ""))


def text_of(element: Element) -> str:
    return "".join(map(str, element.itertext()))


def field_lines(element: Element) -> Iterator[str]:
    """A "name: value" line for each child that has text."""
    for child in element.iterchildren("*"):
        if text := text_of(child).strip():
            yield f"{local_name(child)}: {text}"


def discard(element: Element) -> None:
    """Free an element that has been read, and the siblings before it."""
    element.clear()
    parent = element.getparent()
    while parent is not None and element.getprevious() is not None:
        del parent[0]


def leaf_lines(file: IO[bytes]) -> Iterator[str]:
    """Data of unknown structure, as "name: value" lines.

    >>> from io import BytesIO
    >>> list(leaf_lines(BytesIO(b"<form><town>Brno</town><street/></form>")))
    ['town: Brno']
    """
    for _, name, element in parse(file):
        if text := text_of(element).strip():
            yield f"{name}: {text}"
        element.text = None  # its parent is not to repeat it
        del element[:]
