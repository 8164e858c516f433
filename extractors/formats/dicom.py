"""DICOM files: their attributes, their documents, and their pictures."""

import logging
import warnings
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from typing import Any, TypeVar

import numpy as np
from PIL import Image
from pydicom import DataElement, Dataset, dcmread
from pydicom.dataelem import RawDataElement
from pydicom.pixels.decoders.base import get_decoder
from pydicom.pixels.utils import iter_pixels

from extractors.blocks import WHOLE_FILE, Block, Gap, Place, Status
from extractors.data.dicom_attributes import PIXELS, attribute_events
from extractors.data.records import record_pieces
from extractors.failures import damaged, guarded
from extractors.limits import MAX_IN_MEMORY_BYTES, MIB, too_large, too_many_bytes
from extractors.pictures.bitmaps import check_size, grey_page
from extractors.pictures.reading import MAX_FRAMES_READ, NEEDS_OCR
from extractors.pictures.writing import may_show_writing
from extractors.source import Member, Piece, Source

T = TypeVar("T")

HEAD_BYTES = 64 * MIB  # what is read of a file that is too large; its pixels come last
PICTURE = Place(part="picture")
UNKNOWN_COMPRESSION = Gap(Status.UNSUPPORTED, "the picture's format is not supported", PICTURE)

_OVERLAY_GROUPS, _OVERLAY_DATA = range(0x6000, 0x6020, 2), 0x3000
_UNDEFINED_LENGTH = 0xFFFFFFFF

logging.getLogger("pydicom").setLevel(logging.CRITICAL)  # its messages quote the file


def read(source: Source) -> Iterator[Piece]:
    return _quietly(_read(source))


def _read(source: Source) -> Iterator[Piece]:
    is_large = source.size > MAX_IN_MEMORY_BYTES
    data = source.file.read(HEAD_BYTES if is_large else source.size)
    dataset = dcmread(BytesIO(data), force=True, stop_before_pixels=is_large)
    is_cut = not dataset or any(map(_is_cut, dataset.elements()))
    yield from _read_attributes(dataset)
    if is_large:
        raise too_many_bytes(MAX_IN_MEMORY_BYTES)
    has_pixels = any(name in dataset for name in PIXELS)
    if is_cut or ("BitsAllocated" in dataset and not has_pixels):
        raise damaged()
    if has_pixels:
        yield from guarded(_read_pictures(dataset, source), PICTURE) if source.ocr else [NEEDS_OCR]


def _read_attributes(dataset: Dataset) -> Iterator[Piece]:
    files: list[Member] = []
    events = attribute_events(dataset, files)
    for piece in guarded(record_pieces(events, tabulate=False), WHOLE_FILE):
        yield replace(piece, first_line=None) if isinstance(piece, Block) else piece  # no lines
    yield from files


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
