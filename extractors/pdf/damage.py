"""Finds damaged pages. PDFium draws what it can of them and does not say that the rest is lost."""

import re
import warnings
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import BytesIO

import pikepdf
from pikepdf import Pdf, PdfError, Stream

from extractors.blocks import Gap, Place, Status
from extractors.failures import DAMAGED, UnreadableError, damaged, is_content_error
from extractors.limits import MAX_IN_MEMORY_BYTES, MAX_PIXELS, too_many_bytes
from extractors.pdf.objects import Number, Value, entries, entry, listed

_OPERATORS = frozenset(
    """b B b* B* BDC BI BMC BT BX c cm CS cs d d0 d1 Do DP EI EMC ET EX f F f* G g gs h i ID j J K k
    l m M MP n q Q re RG rg ri s S SC sc SCN scn sh T* Tc Td TD Tf Tj TJ TL Tm Tr Ts Tw Tz v w W W*
    y ' \"""".split()  # noqa: SIM905
) | {"INLINE IMAGE"}
_FLUSH_MARK = b"\0\0\xff\xff"  # some writers end a stream with this, and no checksum
_DRAWN_OBJECT = re.compile(rb"(/[^\s/]+)\s+Do\b")
_DRAWS_SOMETHING = re.compile(rb"[)>\]]\s*T[jJ]\b|\sDo\b")
_BINARY = re.compile(rb"[^\t\n\r -~]")
_PAIRS = ((b"BT", b"ET"), (b"(", b")"))
_WIPED = bytes(16)  # the syntax takes zeros for white space
_JPEG_START = b"\xff\xd8"


def damaged_pages(
    objects: Pdf, indexes: Iterable[int], page_count: int, *, with_pictures: bool
) -> Iterator[Gap]:
    """`page_count` is PDFium's. Pictures need checking only if OCR reads them."""
    pages = [page.obj for page in objects.pages]
    if len(pages) != page_count:
        yield Gap(Status.FAILED, DAMAGED)
    checked: set[Number] = set()
    for index in filter(range(len(pages)).__contains__, indexes):
        place = Place(part=f"page {index + 1}")
        try:
            _check_page(pages[index], checked, with_pictures)
        except UnreadableError as error:
            yield Gap(error.status, error.reason, place)
        except Exception as error:
            if not is_content_error(error):
                raise
            yield Gap(Status.FAILED, DAMAGED, place)


def has_content_on_no_page(objects: Pdf) -> bool:
    """Whether a document whose pages are all blank has something to draw all the same."""
    for stream in objects.objects:
        with suppress(PdfError):
            is_content = isinstance(stream, Stream) and not {"/Length1", "/N"} & set(stream.keys())
            is_picture = entry(stream, "/Subtype") == "/Image"
            if is_picture or (is_content and _DRAWS_SOMETHING.search(stream.read_bytes())):
                return True
    return False


def _check_page(page: Value, checked: set[Number], with_pictures: bool) -> None:
    """Raises at the first damage, in the page or in a form or picture that it draws."""
    contents = entries(page).get("/Contents", pikepdf.Array())
    waiting = [(page, listed(contents) if contents is not None else [None])]
    while waiting:
        holder, streams = waiting.pop()
        for drawn in _drawn_objects(_intact_content(streams), holder, page):
            if drawn.objgen not in checked:
                checked.add(drawn.objgen)
                if drawn.get("/Subtype") == "/Form":
                    waiting.append((drawn, [drawn]))
                elif with_pictures:
                    _check_picture(drawn)


def _intact_content(streams: list[Value]) -> bytes:
    """Parsing is slow, so it is kept for content that looks odd and has no checksum to clear it."""
    decoded = [_decoded(stream) for stream in streams]
    content = b"\n".join(data for data, _ in decoded)
    ending = content[-32:].rstrip(b"\0").split()
    is_odd = bool(ending) and ending[-1].decode("latin-1") not in _OPERATORS
    if not all(is_verified for _, is_verified in decoded):
        if _WIPED in content and b"BI" not in content:
            raise damaged()
        is_unpaired = any(content.count(one) != content.count(other) for one, other in _PAIRS)
        is_odd = is_odd or is_unpaired or _BINARY.search(content) is not None
    if is_odd and not _has_valid_syntax(content):
        raise damaged()
    return content


def _decoded(stream: Value) -> tuple[bytes, bool]:
    """A stream's data, and whether a checksum has confirmed it. qpdf ignores checksums."""
    if not isinstance(stream, Stream):
        raise damaged()
    if listed(stream.get("/Filter")) != ["/FlateDecode"] or not (packed := stream.read_raw_bytes()):
        return stream.read_bytes(pikepdf.StreamDecodeLevel.all), False
    data, is_verified = _inflated(packed)
    return (stream.read_bytes() if "/DecodeParms" in stream else data), is_verified


def _inflated(packed: bytes) -> tuple[bytes, bool]:
    inflater = zlib.decompressobj()
    data = inflater.decompress(packed, MAX_IN_MEMORY_BYTES)
    if inflater.unconsumed_tail:
        raise too_many_bytes(MAX_IN_MEMORY_BYTES)
    if not inflater.eof and not _lacks_only_checksum(packed):
        raise damaged()
    return data, inflater.eof


def _lacks_only_checksum(packed: bytes) -> bool:
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    inflater.decompress(packed[2:])
    return inflater.eof or _FLUSH_MARK in packed[-6:]


def _has_valid_syntax(content: bytes) -> bool:
    with warnings.catch_warnings(record=True, action="always") as faults, pikepdf.new() as scratch:
        instructions = pikepdf.parse_content_stream(Stream(scratch, content))
        operators = [each.operator.unparse().decode("latin-1") for each in instructions]
        has_faults = bool(faults or scratch.get_warnings())
    ends_within_text = [name for name in operators if name in ("BT", "ET")][-1:] == ["BT"]
    are_known = _OPERATORS.issuperset(operators) or "BX" in operators  # which allows any
    return are_known and not has_faults and not ends_within_text


def _drawn_objects(content: bytes, holder: Value, page: Value) -> Iterator[Stream]:
    if b"Do" not in content or not (names := dict.fromkeys(_DRAWN_OBJECT.findall(content))):
        return
    available = entry(holder, "/Resources", "/XObject") or entry(page, "/Resources", "/XObject")
    for name in (name.decode("latin-1") for name in names):
        if isinstance(drawn := entry(available, name), Stream):
            yield drawn
        elif available is None or name in entries(available):
            raise damaged()


def _check_picture(picture: Value) -> None:
    """Pillow judges a JPEG, since qpdf refuses many sound ones. Other codings go unchecked."""
    from extractors.pictures.bitmaps import open_picture, quietly

    if picture.get("/Width", 0) * picture.get("/Height", 0) > MAX_PIXELS:
        return
    filters, data = listed(picture.get("/Filter")), picture.read_raw_bytes()
    if filters[:1] == ["/FlateDecode"]:
        filters, (data, _) = filters[1:], _inflated(data)
    if filters == ["/DCTDecode"]:
        jpeg = open_picture(BytesIO(data[data.index(_JPEG_START) :]))
        with quietly():
            jpeg.draft("L", (1, 1))
            jpeg.load()
