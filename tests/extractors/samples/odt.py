from tests.extractors.opendocument import package, paragraph


def sample(text: str) -> bytes:
    return package("text", paragraph(text))
