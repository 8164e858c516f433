import base64
import subprocess
import sys
from importlib.util import find_spec
from io import BytesIO

import numpy as np
import pytest
from fpdf import FPDF
from PIL import ExifTags, Image, ImageDraw, ImageOps

from extractors import Block, extract
from tests.extractors.samples import png
from tests.extractors.test_pdf_layout import stamped_pdf
from tests.extractors.test_pictures import encoded

pytestmark = pytest.mark.skipif(not find_spec("rapidocr"), reason="needs the ocr extra")

CARD = "Surname: Lindqvist\nNumber: 19840309\n"
# "Zwolle" in a HEIC file, which no library of ours can write.
HEIC = """
AAAAHGZ0eXBoZWl4AAAAAG1pZjFoZWl4bWlhZgAAAXZtZXRhAAAAAAAAACFoZGxyAAAAAAAAAABwaWN0AAAAAAAAAAAAAAAA
AAAAACJpbG9jAAAAAERAAAEAAQAAAAABmgABAAAAAAAAAYMAAAAjaWluZgAAAAAAAQAAABVpbmZlAgAAAAABAABodmMxAAAA
AA5waXRtAAAAAAABAAAA9mlwcnAAAADWaXBjbwAAAHFodmNDAQQIAAAAn/gAAAAAHvAA/Pz4+AAADwNgAAEAF0ABDAH//wQI
AAADAJ/4AAADAAAeugJAYQABACZCAQEECAAAAwCf+AAAAwAAHsBQgQWW6uSmubAgAAADAyAAAAMAIWIAAQAGRAHBc8GJAAAA
E2NvbHJuY2x4AAEADQAGgAAAABRpc3BlAAAAAAAAAKAAAABAAAAAKGNsYXAAAACgAAAAAQAAADAAAAABAAAAAAAAAAL////w
AAAAAgAAAA5waXhpAAAAAAEIAAAAGGlwbWEAAAAAAAAAAQABBYECAwWEAAABi21kYXQAAAF/KAGuGqEwWBp4Z9GbLKBwv+FH
7d/mpUKT/8na2AQ/3CImcQ+zYypwWJUz/DECY4kz/rbM8eGxec+tA05xSjylHc87nGJyFZQLYlCcYFsbVFXQycSpNYBNv4cx
f99D8sTlu62TrUbT87xVTgTQIkoZVMm1BQXnZUQx+U0Onm+ZwckXfEtvYBwdvDuXI1wl3yveks/1fPPQGwUXHFd0GEGAg7aV
p+z+mwxngNn5x4VWoaCDIynhfitHxpz1ZQD30uiFUrflpYzCeIyaN0hJxGQ4u/uzDVfi+5gIygqwb8qM6ihVpm0BjWNAXltE
L7+w5rWoXhkPGod3rGNgbQqYWIlOWdiZORbUt1rRNSrWaGDJmmYG1ATUZwKmJLcUXMGkFAa7egfexNNl3JsbUkLiunTLqARt
rQGidSZIh7WLaLPUkIocJWNQyJTR6d2YJmcS0OUNvIXVI5Y+1cVbiPQoI2eDHyfPz71xk+YpG+EQISGEUQoqNshnUZMIApob
k/URDKQ=
"""
# Three lines in a PNG file, since Pillow's own font has no Czech letters.
ACCENTS = """
iVBORw0KGgoAAAANSUhEUgAAAV4AAACCAQAAAAAm251XAAAFu0lEQVR42u2Yv2/cyBXHP0MSu0ywlogLcLEB4US7uirZcg04
2skhQPI3pHJxxZXrKoFhn0a2kTiVFqlS7p8RBIeEEoysOm1SGzLXEmAhhUFKW3DXJF8KkitSsiILwSWNptmZeV++eb/mvXmr
hE8emcU1xg34fwye6OVeelzNjkfF72xSAy/gxxpKUn4MMwA6IAZoVWAfv3bS1AN7Us7V5+XnmBI8EB8W/NCUJ4Jlqk+llM32
a2K04Afl9gFUR62PZ5VmugSXH7fKfQ9UUHG2yzNUJUaS67p52leYTrzFO29qYp1pIPPmXuYxBzj2nhETm/1K5jUez4BRMJnM
JsAsSZJZUoAz2WSiJ6NFYXkH0uQ9dyLPGwd//i0Qvz6N/vWakxUge6/NgRoPPnxXcvY4bQPe4GXX1TC3VhzXWuGooH4V3OVP
PacSI58DiK898CE6cuHI5VeF57dgUNioVNBxAPDxILsHKSDdUkg0vu9W1mhbYEAnxUbHlcy4UtpTEaJJz0wXAbBVUO0odr1h
7Fb+VlfF80oCVvBRpzhfg4HNUgxWRb1eFRUWYkhIgFPjnKZAQEEmAS8pbAACAWG4BBcHqoqMD5EPvcpnDOsyu7fmCJNJUsT8
YhGFiwVrJwBo/YZv9mpiuJ+B90jfL+yx6sa/WHW5VZB3uOffHy7Bymt1aPGw2+0Whm55tzstXFMEctANug9LsBKAReuinU5W
rpGfrcu2kv82I80uA//xI+Dbl4GdTxND3VSr/z9431wDfMHjIiK/l4+PsLlMlQBO+nHO5+I/swAZyOPGYdVqBeD4nMyuauQf
9ZezWJ6NGuCpB/y6Wh9lusp+ZMoBEzQ4z0hq1yLV8HX9nGFdwMOp2DKuND6MRGT/tFyN5bTfP7OGBR4vymQFcAp0q8UeEDQ4
J3VbHo5FRCrOq8tZxZkTear0M3nE1MCeeDjMMw8QLzaZt3hV5xznT9gg132zLofriZ1yGke2iOT98EeRPbfrnMFONx6Yg7Af
IX7yPn3CSfsAyPW7QftAntQ4x3G+maTfbvTXZV/CzcMkktOxzEUkke1DmSd1mSMgSbfKF4gBRVkFkwvxnN0rEj+aaQ+M41hI
N2sDMR5ZW9U96AAnihBGRZUy5HoG8Ba8WYOz/Ro4EgVsB5RVijgps1qcNGJjpXRVUaEHAFZgVQ60mteqDQyVhMXbqAcGFTql
spFz7g66ufhFfgxgLU1zGJCAeEQNk1jgbJJrByAsbkcbeimQ+0B6/nbPUoPWEBlo35rzlLU8moOmN8qjBth69Tnqqx3gkQbn
5WfOC26tfgnplnNnuPplk7PlgjIB/NyA9feObeO+LGLae+h2PyXzz9vXyPzqe0uMi5tqdQOGt9cBv7kOuGOuAf7n9RQcLTOw
uS+Nc+7UqBZH6J9cZpzMvch5VvHKmlyZzS+C7y4r5hNlxjXqPxLz7jz4i+X1f94Uo9X6jx5sirGnLoJ3YG9aNH1iXhAT633f
1TDEPMvMHlNzBtaavVHZ9MlTJnoSLqRIBbJpcBkFZ+BvQ4b96MN3COQPzEE4Hnw4+E2p8y4B22FVrRRbRnwdOD6uJt0N7uL2
nPR3RV6xCTy8QV3BhQY8nF0ABsOqb98xKIz4VSttCzuDuZn2XLAFpdCAW9lha9ksVQpyUvo/MhCi/bTMohtiwK+aRQuQdQPb
AUCnUHtn+fdB3mdz2SxaRe+1UutSm0MT6XNitGt/RfgE/RSkcmm+bBYLVsYx1VtIpGgNhaLcCnr5TrKKWmkFYe3NMKwipAeG
xKjmhVVhZIDFQjsb+g3HxziPRbNY8FfWYDJZtjPq7TbfzMeAuLl5tbsr9/096w8/g5+6uf0F8EhHy97nOTzIfwl0bNRzutvx
bVQL6NiqhYKHfzt7P9dGvrmcbvTP0dLL05egr8p1ed0d58el/VqW5s+vqoPT9QrsyJV1cHlDbfumwt6AP338G8/F59Y+g6NU
AAAAAElFTkSuQmCC
"""


