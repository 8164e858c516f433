from tests.files import eml_file


def sample(text: str) -> bytes:
    return eml_file(text)
