from tests.files import pdf_file


def sample(text: str) -> bytes:
    return pdf_file(text)
