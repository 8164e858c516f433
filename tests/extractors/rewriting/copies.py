"""Makes copies in which a few invented values are replaced, and looks inside them."""

import re
from io import BytesIO
from zipfile import ZipFile

from extractors import Block, extract
from extractors.rewriting import Edit, rewrite

STAND_INS = {
    "Jana Dlouhá": "Eva Řezáčová",
    "jana@example.org": "eva@example.com",
    "Dlouhá": "Řezáčová",
    "Jana": "Eva",
    "845309/1234": "015101/4321",
    "8453091234": "7751014321",
    "9.3.1984": "21.4.1984",
    "Peter Quill": "<PERSON-2>",
}
ORIGINALS = re.compile(r"(?i)jana|dlouh|8453091234|quill|jdlo42")
_VALUE = re.compile("|".join(map(re.escape, STAND_INS)))


def editor(blocks):
    for block in blocks:
        yield [Edit(*found.span(), STAND_INS[found[0]]) for found in _VALUE.finditer(block.text)]


def copy_of(data, name, ocr=False, editor=editor):
    out = BytesIO()
    result = rewrite(BytesIO(data), name, out, ocr, editor)
    return out.getvalue(), result


def reasons(result):
    return {gap.reason.partition(": ")[2] for gap in result.left_out}


def text_of(data, name, ocr=False):
    items = extract(BytesIO(data), name, ocr).items
    return "".join(item.text for item in items if isinstance(item, Block))


def members(data):
    with ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(parts):
    out = BytesIO()
    with ZipFile(out, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return out.getvalue()


def leftovers(data):
    """In the name or the bytes of any member, also where tags split a word."""
    found = set()
    for name, content in members(data).items():
        markup = content.decode(errors="replace")
        for text in (name, markup, re.sub("<[^>]*>", "", markup)):
            found |= {(name, original) for original in ORIGINALS.findall(text)}
    return found


def png():
    from PIL import Image

    out = BytesIO()
    Image.new("RGB", (40, 40), "red").save(out, "PNG")
    return BytesIO(out.getvalue() + b"Jana")
