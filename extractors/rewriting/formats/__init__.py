"""One module a format, named as in `extractors.formats`; `picture` serves all pictures.

Each has `write(source: Source, out: BinaryIO, editor: Editor) -> Rewritten`, and raises
`UnreadableError` if there can be no copy. Textual records whose reader has `written` need no
module, and `extracted` serves the other formats that have none.
"""
