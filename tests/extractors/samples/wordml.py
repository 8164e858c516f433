from html import escape


def sample(text: str) -> bytes:
    runs = "".join(f"<w:r><w:t>{escape(part)}</w:t></w:r>" for part in (text[:3], text[3:]))
    return (
        '<?xml version="1.0"?><?mso-application progid="Word.Document"?>'
        '<w:wordDocument xmlns:w="http://schemas.microsoft.com/office/word/2003/wordml">'
        f"<w:body><w:p>{runs}</w:p></w:body></w:wordDocument>"
    ).encode()
