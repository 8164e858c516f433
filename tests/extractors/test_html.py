from base64 import b64encode

import pytest

from extractors import Status
from tests.extractors.reading import Reading, read
from tests.files import png_file


def read_html(markup: str) -> Reading:
    return read(markup.encode(), "page.html")


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>Ji<b>&#345;í</b>\n  Mal&yacute;</p><p>Brno<br>CZ", "Jiří Malý\nBrno\nCZ\n"),
        ("<style>p {color: red}</style><p hidden>Hidden", "Hidden\n"),
        ("<pre>one\ntwo</pre>", "one\ntwo\n"),
        ("<p>Name:<input value='Åsa'>", "Name: Åsa\n"),
        ("<html><body>Letter</body></html><p>Disclaimer", "Letter\nDisclaimer\n"),
        ("<table><tr><td><p>Dear Åsa<p>Hello<tr><td>Bye</table>", "Dear Åsa\nHello\nBye\n"),
        ("<div><font>" * 3000 + "Deep", "Deep\n"),
    ],
    ids=lambda value: value[:20],
)
def test_text_as_shown(markup: str, text: str) -> None:
    reading = read_html(markup)
    assert (reading.text, reading.gaps) == (text, [])


def test_what_is_not_shown_has_its_own_place() -> None:
    reading = read_html("<a href='mailto:a@example.org'>Us</a><!-- Ask Åsa --><script>x=1</script>")
    assert reading.parts == {"": "Us\n", "markup": "a@example.org\nAsk Åsa\nx=1\n"}


def test_declared_encoding() -> None:
    markup = "<html><meta charset='windows-1250'><p>Šťastný"
    assert read(markup.encode("cp1250"), "page").text == "Šťastný\n"


def test_merged_and_nested_tables_keep_their_columns() -> None:
    reading = read_html(
        "<table><tr><th>Team<th>Name<th>Town"
        "<tr><td rowspan=2>Sales<td colspan=2>Nobody"
        "<tr><td>Åsa<td>Växjö<table><tr><td>1<td>2</table></table>"
    )
    assert reading.parts == {
        "table 1": "Team\tName\tTown\nSales\tNobody\t\n\tÅsa\tVäxjö\n",
        "table 2": "1\t2\n",
    }
    assert reading.block_with("Åsa").headers == ("Team", "Name", "Town")


def test_a_large_picture_in_the_page_needs_ocr() -> None:
    images = (b64encode(png_file(side)).decode() for side in (16, 300))
    markup = "".join(f"<p>See<img src='data:image/png;base64,{image}'>" for image in images)
    assert read_html(markup).unread == [(Status.NEEDS_OCR, ("inline file 2",))]


def test_what_a_browser_does_not_show_is_hidden() -> None:
    page = (
        '<html><meta name="Author" content="Eva"><script src="a.js"/><p>Jana'
        '<div style="display: none"><p>Petr<br>Novák</div><input type=hidden value=Olga>'
        "<!-- Ivan --><p>Hana"
    )
    reading = read(page.encode(), "page.html")
    hidden = {name: reading.place_of(name).hidden for name in ("Novák", "Olga", "Ivan", "Eva")}
    assert all(hidden.values())
    assert reading.parts[""] == "Jana\nHana\n"
    assert reading.parts["properties"] == "author: Eva\n"


@pytest.mark.parametrize(
    ("markup", "line"),
    [
        ('<div data-name="Åsa Öberg" data-bsn="111222333">', "name: Åsa Öberg; bsn: 111222333"),
        (
            '<staff surname="Öberg" date-of-birth=1984-03-09>',
            "surname: Öberg; date_of_birth: 1984-03-09",
        ),
        (
            '<img title="Åsa" alt="At home" src="photos/%C3%85sa.jpg">',
            "Åsa; At home; photos/Åsa.jpg",
        ),
        (
            '<a href="https://example.org/?bsn=111222333">',
            "https://example.org/?bsn=111222333 bsn: 111222333",
        ),
        ('<meta property="profile:bsn" content="111222333">', "profile_bsn: 111222333"),
        ('<input type="hidden" name="staff[bsn]" value="111222333">', "staff_bsn: 111222333"),
        ('<input placeholder="Åsa" aria-label="First name">', "Åsa; First name"),
        ('<select name="bsn"><option value="111222333">', "bsn: 111222333"),
        ("<b onclick=\"show('Åsa')\">", "onclick: show('Åsa')"),
        ('<select name="faith"><option value="Quaker">', "value: Quaker"),
        ('<select name="faith"><option value="Quaker" selected>', "faith: Quaker"),
        ('<tr id="111222333">', "id: 111222333"),
        ("<b title=Åsa 111222333>", "Åsa; 111222333"),
        ("<asa@example.org>", "asa@example.org"),
        ('<svg><path d="M 1 2" data-owner="Åsa"/></svg>', "owner: Åsa"),
    ],
)
def test_attributes_are_hidden_text_after_their_names(markup: str, line: str) -> None:
    reading = read_html(f"<html>{markup}")
    assert [(block.text, block.place.hidden) for block in reading.blocks] == [(f"{line}\n", True)]


def test_presentation_is_not_read() -> None:
    reading = read_html(
        '<html lang="en"><meta name="viewport" content="width=device-width">'
        '<p id="intro" class="lead wide" style="color: red" aria-hidden="true" data-open="false">'
        '<svg viewBox="0 0 24 24"><path d="M 4111 1111 1111 1111" fill="#fff"/></svg>'
        '<a href="#top" target="_blank"><font face="Arial" color="navy">Hello'
    )
    assert reading.text == "Hello\n"


@pytest.mark.parametrize(
    ("end", "text"),
    [
        ('<p data-name="Åsa" data-bsn="111222333', "name: Åsa; bsn: 111222333"),
        ("<p data-name='Åsa > Bo", "name: Åsa > Bo"),
        ("<p data-bsn=111222333", "bsn: 111222333"),
        ('<p data-bsn="111222333" ', "bsn: 111222333"),
        ('<p data-bsn="111222333"', "bsn: 111222333"),
        ("<see number 111222333", "see number 111222333"),
        ("<!-- Ask Åsa", "Ask Åsa"),
        ("<script>call('Åsa'", "call('Åsa'"),
        ("<textarea>Åsa", "Åsa"),
    ],
)
def test_a_page_that_is_cut_keeps_its_end(end: str, text: str) -> None:
    assert read_html(f"<html><p>Staff</p>{end}").text == f"Staff\n{text}\n"


def test_a_page_within_an_attribute_is_a_member() -> None:
    reading = read_html(
        '<html><iframe srcdoc="&lt;p&gt;Åsa"></iframe><a href="data:text/plain,Bo%20Berg">Save</a>'
    )
    assert reading.place_of("Åsa").members == ("inline file 1",)
    assert reading.place_of("Bo Berg").members == ("inline file 2",)
