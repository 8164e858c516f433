import gzip


def sample(text: str) -> bytes:
    return gzip.compress(text.encode(), mtime=0)
