"""One module a format, each with `read(source: Source) -> Iterator[Piece]`."""
