import errno
from io import BytesIO
from itertools import pairwise

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from hypothesis import given, settings
from hypothesis import strategies as st

from extractors import Status
from extractors.blocks import Place
from extractors.failures import UnreadableError
from extractors.rewriting import rewrite
from extractors.rewriting.passages import Slot, edit_passages, prose, text_in
from tests.extractors.rewriting.copies import (
    copy_of,
    editor,
    leftovers,
    members,
    png,
    reasons,
    zipped,
)

RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:v="urn:schemas-microsoft-com:vml" xmlns:o="urn:schemas-microsoft-com:office:office" '
    f'xmlns:x="urn:unknown" xmlns:r="{RELATIONS}"'
)


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def field(*codes, result="here"):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    code = "".join(f"<w:r><w:instrText>{each}</w:instrText></w:r>" for each in codes)
    return begin + code + separate + run(result) + end


HIDING_PLACES = {
    "deletion": '<w:del w:id="1" w:author="jdlo42"><w:r><w:delText>Ja</w:delText></w:r></w:del>'
    '<w:del w:id="2" w:author="jdlo42"><w:r><w:delText>na</w:delText></w:r></w:del>',
    "insertion": f'{run("Ja")}<w:ins w:id="3" w:author="Jana Dlouhá">{run("na")}</w:ins>',
    "hidden run": "<w:r><w:rPr><w:vanish/></w:rPr><w:t>Jana</w:t></w:r>",
    "text box": '<w:r><w:pict><v:shape alt="Jana" o:gfxdata="jana" style="width:99pt;height:30pt">'
    f"<v:textbox><w:txbxContent><w:p>{run('Jana')}</w:p></w:txbxContent></v:textbox>"
    "</v:shape></w:pict></w:r>",
    "watermark": '<w:r><w:pict><v:shape><v:textpath string="Jana"/></v:shape></w:pict></w:r>',
    "split link field": field(' HYPERLINK "mailto:ja', 'na@example.org" '),
    "link on a name": field(' HYPERLINK "https://example.org/jdlo42" ', result="Jana"),
    "link to a disk": field(' HYPERLINK "file:///home/jdlo42/cv.doc" '),
    "index entry": field(' XE "Dlou', 'há" '),
    "add-in": field(" ADDIN jdlo42 "),
    "simple field": f'<w:fldSimple w:instr=" QUOTE Jana ">{run("Jana")}</w:fldSimple>',
    "bookmark": '<w:bookmarkStart w:id="9" w:name="Jana_Dlouha"/><w:bookmarkEnd w:id="9"/>'
    + field(" REF Jana_Dlouha \\h "),
    "list": '<w:sdt><w:sdtPr><w:alias w:val="Jana"/><w:dropDownList><w:listItem w:value="Dlouhá"/>'
    f"</w:dropDownList></w:sdtPr><w:sdtContent>{run('Jana')}</w:sdtContent></w:sdt>",
    "unknown markup": '<x:note>jdlo42</x:note><w:r x:by="jdlo42"><w:t>text</w:t></w:r>',
}


def saved(document):
    out = BytesIO()
    document.save(out)
    return out.getvalue()


def add_markup(document, markup):
    document.element.body.insert(-1, parse_xml(f"<w:p {NAMESPACES}>{markup}</w:p>"))


def add_part(document, name, kind, content):
    part = Part(PackURI(name), "application/xml", content.encode(), document.part.package)
    document.part.relate_to(part, f"{RELATIONS}/{kind}")


