"""DICOM files."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageDraw

from extractors import Block, Status, extract, installed_extras
from tests.extractors.damage import sample_file
from tests.extractors.reading import read
from tests.extractors.samples.dicom import dataset, dicom_file

needs_ocr = pytest.mark.skipif("ocr" not in installed_extras(), reason="needs the ocr extra")


def scan(*frames: str) -> bytes:
    pictures = [Image.new("L", (480, 120)) for _ in frames]
    for picture, text in zip(pictures, frames, strict=True):
        ImageDraw.Draw(picture).text((10, 40), text, fill=255, font_size=28)
    made = dataset(PatientID="P4471")
    made.set_pixel_data(np.stack(pictures).squeeze().astype(np.uint16) * 16, "MONOCHROME2", 12)
    return dicom_file(made)


def test_attributes_are_fields_of_the_party_or_study_that_they_describe() -> None:
    made = dataset(
        StudyDescription="Left knee",
        Modality="MR",
        ReferringPhysicianName="Lenz^Otto^^Dr",
        InstitutionAddress="Kade 4, Ede",
        PatientName="Dvořáková^Růžena",
        PatientBirthDate="19810417",
        SliceThickness=2,
    )
    reading = read(dicom_file(made), "IM0001")
    [block] = reading.blocks
    assert [
        (each.group.name, each.name, block.text[each.start : each.end]) for each in block.fields
    ] == [
        ("patient", "name", "Růžena Dvořáková"),
        ("patient", "date of birth", "1981-04-17"),
        ("study", "modality", "MR"),
        ("study", "study description", "Left knee"),
        ("institution", "address", "Kade 4, Ede"),
        ("referring physician", "name", "Dr Otto Lenz"),
    ]
    assert reading.place_of("Left knee").spot == ""


def test_sequences_private_attributes_and_documents_are_read() -> None:
    made = dataset(
        AdmittingDiagnosesCodeSequence=[dataset(CodeMeaning="Asthma")],
        EncapsulatedDocument=sample_file("pdf", "Discharge letter"),
    )
    made.private_block(0x11, "Clinic", create=True).add_new(1, "UN", b"Call Otto Lenz")
    reading = read(dicom_file(made), "a.dcm")
    assert "admitting diagnoses: Asthma\n" in reading.text
    assert "Call Otto Lenz" in reading.text
    assert reading.place_of("Discharge").members == ("Encapsulated Document",)


def test_pixels_are_a_gap_without_ocr() -> None:
    reading = read(scan(""), "a.dcm")
    assert ("P4471" in reading.text, reading.unread) == (True, [(Status.NEEDS_OCR, ())])


def test_a_file_that_is_cut_keeps_its_attributes() -> None:
    reading = read(scan("")[:-999], "a.dcm")
    assert ("P4471" in reading.text, reading.unread) == (True, [(Status.FAILED, ())])


@needs_ocr
def test_writing_in_a_later_frame_is_read() -> None:
    items = list(extract(BytesIO(scan("", "", "Ilse Brandt")), "a.dcm", ocr=True).items)
    assert all(isinstance(item, Block) for item in items)
    assert [item.place.members for item in items if "Ilse Brandt" in item.text] == [("frame 3",)]


def test_bad_values_are_quoted_in_no_warning_or_log(
    recwarn: pytest.WarningsRecorder, caplog: pytest.LogCaptureFixture
) -> None:
    data = dicom_file(dataset(PatientName="Brandt^Ilse")).replace(b"ISO_IR 192", b"Brandt 192")
    assert "Ilse Brandt" in read(data, "a.dcm").text
    assert (recwarn.list, caplog.records) == ([], [])
