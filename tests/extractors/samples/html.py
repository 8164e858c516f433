from html import escape


def sample(text: str) -> bytes:
    return f"<html><body><p>{escape(text)}</p></body></html>".encode()
