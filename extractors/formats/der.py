"""A private key in DER, given as the PEM text of the same key."""

from base64 import encodebytes
from collections.abc import Iterator

from extractors.blocks import Block
from extractors.source import Source
from extractors.text.lines import text_blocks


def read(source: Source) -> Iterator[Block]:
    body = encodebytes(source.file.read()).decode()
    return text_blocks(f"-----BEGIN PRIVATE KEY-----\n{body}-----END PRIVATE KEY-----\n")
