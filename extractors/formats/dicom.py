"""DICOM files: their attributes as "name: value" lines, their documents, and their pictures."""

import logging
import re
import warnings
from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import Any, TypeVar

import numpy as np
from PIL import Image
from pydicom import DataElement, Dataset, dcmread
from pydicom.dataelem import RawDataElement
from pydicom.pixels.decoders.base import get_decoder
from pydicom.pixels.utils import iter_pixels
from pydicom.valuerep import PersonName

from extractors.blocks import WHOLE_FILE, Gap, Place, Status
from extractors.encoded.content import is_document, is_meaningful_text
from extractors.failures import damaged, guarded, salvaging
from extractors.limits import MAX_IN_MEMORY_BYTES, MIB, too_large, too_many_bytes
from extractors.pictures.bitmaps import check_size, grey_page
from extractors.pictures.reading import MAX_FRAMES_READ, NEEDS_OCR
from extractors.pictures.writing import may_show_writing
from extractors.source import Member, Piece, Source
from extractors.text.decoding import decode
from extractors.text.lines import prose_blocks

T = TypeVar("T")

HEAD_BYTES = 64 * MIB  # what is read of a file that is too large; its pixels come last
PICTURE = Place(part="picture")
UNKNOWN_COMPRESSION = Gap(Status.UNSUPPORTED, "the picture's format is not supported", PICTURE)

_TEXT_TYPES = frozenset({"AS", "DA", "LO", "LT", "PN", "SH", "ST", "UC", "UR", "UT"})
_PATIENT_GROUP = 0x0010  # whose codes and numbers are read too: sex, weight, pregnancy
_PIXELS = ("PixelData", "FloatPixelData", "DoubleFloatPixelData")
_OVERLAY_GROUPS, _OVERLAY_DATA = range(0x6000, 0x6020, 2), 0x3000
_UNDEFINED_LENGTH = 0xFFFFFFFF
_DATE = re.compile(r"^(\d{4})\.?(\d\d)\.?(\d\d)$")
_AGE = re.compile(r"^0*(\d+)Y$")

logging.getLogger("pydicom").setLevel(logging.CRITICAL)  # its messages quote the file


def read(source: Source) -> Iterator[Piece]:
    return _quietly(_read(source))


def _read(source: Source) -> Iterator[Piece]:
    is_large = source.size > MAX_IN_MEMORY_BYTES
    data = source.file.read(HEAD_BYTES if is_large else source.size)
    dataset = dcmread(BytesIO(data), force=True, stop_before_pixels=is_large)
    is_cut = not dataset or any(map(_is_cut, dataset.elements()))
    with salvaging(_contents(dataset)) as intact:
        contents = list(intact)
        yield from prose_blocks((each for each in contents if isinstance(each, str)), WHOLE_FILE)
        yield from (each for each in contents if isinstance(each, Member))
    if is_large:
        raise too_many_bytes(MAX_IN_MEMORY_BYTES)
    has_pixels = any(name in dataset for name in _PIXELS)
    if is_cut or ("BitsAllocated" in dataset and not has_pixels):
        raise damaged()
    if has_pixels:
        yield from guarded(_read_pictures(dataset, source), PICTURE) if source.ocr else [NEEDS_OCR]


def _quietly(items: Iterator[T]) -> Iterator[T]:
    """pydicom's warnings quote the file. They are off only while it works on the next item."""
    while True:
        with warnings.catch_warnings(action="ignore"):
            item = next(items, None)
        if item is None:
            return
        yield item


def _is_cut(element: DataElement | RawDataElement) -> bool:
    if not isinstance(element, RawDataElement) or element.length == _UNDEFINED_LENGTH:
        return False
    return len(element.value or b"") < element.length


def _contents(dataset: Dataset) -> Iterator[str | Member]:
    """The patient comes first, so that what is said of the study is said of someone."""
    for element in sorted(dataset, key=lambda element: element.tag.group != _PATIENT_GROUP):
        if element.is_empty or element.tag.is_private_creator or element.keyword in _PIXELS:
            continue
        name = element.name.strip("[]")
        if element.VR == "SQ":
            for item in element.value:
                yield from _item_contents(item, name.removesuffix(" Sequence"))
        elif isinstance(element.value, bytes):
            if element.keyword == "EncapsulatedDocument" or is_document(element.value):
                yield Member.of_bytes(name, element.value)
            elif element.VR in ("UN", "OB") and is_meaningful_text(element.value.rstrip(b"\0")):
                yield f"{name}: {decode(element.value.rstrip(bytes(1)))}"
        elif element.VR in _TEXT_TYPES or element.tag.group == _PATIENT_GROUP:
            values = element.value if element.VM > 1 else [element.value]
            yield f"{name}: {', '.join(_text(value, element.VR) for value in values)}"


def _item_contents(item: Dataset, name: str) -> Iterable[str | Member]:
    """A code is named by the sequence that holds it, as in "Admitting Diagnoses Code"."""
    for content in _contents(item):
        yield content.replace("Code Meaning", name, 1) if isinstance(content, str) else content


def _text(value: Any, type: str) -> str:
    """
    >>> _text(PersonName("Malá^Jana^^Dr"), "PN"), _text("19840309", "DA"), _text("042Y", "AS")
    ('Dr Jana Malá', '1984-03-09', '42 years')
    """
    if type == "PN":
        return ", ".join(filter(None, map(_spoken_name, str(value).split("="))))
    if type == "AS":
        return _AGE.sub(r"\1 years", str(value))
    return _DATE.sub(r"\1-\2-\3", str(value)) if type == "DA" else str(value)


def _spoken_name(stored: str) -> str:
    name = PersonName(stored)
    parts = name.name_prefix, name.given_name, name.middle_name, name.family_name, name.name_suffix
    return " ".join(filter(None, parts))


def _read_pictures(dataset: Dataset, source: Source) -> Iterator[Piece]:
    """Scanners print the patient's name into the picture, or into an overlay on it."""
    check_size(dataset.Columns, dataset.Rows)
    for group in _OVERLAY_GROUPS:
        if (group, _OVERLAY_DATA) in dataset:
            overlay = dataset.overlay_array(group)
            yield _member("overlay", _grey(overlay.max(axis=0) if overlay.ndim > 2 else overlay))
    if not _can_decode(dataset):
        yield UNKNOWN_COMPRESSION
        return
    frames_read = 0
    for number, frame in enumerate(iter_pixels(dataset), 1):
        source.budget.spend_bytes(frame.nbytes)
        grey = _grey(frame)
        if number == 1 or may_show_writing(grey):
            if frames_read == MAX_FRAMES_READ:
                raise too_large("frames with writing", MAX_FRAMES_READ)
            frames_read += 1
            yield _member(f"frame {number}", grey)


def _can_decode(dataset: Dataset) -> bool:
    try:
        return get_decoder(dataset.file_meta.TransferSyntaxUID).is_available
    except (AttributeError, NotImplementedError):
        return False


def _grey(pixels: np.ndarray[Any, Any]) -> Image.Image:
    values = (pixels.mean(axis=2) if pixels.ndim > 2 else pixels).astype(np.float32)
    return grey_page(Image.fromarray(values - values.min()))


def _member(name: str, picture: Image.Image) -> Member:
    buffer = BytesIO()
    picture.save(buffer, "PNG", compress_level=1)
    return Member.of_bytes(name, buffer.getvalue())