def card():
    picture = Image.new("L", (400, 110), 255)
    draw = ImageDraw.Draw(picture)
    for row, line in enumerate(CARD.splitlines()):
        for column, text in enumerate(line.split()):
            draw.text((15 + 210 * column, 15 + 45 * row), text, font_size=26)
    return picture


def turned_by_exif():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 2  # mirrored, which OCR could not undo itself
    return encoded(ImageOps.mirror(card()), "JPEG", exif=exif)


def on_transparency(shade):
    ink = Image.new("L", card().size, shade)
    return encoded(Image.merge("RGBA", [ink, ink, ink, ImageOps.invert(card())]), "PNG")


VARIANTS = {
    "sideways": lambda: encoded(card().rotate(90, expand=True), "PNG"),
    "other side": lambda: encoded(card().rotate(270, expand=True), "GIF"),
    "upside down": lambda: encoded(card().rotate(180), "BMP"),
    "askew": lambda: encoded(card().rotate(8, 3, expand=True, fillcolor=255), "WEBP"),
    "EXIF": turned_by_exif,
    "black on nothing": lambda: on_transparency(0),
    "white on nothing": lambda: on_transparency(255),
    "16 bits": lambda: encoded(
        card().convert("I").point(lambda v: v * 200 + 900).convert("I;16"), "PNG"
    ),
    "CMYK": lambda: encoded(card().convert("CMYK"), "JPEG"),
}


