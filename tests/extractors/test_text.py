import tracemalloc
from io import BytesIO
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors import BLOCK_CHARACTERS, Block, Place, Status, extract, locate, text_blocks
from tests.extractors.reading import quick, read

CZECH = "Nájemce Jiří Dvořák bydlí v Českých Budějovicích a platí včas.\r\n"
SWEDISH = "Hyresgästen Åsa Öberg bor i Malmö och är född i Växjö.\r\n"

pieces = st.sampled_from(["Žofie", " ", "\n", "\r\n", "\r", "😀", "\t", "x" * 5333, "y" * 15_999])
texts = st.lists(pieces, max_size=20).map("".join)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(CZECH, name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1250")]
    + [(SWEDISH, name) for name in ("utf-8", "utf-16-le", "cp1252")],
)
def test_any_usual_encoding_gives_the_same_text(text: str, encoding: str) -> None:
    assert read(text.encode(encoding), "note.txt").text == text


@pytest.mark.parametrize(
    "text",
    [
        "Åsa",
        "Říha",
        "é",
        "MZ ČR sděluje",
        "OTTO Berg",
        "tel +420-777 ~{ab~}",
        "\x1b[31mÅsa\x1b[0m\n",
        "<html><p>Jiří</p></html>",
        "From: Jana\nTo: Petr\nSubject: Klíče\nDate: today\n\nPod rohožkou.",
    ],
)
def test_short_utf8_is_unchanged(text: str) -> None:
    assert read(text.encode(), "note.txt").text == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1250"])
@pytest.mark.parametrize("padding", [127, 40_000, 64_130, 900_000])
def test_first_accent_may_come_late(encoding: str, padding: int) -> None:
    text = ("all is well\n" * padding)[:padding] + CZECH
    assert read(text.encode(encoding), "server.log").text.endswith(CZECH)


@quick
@given(texts)
def test_blocks_are_bounded_and_join_to_the_content(text: str) -> None:
    blocks = read(text.encode(), "note.txt").blocks
    assert blocks == list(text_blocks(text))
    assert "".join(block.text for block in blocks) == text
    assert all(0 < len(block.text) <= BLOCK_CHARACTERS for block in blocks)


@quick
@given(texts)
def test_lines_are_numbered_as_in_an_editor(text: str) -> None:
    *_, last = text_blocks(text + "!")
    [place] = locate(last, [len(last.text) - 1])
    assert place.spot == f"line {len((text + '!').splitlines())}"


def test_an_endless_line_is_cut_between_words() -> None:
    assert all(block.text.endswith("Dlouhá ") for block in text_blocks("Dlouhá " * 9000))


def test_lone_surrogates_are_replaced_in_place() -> None:
    assert [block.text for block in text_blocks("a\ud800b")] == ["a\ufffdb"]


def test_a_block_without_lines_has_no_spots() -> None:
    page = Place(part="page 2")
    assert list(locate(Block("a\nb\n", page), [0, 2])) == [page, page]


@pytest.mark.parametrize("name", ["big.txt", "big.csv"])
def test_memory_does_not_grow_with_the_file(name: str) -> None:
    line = "Jiří Dvořák;" + "note " * 100 + "\n"
    read(line.encode(), name)  # loads what is imported lazily
    file = BytesIO(line.encode() * 12_000)
    tracemalloc.start()
    size = sum(len(block.text) for block in extract(file, name).items)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert size == len(line) * 12_000
    assert peak < size / 3


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (SWEDISH, "mac-roman"),
        (CZECH, "mac-latin2"),
        (CZECH, "cp852"),
        ("The tenant Olga Brandt was born on 9 March 1984, and pays on time.\n", "cp500"),
        ("Арендатор Ольга Петрова живёт в Москве и платит вовремя.\n", "cp1251"),
    ],
)
def test_older_computers_encodings(text: str, encoding: str) -> None:
    reading = read((text * 3).encode(encoding), "note.txt")
    assert (reading.text, reading.gaps) == (text * 3, [])


@pytest.mark.parametrize("text", ["\x1b[31mfailed\x1b[0m: Olga\n" * 9, "a;b\r\n1;2\r\n\x1a"])
def test_terminal_codes_are_text(text: str) -> None:
    reading = read(text.encode(), "job.log")
    assert (reading.text, reading.gaps) == (text, [])


@quick
@given(st.randoms(use_true_random=True), st.sampled_from([0, 32, 128]), st.integers(400, 20_000))
def test_bytes_that_are_no_language_are_not_read_as_text(chance, lowest: int, size: int) -> None:
    reading = read(bytes(chance.randrange(lowest, 256) for _ in range(size)), "data.txt")
    assert (reading.text, reading.unread) == ("", [(Status.UNSUPPORTED, ())])


@pytest.mark.parametrize("name", ["setup.sh", "export.csv"])
def test_binary_data_after_text_is_a_gap(name: str) -> None:
    reading = read(b"echo,unpacking\n" * 20_000 + Random(1).randbytes(40_000), name)
    assert reading.text.startswith("echo")
    assert reading.unread == [(Status.UNSUPPORTED, ())]


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["Hrubá Žofie", "Šťastný Vít", "Černá Růžena"], "cp1250"),
        (["BJÖRK PÄR", "LÖVGREN ÅSA", "SJÖ MÄRTA"], "cp1252"),
    ],
)
def test_a_table_of_mostly_numbers_is_not_taken_for_another_script(
    names: list[str], encoding: str
) -> None:
    text = "".join(f"{7**row:012}{names[row % 3]:40}{3**row:09}\r\n" for row in range(12))
    got = read(text.encode(encoding), "export.dat").text  # so few words may leave an accent wrong
    assert all(name.encode("ascii", "replace") in got.encode("ascii", "replace") for name in names)


def test_a_page_that_declares_latin_1_is_in_the_windows_code_page() -> None:
    page = '<html><meta charset="iso-8859-1"><p>Žofie Šimáková'
    assert "Žofie Šimáková" in read(page.encode("cp1252"), "a.html").text
