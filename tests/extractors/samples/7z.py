from collections.abc import Mapping
from io import BytesIO


def archive_file(members: Mapping[str, bytes], **options: object) -> bytes:
    from py7zr import FILTER_LZMA2, SevenZipFile

    if "password" not in options:
        options.setdefault("filters", [{"id": FILTER_LZMA2, "preset": 1}])
    buffer = BytesIO()
    with SevenZipFile(buffer, "w", **options) as archive:
        for name, data in members.items():
            archive.writestr(data, name)
    return buffer.getvalue()


def sample(text: str) -> bytes:
    return archive_file({"note.txt": text.encode()})
