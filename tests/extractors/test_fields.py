"""Links, fields and forms, in every format of document and presentation."""

from base64 import b64encode
from struct import pack

import pytest
from pptx import Presentation

from extractors import Status
from extractors.ole.packing import packed
from extractors.text.links import link_text
from tests.extractors.opendocument import package
from tests.extractors.reading import read
from tests.extractors.samples import doc, ole, ppt, wordml
from tests.extractors.samples.rtf import rtf_file
from tests.extractors.test_as_saved import RELATIONS
from tests.extractors.test_formulas import LINK, LINK_TEXT, hidden_parts
from tests.extractors.test_office import read_word
from tests.files import docx_file, png_file, saved, unzipped, zip_file

FORM = {"prompts": "Ask Olga\n", "choices": "Bo Berg\nEva Lund\n"}
FIELDS = {"links": LINK_TEXT, "field codes": "client Petr Holm\n"}


@pytest.mark.parametrize(
    ("target", "values"),
    [
        ("https://example.org/?name=Bo+Berg&tel=+46701234567", "name: Bo Berg; tel: +46701234567"),
        ("https://example.org/?iban=CZ6508000000192000145399", "iban: CZ6508000000192000145399"),
        ("https://example.org/staff/811218-9876/pay", "staff: 811218-9876"),
        ("https://example.org/#/find?bsn=111222333", "bsn: 111222333"),
        ("https://example.org/?url=https://example.com/?bsn=111222333", "bsn: 111222333"),
        ("https://example.org/leave?token=a8Fk29dKq0ZpLm3Xv7Rt5Yb1&n=1", ""),
        ("https://example.org/news/2024/spring-sale", ""),
    ],
)
def test_the_values_in_a_link(target: str, values: str) -> None:
    assert link_text(target) == f"{target} {values}".strip()


def word_field(*pieces: str, settings: str = "") -> str:
    runs = [
        f'<w:fldChar w:fldCharType="begin">{settings}</w:fldChar>',
        *(f"<w:instrText>{piece}</w:instrText>" for piece in pieces),
        '<w:fldChar w:fldCharType="end"/>',
    ]
    return f"<w:p>{''.join(f'<w:r>{run}</w:r>' for run in runs)}</w:p>"


def form_field() -> bytes:
    """A drop-down list as a DOC stores it."""
    texts = [ole.counted(text, "H") + bytes(2) for text in ("List1", "", "Ask Olga", "", "", "")]
    choices = pack("<3H", 0xFFFF, 2, 0) + ole.counted("Bo Berg", "H") + ole.counted("Eva Lund", "H")
    return pack("<iH4x", -1, 2) + texts[0] + bytes(2) + b"".join(texts[1:]) + choices


def test_docx() -> None:
    entries = '<w:listEntry w:val="Bo Berg"/><w:listEntry w:val="Eva Lund"/>'
    settings = f'<w:ffData><w:helpText w:val="Ask Olga"/><w:ddList>{entries}</w:ddList></w:ffData>'
    reading = read_word(
        word_field("HYPER", f'LINK "{LINK[:-4]}', f'{LINK[-4:]}"')
        + word_field("FORMDROPDOWN", settings=settings)
        + word_field(r"PAGEREF _Toc111222333 \h")
        + "<w:p><w:fldSimple w:instr='SET client \"Petr Holm\"'/></w:p>"
    )
    assert hidden_parts(reading) == FORM | FIELDS


def test_the_choices_of_a_content_control() -> None:
    item = '<w:listItem w:displayText="Bo Berg" w:value="811218-9876"/>'
    reading = read_word(f"<w:sdt><w:sdtPr><w:comboBox>{item}</w:comboBox></w:sdtPr></w:sdt>")
    assert hidden_parts(reading) == {"choices": "Bo Berg\n811218-9876\n"}


@pytest.mark.parametrize("part", ["document", "settings", "webSettings"])
def test_external_relations_of_any_part(part: str) -> None:
    listing = f"word/_rels/{part}.xml.rels"
    parts = {listing: b"<Relationships></Relationships>"} | unzipped(docx_file("Hello"))
    target = "file:///H:/Staff/Bo%20Berg.dotx"
    relation = f'<Relationship Type="{RELATIONS}/frame" Target="{target}" TargetMode="External"/>'
    parts[listing] = parts[listing].replace(b"</Rel", relation.encode() + b"</Rel")
    reading = read(zip_file(parts), "letter.docx")
    assert hidden_parts(reading) == {"links": "file:///H:/Staff/Bo Berg.dotx\n"}


def test_word_xml() -> None:
    data = f"<w:fldData>{b64encode(form_field()).decode()}</w:fldData>"
    markup = f'<w:p><w:hlink w:dest="{LINK}"/></w:p>' + word_field("FORMDROPDOWN", settings=data)
    markup += word_field('SET client "Petr Holm"')
    document = wordml.sample("Hello").replace(b"</w:body>", f"{markup}</w:body>".encode())
    assert hidden_parts(read(document, "letter.xml")) == FORM | FIELDS


