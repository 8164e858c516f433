from collections.abc import Mapping
from io import BytesIO


def archive_file(members: Mapping[str, bytes], **options: object) -> bytes:
    from py7zr import FILTER_LZMA2, SevenZipFile

    if "password" not in options:
        options.setdefault("filters", [{"id": FILTER_LZMA2, "preset": 1, "dict_size": 1 << 16}])
    buffer = BytesIO()
    with SevenZipFile(buffer, "w", **options) as archive:
        if "password" not in options:
            archive.set_encoded_header_mode(False)  # or the list takes a dictionary of 16 MB
        for name, data in members.items():
            archive.writestr(data, name)
    return buffer.getvalue()


def sample(text: str) -> bytes:
    return archive_file({"note.txt": text.encode()})
