from struct import pack

FINDER_INFO, RESOURCES = 9, 2


def appledouble_file(entries: dict[int, bytes]) -> bytes:
    listing, start = b"", 26 + 12 * len(entries)
    for kind, entry in entries.items():
        listing += pack(">III", kind, start, len(entry))
        start += len(entry)
    opening = pack(">II16sH", 0x51607, 0x20000, b"Mac OS X".ljust(16), len(entries))
    return opening + listing + b"".join(entries.values())


def sample(text: str) -> bytes:
    attributes = bytes(34) + b"ATTR" + bytes(20) + b"com.apple.comment\0" + text.encode()
    blank = b"\0\0\1\0This resource fork intentionally left blank" + bytes(200)
    return appledouble_file({FINDER_INFO: attributes, RESOURCES: blank})
