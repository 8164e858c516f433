from tests.files import docx_file


def sample(text: str) -> bytes:
    return docx_file(text)
