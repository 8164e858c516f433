"""Fixed-width records, edited as the table that they are read as. Every column stays in place."""

from typing import BinaryIO

from extractors.blocks import WHOLE_FILE
from extractors.data.written import Written
from extractors.formats.fixed_width import batches
from extractors.rewriting.copying import Rewritten
from extractors.rewriting.edits import Edit, Editor, edited_chunks, merged
from extractors.rewriting.encoding import own_encoding, write_encoded
from extractors.rewriting.passages import Line, Slot, edit_passages, prose, table
from extractors.source import Source
from extractors.text.cursor import text_chunks


def write(source: Source, out: BinaryIO, editor: Editor) -> Rewritten:
    encoding = own_encoding(source)
    edits: list[Edit] = []

    def slots(value: Written | None) -> Line:
        if not (value and (fit := value.write)):
            return []
        return [
            Slot(value.text, lambda text: edits.append(Edit(value.start, value.end, fit(text))))
        ]

    for rows, others, place in batches(source):
        cells = [[slots(cell) for cell in row] for row in rows]
        edit_passages([prose(list(map(slots, others)), WHOLE_FILE), table(cells, place)], editor)
    source.file.seek(0)
    write_encoded(edited_chunks(text_chunks(source), merged(edits)), out, *encoding)
    return Rewritten(None)
