from collections.abc import Mapping

import rars


def rar_file(members: Mapping[str, bytes], **options: object) -> bytes:
    builder = rars.RarBuilder(**options)
    for name, data in members.items():
        builder.add_bytes(data, name, mtime=0)
    return builder.to_bytes()


def sample(text: str) -> bytes:
    return rar_file({"note.txt": text.encode()})
