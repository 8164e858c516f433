from tests.extractors.opendocument import frame, package


def sample(text: str) -> bytes:
    return package("drawing", f"<draw:page>{frame(text)}</draw:page>")