def texts(data):
    items = list(extract(BytesIO(data), "scan", ocr=True).items)
    assert all(isinstance(item, Block) for item in items), items
    return [(block.place.part, block.text) for block in items]


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_picture_reads_the_same_however_it_was_saved(variant):
    assert texts(VARIANTS[variant]()) == [("", CARD)]


def test_every_page_of_a_tiff_is_read_and_a_blank_one_is_no_gap():
    blank = Image.new("L", (200, 100), 255)
    tiff = encoded(blank, "TIFF", save_all=True, append_images=[card()])
    assert texts(tiff) == [("page 2", CARD)]


def test_a_phones_photo_is_read():
    assert texts(base64.b64decode(HEIC)) == [("", "Zwolle\n")]


def test_a_picture_in_a_pdf_is_read_without_repeating_the_text_over_it():
    pdf = FPDF(unit="pt")
    pdf.add_page()
    pdf.image(card(), x=50, y=100, w=400)
    pdf.set_font("Helvetica", size=14)
    pdf.text(170, 160, "COPY")
    assert texts(bytes(pdf.output())) == [("page 1", "COPY\n"), ("page 1", CARD)]


def test_czech_and_swedish_letters():
    [(_, text)] = texts(base64.b64decode(ACCENTS))
    assert text == "Vojtěch Pešek, Třeboň\nRůžena Kočka, Žďár\nHåkan Sjöberg, Gävle\n"


def test_ocr_prints_nothing_and_opens_no_connection():
    script = """
import io, os, sys
def refuse(event, _):
    assert event not in ("socket.connect", "socket.getaddrinfo", "subprocess.Popen"), event
sys.addaudithook(refuse)
from extractors import extract
*_, last = extract(io.BytesIO(sys.stdin.buffer.read()), "a.png", ocr=True).items
print(last.text.strip(), repr(last.place.part), os.environ["ORT_DISABLE_TELEMETRY"])
"""
    done = subprocess.run(
        [sys.executable, "-c", script], input=png.sample("Zwolle"), capture_output=True, check=False
    )
    assert (done.stdout.split(), done.stderr) == ([b"Zwolle", b"''", b"1"], b"")


def test_a_stamp_in_a_pdf_is_read():
    picture = Image.new("L", (600, 300), 255)
    ImageDraw.Draw(picture).text((40, 100), "Lindqvist", font_size=60, fill=0)
    items = extract(BytesIO(stamped_pdf(picture)), "a.pdf", ocr=True).items
    assert [item.text for item in items] == ["Hello\n", "Lindqvist\n"]


def desk():
    """A photograph of wood with a few things on it, as large as OCR searches."""
    dice = np.random.default_rng(4)
    grain = Image.fromarray(dice.integers(90, 150, (300, 30), np.uint8)).resize((1450, 1088))
    draw = ImageDraw.Draw(grain)
    for x, y, width, height, shade in dice.integers(
        20, [1300, 900, 200, 200, 255], (12, 5)
    ).tolist():
        draw.ellipse((x, y, x + width, y + height), shade)
    return Image.fromarray((grain + dice.normal(0, 2, (1088, 1450))).clip(0, 255).astype(np.uint8))


def test_a_photograph_without_text_is_not_searched_in_full(monkeypatch):
    monkeypatch.setattr("extractors.pictures.ocr.read_lines", pytest.fail)
    assert texts(encoded(desk(), "JPEG")) == []


@pytest.mark.parametrize(
    ("size", "ink", "angle", "at"),
    [
        (9, 40, 0, (1360, 1055)),
        (14, 195, 0, (0, 500)),
        (12, 40, 35, (700, 0)),
        (90, 120, 90, (99, 9)),
    ],
    ids=["small", "faint", "turned", "large and on end"],
)
def test_an_id_on_a_desk_is_read(size, ink, angle, at):
    label = Image.new("LA", (9 * size, 3 * size), (220, 255))
    ImageDraw.Draw(label).text((2 * size, size), "198403092", (ink, 255), font_size=size)
    label, photo = label.rotate(angle, Image.Resampling.BICUBIC, expand=True), desk()
    photo.paste(label, at, label)
    [(_, text)] = texts(encoded(photo, "BMP"))
    assert "198403092" in text


def test_a_line_is_read_once_wherever_two_strips_meet():
    page, numbers = Image.new("L", (1088, 1088), 255), [str(4070 + n) for n in range(12)]
    for step, number in enumerate(numbers):
        ImageDraw.Draw(page).text(
            (20 + 88 * step, 538 + step), number, 0, anchor="lm", font_size=20
        )
    [(_, text)] = texts(encoded(page, "BMP"))
    assert text.split() == numbers
