from tests.extractors.samples.spss import data_set


def sample(text: str) -> bytes:
    return data_set("xport", {"id": [1], "note": [text]})
