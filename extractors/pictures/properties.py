"""What a picture's file says about it: author, description and where it was taken."""

from collections.abc import Iterator, Sequence

from PIL import ExifTags, Image

from extractors.text.decoding import decode
from extractors.text.xmp import labelled_lines, xmp_properties

_Tag, _Gps = ExifTags.Base, ExifTags.GPS
_EXIF_LABELS = {
    _Tag.Artist: "Author",
    _Tag.CameraOwnerName: "Author",
    _Tag.Copyright: "Copyright",
    _Tag.DocumentName: "Title",
    _Tag.ImageDescription: "Description",
    _Tag.UserComment: "Comment",
}
_WINDOWS_LABELS = {  # in UTF-16
    _Tag.XPAuthor: "Author",
    _Tag.XPTitle: "Title",
    _Tag.XPSubject: "Subject",
    _Tag.XPComment: "Comment",
    _Tag.XPKeywords: "Keywords",
}
_PNG_LABELS = ("Author", "Title", "Description", "Comment", "Copyright")
_COMMENT_PREFIX_BYTES = 8  # they name its encoding


def property_lines(picture: Image.Image) -> list[str]:
    return labelled_lines([*_exif_properties(picture), *_other_properties(picture)])


def _exif_properties(picture: Image.Image) -> Iterator[tuple[str, str]]:
    exif = Image.Image.getexif(picture)  # a PNG's own would decode all its pixels
    tags = {**exif, **exif.get_ifd(ExifTags.IFD.Exif)}
    for tag, label in _EXIF_LABELS.items():
        yield label, _exif_text(tags.get(tag))
    for tag, label in _WINDOWS_LABELS.items():
        yield label, bytes(tags.get(tag, b"")).decode("utf-16-le", errors="replace")
    gps = exif.get_ifd(ExifTags.IFD.GPSInfo)
    north = _degrees(gps.get(_Gps.GPSLatitude, ()), gps.get(_Gps.GPSLatitudeRef) == "S")
    east = _degrees(gps.get(_Gps.GPSLongitude, ()), gps.get(_Gps.GPSLongitudeRef) == "W")
    if abs(north) + abs(east) > 0:  # a camera without a fix writes zeros, or 0/0
        yield "GPS", f"{north:.5f}, {east:.5f}"


def _exif_text(value: object) -> str:
    if isinstance(value, str):  # Pillow takes it for Latin-1, though most programs write UTF-8
        return decode(value.encode("latin-1", errors="replace"), "utf-8")
    if not isinstance(value, bytes):
        return ""
    text = value[_COMMENT_PREFIX_BYTES:]
    if value.startswith(b"UNICODE"):
        is_big_endian = text[::2].count(0) > text[1::2].count(0)
        return text.decode("utf-16-be" if is_big_endian else "utf-16-le", errors="replace")
    return decode(text.strip(b"\0"), "utf-8") if value.startswith(b"ASCII") else ""


def _degrees(parts: Sequence[float], is_negative: bool) -> float:
    """
    >>> _degrees((50, 30, 0), is_negative=True)
    -50.5
    """
    degrees = sum(float(part) / 60.0**rank for rank, part in enumerate(parts))
    return -degrees if is_negative else degrees


def _other_properties(picture: Image.Image) -> Iterator[tuple[str, str]]:
    for label in _PNG_LABELS:
        yield label, str(picture.info.get(label, ""))
    if xmp := picture.info.get("xmp"):
        yield from xmp_properties(xmp.encode() if isinstance(xmp, str) else xmp)
