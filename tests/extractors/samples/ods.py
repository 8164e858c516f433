from tests.extractors.opendocument import package, row, table


def sample(text: str) -> bytes:
    return package("spreadsheet", table("Staff", row(text)))