def letter():
    document = docx.Document()
    document.core_properties.author = "jdlo42"
    document.core_properties.title = "About Jana"
    style = document.styles.add_style("Jana Dlouhá", WD_STYLE_TYPE.PARAGRAPH)
    paragraph = document.add_paragraph("Dear ", style)
    paragraph.add_run("Ja").bold = True
    paragraph.add_run("na Dlou")
    paragraph.add_run("há, welcome.").italic = True
    document.add_comment(paragraph.runs, "Ask Jana", author="Peter Quill", initials="jdlo42")
    document.sections[0].header.paragraphs[0].text = "Jana"
    document.sections[0].footer.paragraphs[0].text = "Dlouhá"
    grid = document.add_table(2, 2, "Table Grid")
    texts = iter(["Name", "Born", "Jana", "9.3.1984"])
    for cell in (cell for row in grid.rows for cell in row.cells):
        cell.text = next(texts)
    document.add_picture(png())
    link = document.part.relate_to("mailto:jana@example.org", f"{RELATIONS}/hyperlink", True)
    add_markup(document, f'<w:hyperlink r:id="{link}" w:tooltip="Jana">{run("mail")}</w:hyperlink>')
    note = f'<w:footnote w:id="2"><w:p>{run("Jana")}</w:p></w:footnote>'
    add_part(
        document, "/word/jana.xml", "footnotes", f"<w:footnotes {NAMESPACES}>{note}</w:footnotes>"
    )
    add_part(document, "/customXml/item9.xml", "customXml", "<by>jdlo42</by>")
    add_part(document, "/word/people.xml", "people", "<people>jdlo42</people>")
    add_part(document, "/word/new.xml", "notYetInvented", "<by>jdlo42</by>")
    for markup in HIDING_PLACES.values():
        add_markup(document, markup)
    return saved(document)


@pytest.fixture(scope="module")
def copy():
    return copy_of(zipped({**members(letter()), "stray.txt": "jdlo42"}), "letter.docx")


def test_no_part_holds_an_original(copy):
    assert leftovers(copy[0]) == set()


def test_a_name_split_over_runs_takes_the_looks_of_its_first_letter(copy):
    paragraph = docx.Document(BytesIO(copy[0])).paragraphs[0]
    runs = [(run.text, run.bold, run.italic) for run in paragraph.runs if run.text]
    assert runs == [("Dear ", None, None), ("Eva Řezáčová", True, None), (", welcome.", None, True)]
    assert paragraph.style.name == "Eva Řezáčová"


def test_what_can_be_cleaned_stays(copy):
    document = docx.Document(BytesIO(copy[0]))
    [comment] = document.comments
    assert (comment.author, comment.text) == ("<PERSON-2>", "Ask Eva")
    assert document.core_properties.title == "About Eva"
    assert document.sections[0].footer.paragraphs[0].text == "Řezáčová"
    assert document.tables[0].cell(1, 1).text == "21.4.1984"
    assert b"mailto:eva@example.com" in members(copy[0])["word/_rels/document.xml.rels"]
    body = members(copy[0])["word/document.xml"]
    assert b'w:name="_Ref1"' in body and b"REF _Ref1 " in body


def test_what_cannot_be_cleaned_is_reported(copy):
    assert reasons(copy[1]) == {
        *("a picture", "a thumbnail", "custom data", "a part of an unknown kind"),
        "a field, except for its result",
    }
    assert not docx.Document(BytesIO(copy[0])).inline_shapes


def test_the_editor_sees_a_table_under_its_headers():
    seen = []
    copy_of(letter(), "letter.docx", editor=lambda blocks: (seen.append(b) or [] for b in blocks))
    assert [block.text for block in seen if block.headers == ("Name", "Born")] == [
        "Jana \t9.3.1984 \n"
    ]


def test_a_damaged_document_gets_no_copy():
    parts = members(letter())
    parts["word/document.xml"] = parts["word/document.xml"][:-200]
    with pytest.raises(UnreadableError) as raised:
        copy_of(zipped(parts), "letter.docx")
    assert raised.value.status == Status.FAILED


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.sampled_from(["Jana", "Jana Dlouhá", " ", "-", "a", "\t", "\n"])).map("".join),
    st.lists(st.integers(0, 40)),
)
def test_the_result_does_not_depend_on_where_runs_end(text, cuts):
    ends = sorted([0, *cuts, len(text)])
    runs = [Slot(text[start:end]) for start, end in pairwise(ends)]
    edit_passages([prose([runs], Place())], editor)
    assert text_in(runs) == text.replace("Jana", "Eva").replace("Dlouhá", "Řezáčová")


def test_a_full_disk_is_not_blamed_on_the_document():
    class FullDisk(BytesIO):
        def write(self, data):
            if not self.tell():
                self.seek(1)
                raise OSError(errno.ENOSPC, "full")
            return super().write(data)

    with pytest.raises(OSError, match="full"):
        rewrite(BytesIO(letter()), "letter.docx", FullDisk(), False, editor)
