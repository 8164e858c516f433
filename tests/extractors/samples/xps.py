from xml.sax.saxutils import quoteattr

from tests.files import zip_file

NAMESPACE = 'xmlns="http://schemas.microsoft.com/xps/2005/06"'


def glyphs(text: str, x: float, y: float, attributes: str = "") -> str:
    where = f'OriginX="{x}" OriginY="{y}" FontRenderingEmSize="10"'
    return f"<Glyphs {where} UnicodeString={quoteattr(text)} {attributes}/>"


def document_parts(*pages: str) -> dict[str, str | bytes]:
    parts: dict[str, str | bytes] = {"FixedDocSeq.fdseq": f"<FixedDocumentSequence {NAMESPACE}/>"}
    for number, page in enumerate(pages, 1):
        parts[f"Documents/1/Pages/{number}.fpage"] = f"<FixedPage {NAMESPACE}>{page}</FixedPage>"
    return parts


def sample(text: str) -> bytes:
    return zip_file(document_parts(glyphs(text, 50, 50)))
