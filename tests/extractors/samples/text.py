def sample(text: str) -> bytes:
    return text.encode()
