from collections.abc import Sequence
from struct import pack

from tests.extractors.samples.ole import counted
from tests.files import zip_file

_RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
_NO_STRING = b"\xff" * 4

Cell = str | tuple[float, str]  # a number comes with its format


def xlsb_file(
    *rows: Sequence[Cell],
    footer="",
    comment="",
    hidden=False,
    hidden_row=-1,
    hidden_column=99,
    cell_records=b"",
    sheet_records=b"",
    workbook_records=b"",
) -> bytes:
    formats = ["General", *{cell[1] for row in rows for cell in row if isinstance(cell, tuple)}]
    styles = record(615, pack("<I", len(formats)))
    for number, code in enumerate(formats, 164):
        styles += record(44, pack("<H", number), counted(code))
    styles += record(616) + record(617, pack("<I", len(formats)))
    styles += b"".join(record(47, pack("<HH12x", 0, 164 + i)) for i in range(len(formats)))
    sheet = record(129) + record(148, pack("<4I", 0, len(rows) - 1, 0, len(rows[0]) - 1))
    sheet += record(60, pack("<4IH", hidden_column, hidden_column, 0, 0, 1)) + record(145)
    for index, row in enumerate(rows):
        sheet += record(0, pack("<I6xH5x", index, 0x1000 * (index == hidden_row)))
        for column, cell in enumerate(row):
            if isinstance(cell, str):
                sheet += record(6, pack("<II", column, 0), counted(cell))
            else:
                sheet += record(5, pack("<IId", column, formats.index(cell[1]), cell[0]))
    sheet += cell_records + record(146) + sheet_records
    sheet += record(479, bytes(2), _NO_STRING, counted(footer), _NO_STRING * 4)
    listed = record(156, pack("<II", hidden, 1), counted("worksheet"), counted("Staff"))
    return zip_file(
        {
            "_rels/.rels": _relations(officeDocument="xl/workbook.bin"),
            "xl/workbook.bin": record(131)
            + record(143)
            + listed
            + record(144)
            + workbook_records
            + record(132),
            "xl/_rels/workbook.bin.rels": _relations(
                worksheet="worksheets/sheet1.bin", styles="styles.bin"
            ),
            "xl/styles.bin": styles + record(618),
            "xl/worksheets/sheet1.bin": sheet + record(130),
            "xl/worksheets/_rels/sheet1.bin.rels": _relations(comments="../comments1.bin"),
            "xl/comments1.bin": record(637, b"\0", counted(comment)),
        }
    )


def record(kind: int, *content: bytes) -> bytes:
    return _number(kind) + _number(sum(map(len, content))) + b"".join(content)


def _number(value: int) -> bytes:
    higher, low = divmod(value, 128)
    return bytes([low | 128]) + _number(higher) if higher else bytes([low])


def _relations(**targets: str) -> str:
    each = (
        f'<Relationship Id="{kind}" Type="{_RELATION}{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f"<Relationships>{''.join(each)}</Relationships>"


def sample(text: str) -> bytes:
    return xlsb_file([text])
