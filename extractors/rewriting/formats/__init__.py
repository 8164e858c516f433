"""One module a format, named as in `extractors.formats`; `picture` serves all pictures.

Each has `write(source: Source, out: BinaryIO, editor: Editor) -> Rewritten`, and raises
`UnreadableError` if there can be no copy. `extracted` serves the formats that have no module.
"""
