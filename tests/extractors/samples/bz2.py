import bz2


def sample(text: str) -> bytes:
    return bz2.compress(text.encode())
