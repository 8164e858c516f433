from collections.abc import Sequence
from struct import pack

from tests.extractors.samples.ole import counted
from tests.files import zip_file

_RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
_NO_STRING = b"\xff" * 4

Cell = str | tuple[float, str]  # a number comes with its format


def xlsb_file(
    *rows: Sequence[Cell], footer="", comment="", hidden=False, hidden_row=-1, hidden_column=99
) -> bytes:
    formats = ["General", *{cell[1] for row in rows for cell in row if isinstance(cell, tuple)}]
    styles = _record(615, pack("<I", len(formats)))
    for number, code in enumerate(formats, 164):
        styles += _record(44, pack("<H", number), counted(code))
    styles += _record(616) + _record(617, pack("<I", len(formats)))
    styles += b"".join(_record(47, pack("<HH12x", 0, 164 + i)) for i in range(len(formats)))
    sheet = _record(129) + _record(148, pack("<4I", 0, len(rows) - 1, 0, len(rows[0]) - 1))
    sheet += _record(60, pack("<4IH", hidden_column, hidden_column, 0, 0, 1)) + _record(145)
    for index, row in enumerate(rows):
        sheet += _record(0, pack("<I6xH5x", index, 0x1000 * (index == hidden_row)))
        for column, cell in enumerate(row):
            if isinstance(cell, str):
                sheet += _record(6, pack("<II", column, 0), counted(cell))
            else:
                sheet += _record(5, pack("<IId", column, formats.index(cell[1]), cell[0]))
    sheet += _record(146) + _record(479, bytes(2), _NO_STRING, counted(footer), _NO_STRING * 4)
    listed = _record(156, pack("<II", hidden, 1), counted("worksheet"), counted("Staff"))
    return zip_file(
        {
            "_rels/.rels": _relations(officeDocument="xl/workbook.bin"),
            "xl/workbook.bin": _record(131) + _record(143) + listed + _record(144) + _record(132),
            "xl/_rels/workbook.bin.rels": _relations(
                worksheet="worksheets/sheet1.bin", styles="styles.bin"
            ),
            "xl/styles.bin": styles + _record(618),
            "xl/worksheets/sheet1.bin": sheet + _record(130),
            "xl/worksheets/_rels/sheet1.bin.rels": _relations(comments="../comments1.bin"),
            "xl/comments1.bin": _record(637, b"\0", counted(comment)),
        }
    )


def _record(kind: int, *content: bytes) -> bytes:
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
