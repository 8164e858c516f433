"""Properties in XMP, as pictures and PDFs carry them."""

from collections.abc import Iterable, Iterator
from io import BytesIO

from extractors.xml import attribute, parse

_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"
_LABELS = {
    _DUBLIN_CORE + "creator": "Author",
    _DUBLIN_CORE + "title": "Title",
    _DUBLIN_CORE + "description": "Description",
    _DUBLIN_CORE + "subject": "Keywords",
    _DUBLIN_CORE + "rights": "Copyright",
    # In any namespace:
    "Keywords": "Keywords",
    "PersonInImage": "Person",
    "PersonDisplayName": "Person",
}
_CUSTOM = "{http://ns.adobe.com/pdfx/1.3/}"  # a PDF's custom properties


def xmp_properties(packet: bytes) -> Iterator[tuple[str, str]]:
    """Labels and values. A simple property may be written as an element or as an attribute."""
    for _, name, element in parse(BytesIO(packet.strip(b"\0"))):
        if label := _label(element.tag):
            texts = (str(text).strip() for text in element.itertext())
            yield label, "; ".join(filter(None, texts))
        elif name == "Description" and attribute(element, "Type") == "Face":
            yield "Person", attribute(element, "Name")
        for key, value in element.items():
            if label := _label(str(key)):
                yield label, str(value)


def _label(tag: str) -> str | None:
    name = tag.rpartition("}")[2]
    return name if tag.startswith(_CUSTOM) else _LABELS.get(tag) or _LABELS.get(name)


def labelled_lines(properties: Iterable[tuple[str, str]]) -> list[str]:
    """Each property once, since files keep the same in several places."""
    values = ((label, " ".join(value.replace("\0", " ").split())) for label, value in properties)
    return list(dict.fromkeys(f"{label}: {value}" for label, value in values if value))
