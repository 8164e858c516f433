"""The rows of an SQL script are tables, and all else in it is text."""

import gzip
import random
import shutil
import subprocess
from base64 import b64encode
from datetime import date
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.limits import Budget
from extractors.source import Source
from extractors.sql.script import LOOKAHEAD_CHARACTERS
from extractors.sql.statements import Row, segments
from tests.extractors.reading import quick, read
from tests.extractors.sql_dumps import DIALECTS, mysql, postgresql_copy, sqlite
from tests.files import zip_file

NAMES = ["id", "name", "born", "note"]
ROWS = [[1, "Sinéad O'Rourke", date(1984, 3, 9), "C:\\"], [2, "Åsa Öberg", None, "a\nb); -- c"]]
TABLE = "id\tname\tborn\tnote\n1\tSinéad O'Rourke\t1984-03-09\tC:\\\n2\tÅsa Öberg\t\ta b); -- c\n"
ARCHIVE = zip_file({"note.txt": b"Call Hedda Lindqvist"})
FRAGMENTS = [
    *"'\"`(),;\\\n\t $1é", "--", "/*", "*/", "q'[", "N'", "''", "NULL", "0x", "||", "::", "\\.\n",
    "INSERT INTO t VALUES (", "INSERT INTO `t` (a, b) VALUES ('x', 2)", "CREATE TABLE t (", "CAST(",
    "COPY t (a) FROM stdin;\n", "GO\n", "),(",
]  # fmt: skip


def split(data, encoding="utf-8"):
    return list(segments(Source(BytesIO(data), len(data), encoding, Budget(len(data)))))


def tables(reading):
    texts = {}
    for block in reading.blocks:
        if block.headers is not None:
            texts[block.place.sheet] = texts.get(block.place.sheet, "") + block.text
    return texts


def prose(reading):
    return "".join(block.text for block in reading.blocks if block.headers is None)


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("name", ["dump.sql", "backup", "export.bak", "export.csv"])
def test_a_dump_is_a_table_whatever_its_ending(dialect, name):
    reading = read(dialect(NAMES, ROWS), name)
    assert (reading.format, list(tables(reading).values()), reading.gaps) == ("sql", [TABLE], [])
    assert reading.block_with("Åsa").headers == tuple(NAMES)
    assert reading.place_of("Åsa").spot == "B3"


def test_a_compressed_dump_is_a_table():
    assert tables(read(gzip.compress(mysql(NAMES, ROWS)), "nightly.gz")) == {"t1": TABLE}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (mysql(NAMES, ROWS).decode(), "dump.md"),
        ('import db\ndb.run("""\nINSERT INTO t VALUES (1)""")\n', "load.py"),
        ("Insert the card, and\ncreate a table (or two).\n", "readme"),
    ],
)
def test_other_text_stays_as_it_is(text, name):
    reading = read(text.encode(), name)
    assert (reading.format, reading.text) == ("text", text)


@quick
@given(
    st.sampled_from(DIALECTS),
    st.lists(
        st.lists(st.lists(st.sampled_from(FRAGMENTS)).map("".join), min_size=2, max_size=2),
        min_size=1,
    ),
)
def test_any_strings_come_back_as_they_were(dialect, rows):
    encoding = "utf-16" if dialect.__name__ == "sql_server" else "utf-8"
    found = [each for each in split(dialect(["a", "b"], rows), encoding) if isinstance(each, Row)]
    assert [[value.text for value in row.values] for row in found] == rows


