"""Builders of OpenDocument files from their markup."""

from collections.abc import Mapping
from html import escape

from tests.files import zip_file

PREFIXES = ["office", "text", "table", "style", "meta", "presentation", "form", "manifest", "svg"]
NAMESPACES = " ".join(
    [
        *(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in PREFIXES),
        'xmlns:draw="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0"',
        'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:xlink="http://www.w3.org/1999/xlink"',
    ]
)


def part(root: str, markup: str) -> str:
    return f'<?xml version="1.0"?>\n<office:{root} {NAMESPACES}>{markup}</office:{root}>'


def body(kind: str, markup: str, styles: str = "") -> str:
    return (
        f"<office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:{kind}>{markup}</office:{kind}></office:body>"
    )


def package(
    kind: str, markup: str, styles: str = "", others: Mapping[str, bytes | str] | None = None
) -> bytes:
    """`kind` is "text", "spreadsheet", "presentation" or "drawing"."""
    parts = {
        "mimetype": f"application/vnd.oasis.opendocument.{kind}",
        "content.xml": part("document-content", body(kind, markup, styles)),
    }
    return zip_file({**parts, **(others or {})})


def paragraph(text: str) -> str:
    return f"<text:p>{escape(text)}</text:p>"


def cell(text: str, attributes: str = "") -> str:
    return f"<table:table-cell {attributes}>{paragraph(text) if text else ''}</table:table-cell>"


def row(*cells: str, attributes: str = "") -> str:
    markup = "".join(each if each.startswith("<") else cell(each) for each in cells)
    return f"<table:table-row {attributes}>{markup}</table:table-row>"


def table(name: str, *rows: str, attributes: str = "") -> str:
    return f'<table:table table:name="{name}" {attributes}>{"".join(rows)}</table:table>'


def frame(text: str) -> str:
    return f"<draw:frame><draw:text-box>{paragraph(text)}</draw:text-box></draw:frame>"
