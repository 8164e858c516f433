"""Every format, cut and corrupted, and every limit: each gets a status, and nothing crashes."""

import bz2
import gzip
import json
import lzma
import os
import random
import struct
import subprocess
import sys
import zlib
from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import pytest

from extractors.limits import (
    ALWAYS_UNPACKED_BYTES,
    MAX_MEMBERS,
    MAX_NESTING,
    MAX_ROW_CHARACTERS,
    MAX_VALUE_CHARACTERS,
    MIB,
)
from tests.extractors.damage import corrupted, sample_file, sample_formats
from tests.extractors.opendocument import cell, package, row, table
from tests.extractors.samples.parquet import parquet_file
from tests.extractors.samples.spreadsheetml import workbook
from tests.extractors.samples.tar import tar_file
from tests.files import png_file, unzipped, xlsx_file, zip_file

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are those of Linux")

TEXT = "Åsa Öberg " + " ".join(f"note{number}" for number in range(40))
FORMATS = sample_formats()
CUTS = (0.2, 0.5, 0.9)
CORRUPTIONS = 20
WITHOUT_END_MARK = {"csv", "eml", "html", "ldif", "mbox", "sql", "text"}
WITHOUT_END_MARK |= {"bank_file", "fixed_width", "yaml"}


class Outcome(NamedTuple):
    characters: int
    statuses: list[str]


def read_capped(files: Mapping[str, bytes], folder: Path) -> dict[str, Outcome]:
    drive, temporary = folder / "drive", folder / "temporary"
    drive.mkdir()
    temporary.mkdir()
    for name, data in files.items():
        (drive / name).write_bytes(data)
    child = subprocess.run(
        [sys.executable, "-m", "tests.extractors.damage", drive],
        capture_output=True,
        text=True,
        cwd=Path(__file__).parents[2],
        env={**os.environ, "TMPDIR": str(temporary), "OPENBLAS_NUM_THREADS": "1"},
        timeout=600,
    )
    assert child.returncode == 0, child.stderr[-3000:]
    assert {path.name for path in drive.iterdir()} == set(files)
    assert not list(temporary.iterdir())
    return {name: Outcome(*rest) for name, *rest in map(json.loads, child.stdout.splitlines())}


@pytest.fixture(scope="module")
def damaged(tmp_path_factory: pytest.TempPathFactory) -> dict[str, Outcome]:
    files = {}
    for format in FORMATS:
        data, chance = sample_file(format, TEXT), random.Random(format)
        files[f"whole.{format}"] = data
        for share in CUTS:
            files[f"cut-{share}.{format}"] = data[: int(len(data) * share)]
        for number in range(CORRUPTIONS):
            files[f"corrupt-{number}.{format}"] = corrupted(data, chance)
            files[f"short-{number}.{format}"] = data[: chance.randrange(len(data))]
    return read_capped(files, tmp_path_factory.mktemp("damaged"))


@pytest.mark.parametrize("format", FORMATS)
def test_every_damaged_file_gets_an_outcome(damaged: dict[str, Outcome], format: str) -> None:
    assert sum(name.endswith(f".{format}") for name in damaged) == 1 + len(CUTS) + 2 * CORRUPTIONS
    assert set(damaged[f"whole.{format}"].statuses) <= {"needs_ocr"}


@pytest.mark.parametrize("format", sorted(set(FORMATS) - WITHOUT_END_MARK))
def test_a_cut_file_never_looks_whole(damaged: dict[str, Outcome], format: str) -> None:
    assert all(damaged[f"cut-{share}.{format}"].statuses for share in CUTS)


def nested(levels: int) -> bytes:
    return gzip.compress(nested(levels - 1)) if levels else b"Hello"


def repeated(compress: Callable[[bytes], bytes]) -> bytes:
    """A gigabyte, as many streams in a row."""
    return compress(b"a " * (2 * MIB)) * 256


def sheet(*rows: str) -> bytes:
    return package("spreadsheet", table("Sheet", *rows))


def far_cells() -> bytes:
    parts = unzipped(xlsx_file({"Sheet": [("Hello", "Bye")]}))
    name = "xl/worksheets/sheet1.xml"
    far = b'<row><c r="XFD"><v>1</v></c></row>' * 2000 + b"</sheetData>"
    return zip_file({**parts, name: parts[name].replace(b"</sheetData>", far)})


def vast_picture() -> bytes:
    data = png_file()
    header = b"IHDR" + struct.pack(">II", 60_000, 60_000) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def repeated_value() -> bytes:
    import pyarrow

    indices = pyarrow.array([0] * 5000)
    column = pyarrow.DictionaryArray.from_arrays(indices, ["a " * 50_000])
    return parquet_file({"note": column}, store_schema=False)


def laughs() -> bytes:
    entities = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 12))
    return f'<?xml version="1.0"?><!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a>&e11;</a>'.encode()


BOMB = b"a" * (ALWAYS_UNPACKED_BYTES + 1)
MANY = 'table:number-{}-repeated="{}"'.format
PAST_A_LIMIT: dict[str, Callable[[], bytes]] = {
    "nesting.gz": lambda: nested(MAX_NESTING + 1),
    "members.zip": lambda: zip_file(dict.fromkeys(map(str, range(MAX_MEMBERS + 1)), b"")),
    "unpacked.zip": lambda: zip_file({"a.txt": BOMB}),
    "unpacked.7z": lambda: import_module("tests.extractors.samples.7z").archive_file({"a": BOMB}),
    "unpacked.tgz": lambda: gzip.compress(tar_file({"a.txt": BOMB})),
    "unpacked.gz": lambda: repeated(gzip.compress),
    "unpacked.bz2": lambda: repeated(bz2.compress),
    "unpacked.xz": lambda: repeated(lambda data: lzma.compress(data, preset=0)),
    "unpacked.parquet": repeated_value,
    "rows.ods": lambda: sheet(row("a", attributes=MANY("rows", 10**9))),
    "columns.ods": lambda: sheet(row(cell("a", MANY("columns", 10**9)))),
    "cells.ods": lambda: sheet(row(cell("a" * MIB, MANY("columns", 16_000)))),
    "cells.xlsx": far_cells,
    "rows.xml": lambda: workbook('<Row ss:Index="999999999"/>'),
    "row.csv": lambda: b"a" * (MAX_ROW_CHARACTERS + 1),
    "value.json": lambda: b'{"a": "' + b"a " * (MAX_VALUE_CHARACTERS // 2 + 1),
    "depth.json": lambda: b"[" * MIB,
    "depth.xml": lambda: b"<a>" * MIB,
}


@pytest.fixture(scope="module")
def outsize(tmp_path_factory: pytest.TempPathFactory) -> dict[str, Outcome]:
    files = {name: build() for name, build in PAST_A_LIMIT.items()}
    files |= {"laughs.xml": laughs(), "pixels.png": vast_picture()}
    folder = tmp_path_factory.mktemp("outsize")
    outcomes = read_capped(files, folder)
    for name in files:
        (folder / "drive" / name).unlink()
    return outcomes


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_past_a_limit_a_file_is_too_large(outsize: dict[str, Outcome], name: str) -> None:
    assert "too_large" in outsize[name].statuses
    assert outsize[name].characters <= 1.01 * ALWAYS_UNPACKED_BYTES


def test_entities_are_not_expanded(outsize: dict[str, Outcome]) -> None:
    assert 0 < outsize["laughs.xml"].characters < len(laughs())


def test_a_vast_picture_is_not_decoded(outsize: dict[str, Outcome]) -> None:
    assert outsize["pixels.png"].statuses in (["needs_ocr"], ["too_large"])