@quick
@given(st.lists(st.sampled_from(FRAGMENTS), min_size=10, max_size=60))
def test_no_word_of_any_script_is_lost(fragments):
    words = [f"word{number}x" for number in range(len(fragments))]
    script = "".join(
        f"{fragment}'{word}'," for fragment, word in zip(fragments, words, strict=True)
    )
    assert "".join(each.written for each in split(script.encode())) == script
    text = read(script.encode(), "any.sql").text
    assert [word for word in words if word not in text] == []


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("-1.5e-3", "-1.5e-3"),
        ('"Eva ""E"" Holm"', 'Eva "E" Holm'),
        (r"E'O\'Hara'", "O'Hara"),
        (r"'O\'Hara'", "O'Hara"),
        (r"'HR\new'", r"HR\new"),
        ("q'[O'Hara]'", "O'Hara"),
        ("$x$O'Hara$x$", "O'Hara"),
        ("_utf8mb4'Eva'", "Eva"),
        ("'Eva'::character varying(9)", "Eva"),
        ("N'Eva' + CHAR(32) + N'Holm'", "Eva Holm"),
        ("TO_CLOB('Eva H')\n|| TO_CLOB('olm')", "Eva Holm"),
        (r"replace('Eva\nHolm','\n',char(10))", "Eva Holm"),
        (r"unistr('\00C5sa\u000aHolm')", "Åsa Holm"),
        ("DATE '1984-03-09'", "1984-03-09"),
        ("CONVERT(datetime, '1984-03-09 10:30', 120)", "1984-03-09 10:30"),
        ("CAST(5200.50 AS Decimal(18, 2))", "5200.50"),
        ("CAST(0x770D0B00 AS Date)", "1984-03-09"),
        ("CAST(0x0000781C00000000 AS DateTime)", "1984-03-09"),
        ("X'457661'", "Eva"),
        ("0x00ff17", "0x00ff17"),
        ("ARRAY['Eva', 'Åsa']", "ARRAY['Eva', 'Åsa']"),
        ("(SELECT id FROM u WHERE name = 'Eva')", "(SELECT id FROM u WHERE name = 'Eva')"),
        ("AES_ENCRYPT('Eva', 'key')", "AES_ENCRYPT('Eva', 'key')"),
    ],
)
def test_a_value_is_read_however_it_is_written(written, text):
    reading = read(f"INSERT INTO t (a, b, c) VALUES (1, {written}, 'z');".encode(), "a.sql")
    assert tables(reading) == {"t": f"a\tb\tc\n1\t{text}\tz\n"}


@pytest.mark.parametrize(
    "definitions",
    [
        "key text, pay numeric(8, 2), PRIMARY KEY (key), CONSTRAINT c CHECK (pay > 0)",
        "\n-- who, it's said\n\"key\" text DEFAULT ',', /* a, b */ pay int, UNIQUE KEY u (pay)",
        "[n] [int] IDENTITY(1,1) NOT NULL, [key] [nvarchar](max), [pay] [money]",
    ],
)
def test_columns_are_named_by_the_definition_of_their_table(definitions):
    script = f"CREATE TABLE IF NOT EXISTS hr.Pay ({definitions}); INSERT pay VALUES ('a', 1);"
    assert tables(read(script.encode(), "a.sql")) == {"pay": "key\tpay\na\t1\n"}


def test_the_rows_of_a_table_come_together_whatever_their_order_and_columns():
    script = """INSERT INTO a (id, name) VALUES (1, 'Eva'); INSERT INTO b (id) VALUES (7);
    INSERT OR IGNORE INTO a (town, id) VALUES ('Ede', 2); REPLACE INTO b (id) VALUES (8);"""
    assert tables(read(script.encode(), "a.sql")) == {
        "a": "id\tname\ttown\n1\tEva\n2\t\tEde\n",
        "b": "id\n7\n8\n",
    }


def test_what_is_not_a_row_stays_text_on_its_line():
    script = """-- Asked for by Hedda, who's away
    INSERT INTO t (a, b) VALUES (1, 'x'), -- Ivo left
    (2, /* Jorn */ 'y') ON DUPLICATE KEY UPDATE b = 'Katja';
    UPDATE t SET b = 'Lene';
    CREATE TRIGGER g AFTER INSERT ON t BEGIN INSERT INTO log VALUES (NEW.a, NEW.b, 'Mats'); END;"""
    reading = read(script.encode(), "a.sql")
    assert tables(reading) == {"t": "a\tb\n1\tx\n2\ty\n"}
    lines = {"Hedda": 1, "Ivo": 2, "Jorn": 3, "Katja": 3, "Lene": 4, "Mats": 5}
    assert {name: reading.place_of(name).spot for name in lines} == {
        name: f"line {line}" for name, line in lines.items()
    }


def test_a_script_with_no_rows_is_its_text():
    script = "CREATE TABLE staff (\r\n  name text, -- it's short\r\n  born date\r\n);\r\n"
    assert read(script.encode(), "schema.sql").text == script


def test_a_malformed_or_cut_row_costs_only_itself():
    script = "INSERT INTO t (a, b) VALUES (1,'x'),(2,'O'Hara'),(3,'y'),(4,'Hedda Lind"
    reading = read(script.encode(), "a.sql")
    assert tables(reading) == {"t": "a\tb\n1\tx\n3\ty\n"}
    assert "O'Hara" in prose(reading)
    assert "Hedda Lind" in prose(reading)


