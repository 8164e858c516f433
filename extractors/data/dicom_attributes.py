"""A DICOM data set's attributes as nested data, grouped by whom or what they describe."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from pydicom import DataElement, Dataset
from pydicom.valuerep import PersonName

from extractors.data.trees import CLOSING, Event, Opening, value
from extractors.encoded.content import is_document, is_meaningful_text
from extractors.failures import salvaging
from extractors.source import Member
from extractors.text.decoding import decode

PIXELS = ("PixelData", "FloatPixelData", "DoubleFloatPixelData")

_PATIENT_TAGS = 0x0010  # whose codes and numbers are read too: sex, weight, pregnancy
_TEXT_TYPES = frozenset({"AS", "DA", "LO", "LT", "PN", "SH", "ST", "UC", "UR", "UT"})
_TELLING_CODES = frozenset({"Modality", "BodyPartExamined"})
# The standard names a party's attributes after it: "Referring Physician's Telephone Numbers".
_PARTY = re.compile(
    r"((?:\w+ )*?(?:physician|operator|observer|reviewer|creator|performer)|institution"
    r"|responsible person)(?:s'|'s)? (.+)"
)
_OF_PATIENT = re.compile(r"^patient(?:'s)? ")
_PLAIN_NAMES = {"birth date": "date of birth", "id": "patient number", "telephone numbers": "phone"}
_DATE = re.compile(r"^(\d{4})\.?(\d\d)\.?(\d\d)$")
_AGE = re.compile(r"^0*(\d+)Y$")


def attribute_events(
    dataset: Dataset, files: list[Member], sequence: str = "", outer: str = ""
) -> Iterator[Event]:
    """Add the documents among the attributes to `files`.

    An item has the name of its `sequence`, and of the `outer` group in which that stands.
    """
    groups: defaultdict[str, list[Event]] = defaultdict(list, patient=[])
    with salvaging(dataset) as intact:
        for element in intact:
            if element.is_empty or element.tag.is_private_creator or element.keyword in PIXELS:
                continue
            group, name = _named(element, sequence)
            group = group or outer or "study"
            groups[group] += _events(element, name, group, files)
        for group, events in groups.items():
            yield from (
                [Opening(group, 1), *events, CLOSING] if events and group != outer else events
            )


def _named(element: DataElement, sequence: str) -> tuple[str, str]:
    """Give an attribute's party, if it has one, and its name. A code is named by its sequence."""
    name = element.name.strip("[]").lower().removesuffix(" sequence").removesuffix(" code")
    if element.tag.group == _PATIENT_TAGS and not name.startswith("responsible"):
        group, name = "patient", _OF_PATIENT.sub("", name)
    elif party := _PARTY.fullmatch(name):
        group, name = party.groups()
    else:
        return "", sequence if sequence and name == "code meaning" else name
    return group, _PLAIN_NAMES.get(name, name)


def _events(element: DataElement, name: str, group: str, files: list[Member]) -> Iterator[Event]:
    content = element.value
    if element.VR == "SQ":
        for item in content:
            if inner := list(attribute_events(item, files, name, group)):
                yield from [Opening(name, 1), *inner, CLOSING]
    elif isinstance(content, bytes):
        if element.keyword == "EncapsulatedDocument" or is_document(content):
            files.append(Member.of_bytes(element.name.strip("[]"), content))
        elif element.VR in ("UN", "OB") and is_meaningful_text(text := content.rstrip(b"\0")):
            yield value(name, 1, decode(text))
    elif _is_read(element):
        values = content if element.VM > 1 else [content]
        yield value(name, 1, ", ".join(_text(each, element.VR) for each in values))


def _is_read(element: DataElement) -> bool:
    """The other codes and numbers are the scanner's settings."""
    is_of_patient = element.tag.group == _PATIENT_TAGS
    return is_of_patient or element.VR in _TEXT_TYPES or element.keyword in _TELLING_CODES


def _text(stored: Any, type: str) -> str:
    """
    >>> _text(PersonName("Malá^Jana^^Dr"), "PN"), _text("19840309", "DA"), _text("042Y", "AS")
    ('Dr Jana Malá', '1984-03-09', '42 years')
    """
    if type == "PN":
        return ", ".join(filter(None, map(_spoken_name, str(stored).split("="))))
    if type == "AS":
        return _AGE.sub(r"\1 years", str(stored))
    return _DATE.sub(r"\1-\2-\3", str(stored)) if type == "DA" else str(stored)


def _spoken_name(stored: str) -> str:
    name = PersonName(stored)
    parts = name.name_prefix, name.given_name, name.middle_name, name.family_name, name.name_suffix
    return " ".join(filter(None, parts))
