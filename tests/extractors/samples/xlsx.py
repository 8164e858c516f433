from tests.files import xlsx_file


def sample(text: str) -> bytes:
    return xlsx_file({"Notes": [[text]]})
