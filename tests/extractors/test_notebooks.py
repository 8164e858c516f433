import json
from base64 import b64encode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors import Status
from tests.extractors.damage import sample_file
from tests.extractors.reading import quick, read
from tests.extractors.samples.notebook import (
    code_cell,
    notebook_file,
    people_as_html,
    people_as_printed,
    printed_frame,
    result,
)
from tests.files import png_file

ROWS = [
    {"full name": "Eva Lind", "born": "1984-03-09", "town": "Kings Lynn"},
    {"full name": "Bo Ek", "born": "1979-11-30", "town": "Ely"},
]
TABLE = "0\tEva Lind\t1984-03-09\tKings Lynn\n1\tBo Ek\t1979-11-30\tEly\n"


def test_a_source_reads_as_it_was_typed():
    code = 'connect(\n    user="eva",\n    password="Skiff#31",\n)'
    reading = read(notebook_file(code_cell("pass"), code_cell(code)), "load.ipynb")
    assert reading.parts["cell 2"].strip() == code
    assert reading.place_of("Skiff").spot == "line 3"


@pytest.mark.parametrize("notebook", [people_as_html, people_as_printed])
def test_a_frame_is_read_once_as_a_table(notebook):
    reading = read(notebook(ROWS), "staff.ipynb")
    block = reading.block_with("Eva Lind")
    assert (block.headers, block.text) == (("", *ROWS[0]), TABLE)
    assert reading.text.count("Eva Lind") == 1


def test_the_parts_of_a_wide_frame_are_joined():
    printed = (
        "  full name        born  \\\n0  Eva Lind  1984-03-09   \n1     Bo Ek  1979-11-30   \n\n"
        "         town  \n0  Kings Lynn  \n1         Ely  \n\n[2 rows x 3 columns]"
    )
    reading = read(notebook_file(code_cell("", result({"text/plain": printed}))), "a.ipynb")
    assert reading.block_with("Eva Lind").text == TABLE
    assert "[2 rows x 3 columns]" in reading.text


@quick
@given(st.lists(st.sampled_from([printed_frame(ROWS), "", "  a  b", "0  1  2", "Done.", " x \\"])))
def test_no_printed_word_is_lost(lines):
    printed = "\n".join(lines)
    reading = read(notebook_file(code_cell("", result({"text/plain": printed}))), "a.ipynb")
    assert set(printed.split()) - {"\\"} <= set(reading.text.split())


def test_errors_metadata_and_other_forms_are_read():
    error = {
        "output_type": "error",
        "evalue": "no Ek",
        "traceback": ["\x1b[31mKeyError\x1b[0m: Bo"],
    }
    forms = {"text/html": "<b>Map</b>", "text/plain": "Eva", "application/geo+json": {"at": "Ely"}}
    cell = code_cell("show()", error, result(forms)) | {"metadata": {"user": {"name": "Per Berg"}}}
    reading = read(notebook_file(cell, authors=[{"name": "Åsa Öberg"}]), "a.ipynb")
    for text in ("KeyError: Bo", "no Ek", "Map", "Eva", "Ely", "Per Berg", "Åsa Öberg"):
        assert text in reading.text
    assert reading.place_of("Per Berg").hidden


def test_pictures_and_attachments_are_members():
    picture = result({"image/png": b64encode(png_file(600)).decode() + "\n"})
    attached = {"a.pdf": {"application/pdf": b64encode(sample_file("pdf", "Dear Eva")).decode()}}
    note = {"cell_type": "markdown", "source": "See this", "attachments": attached}
    reading = read(notebook_file(code_cell("plot()", picture), note), "a.ipynb")
    assert reading.unread == [(Status.NEEDS_OCR, ("cell 1 output",))]
    assert "Dear Eva" in reading.text


def test_version_3_is_read():
    output = {"output_type": "pyout", "text": printed_frame(ROWS).splitlines(keepends=True)}
    cell = {"cell_type": "code", "input": ["a = 1\n", "frame"], "outputs": [output]}
    reading = read(json.dumps({"nbformat": 3, "worksheets": [{"cells": [cell]}]}).encode(), "old")
    assert reading.parts["cell 1"].strip() == "a = 1\nframe"
    assert reading.block_with("Eva Lind").text == TABLE


def test_a_cut_notebook_gives_its_text_and_a_gap():
    reading = read(notebook_file(code_cell("print('Eva Lind')"))[:-20], "a.ipynb")
    assert "Eva Lind" in reading.text
    assert reading.unread == [(Status.FAILED, ())]
