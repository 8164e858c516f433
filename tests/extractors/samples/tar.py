import tarfile
from collections.abc import Mapping
from io import BytesIO


def tar_file(members: Mapping[str, bytes]) -> bytes:
    buffer = BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, data in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, BytesIO(data))
        end = buffer.tell() + tarfile.BLOCKSIZE
    return buffer.getvalue()[:end]  # without the padding, which could be cut to no effect


def sample(text: str) -> bytes:
    return tar_file({"note.txt": text.encode()})
