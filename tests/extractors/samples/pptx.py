from tests.files import pptx_file


def sample(text: str) -> bytes:
    return pptx_file(text)
