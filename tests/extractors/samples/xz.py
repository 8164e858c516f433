import lzma


def sample(text: str) -> bytes:
    return lzma.compress(text.encode())
