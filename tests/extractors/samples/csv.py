import csv
from io import StringIO


def sample(text: str) -> bytes:
    buffer = StringIO()
    csv.writer(buffer).writerows([("id", "note"), (1, text)])
    return buffer.getvalue().encode()