@pytest.mark.parametrize("dialect", [mysql, postgresql_copy, sqlite])
def test_a_long_dump_keeps_its_headers_and_counts_its_rows(dialect):
    rows = [[number, f"it's row {number}. " * 40] for number in range(2, 2000)]
    rows[900][1] = "long " * LOOKAHEAD_CHARACTERS + "end"
    reading = read(b"-- filler\n" * 60_000 + dialect(["id", "note"], rows), "a.sql")
    assert tables(reading)["t1"] == "id\tnote\n" + "".join(f"{a}\t{b}\n" for a, b in rows)
    assert prose(reading).count("-- filler\n") == 60_000
    assert reading.place_of("row 1999.").spot == "B1999"
    assert reading.block_with("row 1999.").headers == ("id", "note")


def dump_with(blob):
    return b"-- filler\n" * 2000 + b"INSERT INTO `docs` (id, file) VALUES (1, " + blob + b");"


def as_mysql_string(data):
    for byte, escape in (b"\\", rb"\\"), (b"\0", rb"\0"), (b"'", rb"\'"), (b"\n", rb"\n"):
        data = data.replace(byte, escape)
    return b"_binary '" + data + b"'"


@pytest.mark.parametrize(
    "blob",
    [
        f"0x{ARCHIVE.hex().upper()}".encode(),
        f"X'{ARCHIVE.hex()}'".encode(),
        rf"'\x{ARCHIVE.hex()}'::bytea".encode(),
        f"TO_BLOB(HEXTORAW('{ARCHIVE[:50].hex()}'))||HEXTORAW('{ARCHIVE[50:].hex()}')".encode(),
        b"FROM_BASE64('" + b64encode(ARCHIVE) + b"')",
        as_mysql_string(ARCHIVE),
    ],
    ids=lambda blob: blob[:7].decode(),
)
def test_a_file_in_a_blob_is_a_member(blob):
    reading = read(dump_with(blob), "a.sql")
    assert (reading.place_of("Hedda").members, reading.gaps) == (("docs B2", "note.txt"), [])


def test_raw_bytes_do_not_hide_a_mysql_dump_or_its_encoding():
    blob = b"INSERT INTO `docs` VALUES (1," + as_mysql_string(ARCHIVE) + b");"
    reading = read(mysql(NAMES, ROWS) + blob, "backup")
    assert (tables(reading)["t1"], "Hedda" in reading.text) == (TABLE, True)


def test_raw_bytes_that_are_more_than_a_key_leave_a_gap():
    key, cipher = (random.Random(0).randbytes(size) for size in (16, 2000))
    with_key, with_cipher = (
        read(dump_with(as_mysql_string(each)), "a.sql") for each in (key, cipher)
    )
    assert (tables(with_key), with_key.gaps) == ({"docs": f"id\tfile\n1\t0x{key.hex()}\n"}, [])
    assert [gap.place.sheet for gap in with_cipher.gaps] == ["docs"]


@pytest.mark.skipif(not shutil.which("sqlite3"), reason="needs the sqlite3 command")
def test_what_the_sqlite3_command_writes():
    script = sqlite(NAMES, ROWS) + b"\n.dump\n"
    dump = subprocess.run(["sqlite3"], input=script, capture_output=True, check=True)
    assert tables(read(dump.stdout, "backup")) == {"t1": TABLE}


@pytest.mark.parametrize(
    "head",
    [b"-- MySQL dump 10.13\nSET NAMES utf8;", b"/*!50503 SET character_set_client = utf8 */;"],
)
def test_a_blob_in_which_mysql_escapes_high_bytes(head):
    escapes = {0: rb"\0", 10: rb"\n", 13: rb"\r", 26: rb"\Z", 39: rb"\'", 92: rb"\\"}
    escapes |= {byte: bytes([92, byte]) for byte in range(0xC2, 0xF8)}
    blob = b"".join(escapes.get(byte, bytes([byte])) for byte in gzip.compress(ARCHIVE, mtime=0))
    reading = read(head + b"\nINSERT INTO `t` VALUES (1,_binary '" + blob + b"');\n", "dump")
    assert ("Hedda Lindqvist" in reading.text, reading.gaps) == (True, [])


def test_tables_of_one_name_in_two_schemas_keep_their_columns():
    script = """CREATE TABLE hr.list (name text, born date);
        CREATE TABLE shop.list (item text, due date);
        INSERT INTO hr.list VALUES ('Åsa', '1984-03-09'); INSERT INTO list VALUES ('Tea', NULL);"""
    reading = read(script.encode(), "dump.sql")
    assert reading.block_with("Åsa").headers == ("name", "born")
    assert reading.block_with("Tea").headers == ("item", "due")
