from struct import pack

from xlwt import Workbook

from extractors.ole.packing import packed


def record(kind: int, *content: bytes) -> bytes:
    return pack("<HH", kind, sum(map(len, content))) + b"".join(content)


def xls_streams(workbook: Workbook, last_sheet_records: bytes = b"") -> dict[str, bytes]:
    """With records that xlwt cannot write."""
    end = record(0x0A)
    return {"Workbook": workbook.get_biff_data().removesuffix(end) + last_sheet_records + end}


def sample(text: str) -> bytes:
    workbook = Workbook()
    sheet = workbook.add_sheet("Notes")
    sheet.header_str = sheet.footer_str = b""
    sheet.write(0, 0, text)
    return packed(xls_streams(workbook))
