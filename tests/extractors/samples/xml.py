from html import escape


def sample(text: str) -> bytes:
    return f'<?xml version="1.0"?><notes><note id="1">{escape(text)}</note></notes>'.encode()
