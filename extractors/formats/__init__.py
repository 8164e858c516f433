"""One module a format, each with `read(source: Source) -> Iterator[Piece]`.

A reader that goes through its file once, from start to end, declares `STREAMS = True`. A large
member of an archive then reaches it as a stream, and need not fit in memory.
"""
