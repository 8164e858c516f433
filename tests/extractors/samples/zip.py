from tests.files import zip_file


def sample(text: str) -> bytes:
    return zip_file({"note.txt": text})
