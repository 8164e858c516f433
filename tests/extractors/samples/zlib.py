import zlib


def sample(text: str) -> bytes:
    return zlib.compress(text.encode())
