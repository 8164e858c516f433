from collections.abc import Mapping
from html import escape

from tests.files import zip_file


def epub_file(*chapters: str, others: Mapping[str, bytes | str] | None = None) -> bytes:
    """The chapters are stored in reverse, so that only the spine tells their order."""
    numbers = range(len(chapters))
    items = "".join(f'<item id="c{n}" href="part%20{n}.xhtml"/>' for n in numbers)
    spine = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    pages = {
        f"book/part {n}.xhtml": f"<html><head><title/></head><p>{escape(chapters[n])}</p></html>"
        for n in reversed(numbers)
    }
    parts = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="book/book.opf"/></container>',
        "book/book.opf": "<package><metadata><title>Memoirs</title></metadata>"
        f"<manifest>{items}</manifest><spine>{spine}</spine></package>",
    }
    return zip_file({**parts, **pages, **(others or {})})


def sample(text: str) -> bytes:
    return epub_file(text)
