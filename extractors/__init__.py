"""Bytes to blocks of text, each with its place; and gaps where something could not be read.

>>> from io import BytesIO
>>> extraction = extract(BytesIO(b"name;town\\nJana;Brno\\n"), "tenants.csv")
>>> extraction.format
'csv'
>>> header, body = extraction.items
>>> body.headers, body.text
(('name', 'town'), 'Jana\\tBrno\\n')
>>> [place.spot for place in locate(body, [0, 5])]
['A2', 'B2']
"""

from extractors.archives.compression import COMPRESSED_FORMATS
from extractors.blocks import BLOCK_CHARACTERS, PROPERTIES, Block, Gap, PartKind, Place, Status
from extractors.extraction import (
    FORMATS_NOT_BY_CONTENT_ALONE,
    NO_READER,
    PICTURE_READER,
    Extraction,
    extract,
    plain_text,
)
from extractors.extras import installed_extras
from extractors.identity.signatures import ending_of
from extractors.identity.textual import RECORD_FORMATS
from extractors.identity.unread import DATA_STORES
from extractors.spots import locate
from extractors.text.lines import text_blocks

__all__ = [
    "BLOCK_CHARACTERS",
    "COMPRESSED_FORMATS",
    "DATA_STORES",
    "FORMATS_NOT_BY_CONTENT_ALONE",
    "NO_READER",
    "PICTURE_READER",
    "PROPERTIES",
    "RECORD_FORMATS",
    "Block",
    "Extraction",
    "Gap",
    "PartKind",
    "Place",
    "Status",
    "ending_of",
    "extract",
    "installed_extras",
    "locate",
    "plain_text",
    "text_blocks",
]
