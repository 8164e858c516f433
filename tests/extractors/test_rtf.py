from struct import pack

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors import PROPERTIES, Place, Status
from tests.extractors.reading import Reading, quick, read
from tests.extractors.samples import doc, ole
from tests.extractors.samples.rtf import rtf_file, sample
from tests.files import png_file


def read_rtf(markup: str) -> Reading:
    return read(rtf_file(markup), "letter.doc")


def test_places() -> None:
    reading = read_rtf(
        r"{\info{\author Bo Berg}{\creatim\yr2024}}{\*\userprops{\propname Client}{\staticval Eva}}"
        r"{\headerf Top\par}{\footer End}{\*\generator Writer}"
        r"Jana Dlou{\deleted Kr\'e1tk\'e1}{\footnote Below}h\'e1{\v on leave}\par"
        r"{\*\atnauthor Bo}{\*\annotation Hm}"
        r"{\shp{\*\shpinst{\sp{\sn fill}{\sv 1}}{\shptxt Boxed}}{\shprslt Boxed}}"
        r"\trowd\intbl Name\cell Phone\cell Town\cell\row"
        r"\intbl Eva\par Berg\cell\cell Lund\cell\row"
        r'\pard{\field{\*\fldinst{HYPERLINK "mailto:jana@example.org"}}{\fldrslt Write}}'
    )
    assert reading.parts == {
        "": "Jana Dlouhá\nWrite\n",
        "table 1": "Name\tPhone\tTown\nEva Berg\t\tLund\n",
        "header": "Top\n",
        "footer": "End\n",
        "footnotes": "Below\n",
        "comments": "Bo\nHm\n",
        "text box": "Boxed\n",
        "tracked deletions": "Krátká\n",
        "hidden text": "on leave\n",
        "links": "jana@example.org\n",
        "properties": "author: Bo Berg\nClient: Eva\n",
    }
    assert reading.place_of("Lund") == Place(part="table 1", spot="C2")
    assert reading.place_of("Client") == PROPERTIES
    assert reading.place_of("Krátká").hidden
    assert (reading.format, reading.gaps) == ("rtf", [])


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (r"{\f1 Dvo\'f8\'e1k} S\'f8ren", "Dvořák Søren"),
        (r"\ansicpg1250\f9 Dvo\'f8\'e1k", "Dvořák"),
        (r"Dvo\u345\'72{\uc0\u225}k", "Dvořák"),
        (r"\uc2 Dvo\u345 rr\'e1k", "Dvořák"),
        (r"\f2\'83]\'83\'8b", "ゾル"),
        ("Dvo\r\nrak \\{a\\\\b\\}", "Dvorak {a\\b}"),
    ],
)
def test_spellings(markup: str, text: str) -> None:
    assert read_rtf(markup).text == f"{text}\n"


@pytest.mark.parametrize(
    ("document", "font", "encoding", "name"),
    [
        (r"\ansi\ansicpg1250", r"\fcharset0", "cp1252", "Åsa Strøm"),
        (r"\ansi\ansicpg1250", r"\fcharset1", "cp1250", "Jiří Dvořák"),
        (r"\ansi", r"\fcharset0\cpg1250", "cp1250", "Jiří Dvořák"),
        (r"\ansi", r"\fcharset77", "mac-roman", "Åsa Strøm"),
        (r"\ansi", r"\fcharset85", "mac-greek", "Νίκος"),
        (r"\ansi", r"\fcharset88", "mac-latin2", "Jiří Dvořák"),
        (r"\ansi", r"\fcharset89", "mac-cyrillic", "Ольга"),
        (r"\mac\ansicpg0", "", "mac-roman", "Åsa Strøm"),
        (r"\pca", "", "cp850", "Åsa Strøm"),
    ],
)
def test_character_sets(document: str, font: str, encoding: str, name: str) -> None:
    text = "".join(rf"\'{byte:02x}" for byte in name.encode(encoding))
    markup = rf"{{\rtf1{document}{{\fonttbl{{\f1{font} Arial;}}}}\f1 {text}}}"
    assert read(markup.encode(), "a.rtf").text == f"{name}\n"


def test_properties_are_in_the_code_page_of_the_document() -> None:
    reading = read_rtf(r"\ansicpg1250{\info{\author Dvo\'f8\'e1k}}S\'f8ren")
    assert reading.parts == {"": "Søren\n", "properties": "author: Dvořák\n"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_saved_by_a_text_editor(encoding: str) -> None:
    assert read(r"{\rtf1 Jiří Dvořák}".encode(encoding), "a.rtf").text == "Jiří Dvořák\n"


@quick
@given(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1))
def test_any_text_comes_back(text: str) -> None:
    assert read(sample(text), "a.rtf").text == f"{text}\n"


def test_pictures_and_objects() -> None:
    def embedded(native: bytes) -> str:
        data = pack("<II", 0x501, 2) + ole.sized(b"Program\0") + bytes(8) + ole.sized(native)
        return rf"{{\object{{\*\objdata {data.hex()}}}{{\result{{\pict {png.hex()}}}}}}}"

    png = png_file(300)
    reading = read_rtf(
        rf"Hello{{\*\shppict{{\pict\pngblip {png.hex()}}}}}{{\nonshppict{{\pict {png.hex()}}}}}"
        rf"{{\pict\pngblip\bin{len(png)} {png.decode('latin-1')}}}"
        + embedded(ole.package("a.txt", b"Jana"))
        + embedded(doc.sample("Växjö"))
    )
    assert reading.unread == [(Status.NEEDS_OCR, (f"picture {number}",)) for number in (1, 2)]
    assert reading.place_of("Jana").members == ("a.txt",)
    assert reading.place_of("Växjö").members == ("object 2",)


def test_the_attributes_of_a_mail_that_was_html() -> None:
    reading = read_rtf(r'Ja{\*\htmltag84 <b\par data-bsn="111222333">}na{\*\htmltag92 </b>&nbsp;}')
    assert reading.parts == {"": "Jana\n", "markup": "bsn: 111222333\n"}


def test_a_cut_document_keeps_its_text() -> None:
    reading = read(rtf_file("Jana Dlouha")[:-1], "a.rtf")
    assert (reading.text, reading.unread) == ("Jana Dlouha\n", [(Status.FAILED, ())])


def test_endless_groups_are_refused() -> None:
    assert read_rtf("{" * 20_000).unread == [(Status.TOO_LARGE, ())]
