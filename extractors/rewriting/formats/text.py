"""Plain text, with its encoding and line ends."""

from typing import BinaryIO

from extractors.formats.text import read
from extractors.rewriting.copying import Rewritten
from extractors.rewriting.edits import Editor, apply_edits, with_edits
from extractors.rewriting.encoding import own_encoding, write_encoded
from extractors.source import Source


def write(source: Source, out: BinaryIO, editor: Editor) -> Rewritten:
    encoding = own_encoding(source)
    edited = (apply_edits(block.text, edits) for block, edits in with_edits(read(source), editor))
    write_encoded(edited, out, *encoding)
    return Rewritten(None)
