from collections.abc import Mapping
from xml.sax.saxutils import escape, quoteattr

from tests.files import zip_file

NAMESPACES = (
    'xmlns="http://schemas.microsoft.com/office/visio/2012/main" '
    'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'
)


def section(name: str, rows: Mapping[str, Mapping[str, str]]) -> str:
    def cells(values: Mapping[str, str]) -> str:
        return "".join(f'<Cell N="{n}" V={quoteattr(v)} U="STR"/>' for n, v in values.items())

    content = "".join(f'<Row N="{row}">{cells(values)}</Row>' for row, values in rows.items())
    return f'<Section N="{name}">{content}</Section>'


def shape(text: str, content: str = "", attributes: str = "") -> str:
    return f'<Shape {attributes}>{content}<Text><cp IX="0"/>{escape(text)}\n</Text></Shape>'


def _listed(kind: str, contents: tuple[str, ...]) -> dict[str, str]:
    tag, folder = kind.title(), f"visio/{kind}s"
    parts, entries, relations = {}, "", ""
    for number, shapes in enumerate(contents, 1):
        name = f"{kind}{number}.xml"
        parts[f"{folder}/{name}"] = f"<Contents {NAMESPACES}><Shapes>{shapes}</Shapes></Contents>"
        entries += f'<{tag} ID="{number}" Name="{tag}-{number}"><Rel r:id="r{number}"/></{tag}>'
        relations += f'<Relationship Id="r{number}" Type="visio/{kind}" Target="{name}"/>'
    parts[f"{folder}/{kind}s.xml"] = f"<{tag}s {NAMESPACES}>{entries}</{tag}s>"
    parts[f"{folder}/_rels/{kind}s.xml.rels"] = f"<Relationships>{relations}</Relationships>"
    return parts


def drawing_parts(*pages: str, masters: tuple[str, ...] = ()) -> dict[str, str]:
    document = {"visio/document.xml": f"<VisioDocument {NAMESPACES}/>"}
    return document | _listed("page", pages) | _listed("master", masters)


def sample(text: str) -> bytes:
    return zip_file(drawing_parts(shape(text)))
