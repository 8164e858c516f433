from html import escape


def workbook(rows: str) -> bytes:
    namespace = "urn:schemas-microsoft-com:office:spreadsheet"
    return (
        f'<?xml version="1.0"?><Workbook xmlns="{namespace}" xmlns:ss="{namespace}">'
        f'<Worksheet ss:Name="Staff"><Table>{rows}</Table></Worksheet></Workbook>'
    ).encode()


def sample(text: str) -> bytes:
    return workbook(f'<Row><Cell><Data ss:Type="String">{escape(text)}</Data></Cell></Row>')
