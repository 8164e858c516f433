from tests.extractors.opendocument import body, paragraph, part


def sample(text: str) -> bytes:
    return part("document", body("text", paragraph(text))).encode()