def test_doc() -> None:
    streams = doc.doc_streams(f'\x13HYPERLINK "{LINK}"\x14Open\x15\x13SET client "Petr Holm"\r')
    streams["Data"] = pack("<IH62x", 0, 0x44) + form_field()
    assert hidden_parts(read(packed(streams), "letter.doc")) == FORM | FIELDS


def test_the_link_of_a_shape() -> None:
    link = ole.web_link(LINK)
    options = ole.record(0xF00B, pack("<HI", 0xC382, len(link)), link, instance=1, version=3)
    streams = doc.doc_streams("Hello\r") | {"Data": options}
    assert hidden_parts(read(packed(streams), "letter.doc")) == {"links": LINK_TEXT}


@pytest.mark.parametrize(
    "settings",
    [
        r"{\*\formfield{\fftype2{\*\ffhelptext Ask Olga}{\*\ffl Bo Berg}{\*\ffl Eva Lund}}}",
        rf"{{\*\datafield {form_field().hex()}}}",
    ],
    ids=["words", "binary"],
)
def test_rtf(settings: str) -> None:
    instructions = (f'HYPERLINK "{LINK}"', 'SET client "Petr Holm"', f"FORMDROPDOWN {settings}")
    markup = "".join(rf"{{\field{{\*\fldinst {each}}}{{\fldrslt Hi}}}}" for each in instructions)
    assert hidden_parts(read(rtf_file(markup), "letter.rtf")) == FORM | FIELDS


def test_a_linked_rtf_object_has_only_its_path_and_preview() -> None:
    names = b"".join(map(ole.sized, (b"Excel\0", b"H:\\Bo Berg.xls\0", b"")))
    data, preview = (pack("<II", 0x501, 1) + names).hex(), png_file(300).hex()
    markup = rf"Hi{{\object{{\*\objdata {data}}}{{\result{{\pict {preview}}}}}}}"
    reading = read(rtf_file(markup), "letter.rtf")
    assert reading.parts["links"] == "H:\\Bo Berg.xls\n"
    assert reading.unread == [(Status.NEEDS_OCR, ("picture 1",))]


@pytest.mark.parametrize(
    "choices",
    [
        '<text:drop-down text:help="Ask Olga"><text:label text:value="Bo Berg"/>'
        '<text:label text:value="Eva Lund"/></text:drop-down>',
        '<office:forms><form:listbox form:title="Ask Olga"><form:option form:label="Bo Berg"/>'
        '<form:option form:value="Eva Lund"/></form:listbox></office:forms>',
    ],
    ids=["field", "control"],
)
def test_odt(choices: str) -> None:
    markup = (
        f'<text:p><text:a xlink:href="{LINK}">Open</text:a>{choices}<text:variable-set '
        'text:name="client" text:display="none" office:string-value="Petr Holm"/></text:p>'
        '<text:section><text:section-source xlink:href="../Bo%20Berg.odt"/></text:section>'
    )
    parts = {"links": f"{LINK_TEXT}../Bo Berg.odt\n", "hidden text": "client: Petr Holm\n"}
    assert hidden_parts(read(package("text", markup), "letter.odt")) == FORM | parts


def test_the_preview_of_a_linked_odf_object_is_read() -> None:
    others = {f"ObjectReplacements/Object {number}": png_file(600) for number in (1, 2)}
    data = package("text", "<text:p>Hi</text:p>", others=others | {"Object 1": "Olga"})
    assert read(data, "letter.odt").unread == [(Status.NEEDS_OCR, ("ObjectReplacements/Object 2",))]


def test_pptx() -> None:
    presentation = Presentation()
    slide = presentation.slides.add_slide(presentation.slide_layouts.get_by_name("Title Only"))
    slide.shapes.title.click_action.hyperlink.address = LINK
    parts = unzipped(saved(presentation))
    name = "ppt/slides/slide1.xml"
    parts[name] = parts[name].replace(b"<a:hlinkClick ", b'<a:hlinkClick tooltip="Ask Olga" ')
    expected = {"slide 1 links": LINK_TEXT, "slide 1 prompts": "Ask Olga\n"}
    assert hidden_parts(read(zip_file(parts), "talk.pptx")) == expected


def test_ppt() -> None:
    link = ppt.container(4055, *(ole.record(4026, ole.wide(LINK), instance=n) for n in (0, 1)))
    tooltip = ppt.container(4068, ole.record(4026, ole.wide("Ask Olga")))
    expected = {"slide 1 links": LINK_TEXT, "slide 1 prompts": "Ask Olga\n"}
    assert hidden_parts(read(packed(ppt.ppt_streams(link + tooltip)), "talk.ppt")) == expected
