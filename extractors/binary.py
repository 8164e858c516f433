"""Numbers and strings as Microsoft's binary formats store them."""

from codecs import lookup
from struct import unpack_from

from extractors.failures import damaged

WESTERN = "cp1252"
UTF_16 = "utf-16-le"

# Python knows the others as "cp" and their number.
_CODE_PAGES = {
    367: WESTERN,  # ASCII, which writers declare whatever they write
    1200: UTF_16,
    1201: "utf-16-be",
    10000: "mac-roman",
    10001: "shift-jis",
    10002: "big5",
    10003: "euc-kr",
    10004: "mac-arabic",
    10005: "cp1255",  # has the letters of Mac Hebrew in the same places
    10006: "mac-greek",
    10007: "mac-cyrillic",
    10008: "gb2312",
    10010: "mac-romanian",
    10017: "mac-cyrillic",
    10021: "cp874",
    10029: "mac-latin2",
    10079: "mac-iceland",
    10081: "mac-turkish",
    10082: "mac-croatian",
    20866: "koi8-r",
    21866: "koi8-u",
    32768: "mac-roman",
    50220: "iso2022-jp",
    51932: "euc-jp",
    54936: "gb18030",
    **{28590 + part: f"iso8859-{part}" for part in (2, 3, 4, 5, 6, 7, 8, 9, 13, 15)},
}


class Cursor:
    """Reads one value after another. Reading past the end means that the content is damaged.

    >>> cursor = Cursor(b"\\x02\\x00H\\x00i\\x00")
    >>> cursor.wide(cursor.u16()), cursor.remaining
    ('Hi', 0)
    """

    def __init__(self, data: bytes, position: int = 0) -> None:
        self._data = data
        self.position = position

    @property
    def remaining(self) -> int:
        return max(len(self._data) - self.position, 0)

    def take(self, size: int) -> bytes:
        if not 0 <= size <= self.remaining:
            raise damaged()
        self.position += size
        return self._data[self.position - size : self.position]

    def u8(self) -> int:
        return self.take(1)[0]

    def u16(self) -> int:
        return int.from_bytes(self.take(2), "little")

    def u32(self) -> int:
        return int.from_bytes(self.take(4), "little")

    def wide(self, characters: int) -> str:
        return string(self.take(2 * characters))

    def until_zero(self) -> bytes:
        return self.take(self._data.index(0, self.position) + 1 - self.position)[:-1]


def u16(data: bytes, offset: int = 0) -> int:
    return int(unpack_from("<H", data, offset)[0])


def u32(data: bytes, offset: int = 0) -> int:
    return int(unpack_from("<I", data, offset)[0])


def string(data: bytes, encoding: str = UTF_16) -> str:
    return data.decode(encoding, errors="replace").partition("\0")[0]


def encoding_of(code_page: int) -> str:
    """
    >>> encoding_of(1250), encoding_of(65001), encoding_of(0)
    ('cp1250', 'utf-8', 'cp1252')
    """
    try:
        return lookup(_CODE_PAGES.get(code_page, f"cp{code_page}")).name
    except LookupError:
        return WESTERN
