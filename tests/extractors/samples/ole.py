"""Embedded objects, and the pieces that Office's binary formats share."""

from collections.abc import Mapping
from struct import pack
from uuid import UUID

from extractors.ole.packing import packed


def wide(text: str) -> bytes:
    return text.encode("utf-16-le")


def counted(text: str, count: str = "I") -> bytes:
    return pack(f"<{count}", len(wide(text)) // 2) + wide(text)


def sized(data: bytes) -> bytes:
    return pack("<I", len(data)) + data


def record(kind: int, *content: bytes, instance: int = 0, version: int = 0) -> bytes:
    """As PowerPoint and drawings have them."""
    return pack("<HH", instance << 4 | version, kind) + sized(b"".join(content))


def picture_record(png: bytes) -> bytes:
    return record(0xF01E, bytes(17), png, instance=0x6E0)


def description_record(text: str) -> bytes:
    return record(0xF00B, pack("<HI", 0xC381, len(wide(text))), wide(text), instance=1, version=3)


def _link(moniker: str, target: bytes) -> bytes:
    opening = UUID("79eac9d0-baf9-11ce-8c82-00aa004ba90b").bytes_le + pack("<II", 2, 3)
    return opening + UUID(moniker).bytes_le + target


def web_link(url: str) -> bytes:
    return _link("79eac9e0-baf9-11ce-8c82-00aa004ba90b", sized(wide(f"{url}\0")))


def file_link(path: str) -> bytes:
    narrow = bytes(2) + sized(f"{path}\0".encode("ascii", "replace")) + bytes(24)
    full = sized(pack("<IH", len(wide(path)), 3) + wide(path))
    return _link("00000303-0000-0000-c000-000000000046", narrow + full)


def package(name: str, content: bytes) -> bytes:
    """A file that was dragged into a document."""
    path = f"C:\\Temp\\{name}\0".encode("cp1252", "replace")
    label = name.encode("cp1252", "replace") + b"\0"
    opening = b"\2\0" + label + path + b"\0\0\3\0" + sized(path)
    return opening + sized(content) + counted("C:\\Temp") + counted(name) + counted("C:\\Temp")


def package_streams(name: str, content: bytes) -> dict[str, bytes]:
    return {"\x01Ole10Native": sized(package(name, content))}


def summary_streams(author: str, custom: Mapping[str, str]) -> dict[str, bytes]:
    def text(value: str) -> bytes:
        return sized(f"{value}\0".encode("cp1250"))

    def section(values: dict[int, bytes]) -> bytes:
        values = {1: pack("<II", 2, 1250), **values}
        listing, body = b"", b""
        for number, value in values.items():
            listing += pack("<II", number, 8 + 8 * len(values) + len(body))
            body += value
        return pack("<II", 8 + len(listing + body), len(values)) + listing + body

    def stream(*sections: bytes) -> bytes:
        starts = (28 + 20 * len(sections) + len(sections[0]) * i for i in range(len(sections)))
        listing = b"".join(pack("<16xI", start) for start in starts)
        return pack("<H22xI", 0xFFFE, len(sections)) + listing + b"".join(sections)

    string = pack("<I", 30)
    names = b"".join(pack("<I", number) + text(name) for number, name in enumerate(custom, 2))
    values = {number: string + text(value) for number, value in enumerate(custom.values(), 2)}
    added = section({0: pack("<I", len(custom)) + names, **values})
    return {
        "\x05SummaryInformation": stream(section({4: string + text(author)})),
        "\x05DocumentSummaryInformation": stream(section({}), added),
    }


def macro_streams(code: str) -> dict[str, dict[str, bytes]]:
    source = f'Attribute VB_Name = "Module1"\r\n{code}'.encode()
    chunk = b"".join(b"\0" + source[start : start + 8] for start in range(0, len(source), 8))
    return {"VBA": {"Module1": b"compiled\x01" + pack("<H", 0xB000 | len(chunk) - 1) + chunk}}


def sample(text: str) -> bytes:
    return packed(package_streams("note.txt", text.encode()))
