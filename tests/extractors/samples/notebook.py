import json
from html import escape


def sample(text: str) -> bytes:
    return notebook_file({"cell_type": "markdown", "metadata": {}, "source": text.splitlines(True)})


def notebook_file(*cells: dict, **metadata) -> bytes:
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1).encode()


def code_cell(source: str, *outputs: dict) -> dict:
    lines = source.splitlines(keepends=True)
    return {"cell_type": "code", "execution_count": 1, "outputs": outputs, "source": lines}


def result(forms: dict) -> dict:
    return {"data": forms, "metadata": {}, "output_type": "execute_result"}


def printed_frame(rows: list[dict[str, str]]) -> str:
    """Print rows as pandas does."""
    table = [["", *rows[0]], *([str(index), *row.values()] for index, row in enumerate(rows))]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "\n".join(
        "  ".join([index.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        for index, *cells in table
    )


def html_frame(rows: list[dict[str, str]]) -> str:
    header = "".join(f"<th>{name}</th>" for name in ["", *rows[0]])
    cells = ("".join(f"<td>{escape(cell)}</td>" for cell in row.values()) for row in rows)
    body = "".join(f"<tr><th>{index}</th>{row}</tr>\n" for index, row in enumerate(cells))
    return f'<div><table class="dataframe"><thead><tr>{header}</tr></thead>{body}</table></div>'


def people_as_html(people: list[dict[str, str]]) -> bytes:
    forms = {"text/html": html_frame(people), "text/plain": printed_frame(people)}
    return notebook_file(code_cell("frame", result(forms)))


def people_as_printed(people: list[dict[str, str]]) -> bytes:
    printed = {"name": "stdout", "output_type": "stream", "text": printed_frame(people)}
    return notebook_file(code_cell("print(frame)", printed))
