"""The words that an office program puts in a new file. They alone are no content."""

import re

from extractors.blocks import Block, PartKind

_PARTS = (PartKind.SHEET_NAMES, PartKind.HEADER, PartKind.FOOTER, PartKind.TEMPLATE)
_WORDS = re.compile(
    r"(?:\W|(?:sheet|list|blad|tabelle|feuil|hoja) ?\d{0,2}\b"
    r"|(?:page|stránka|strana|pagina|sida|seite|header|footer)\b)*+",
    re.IGNORECASE,
)


def is_boilerplate(block: Block) -> bool:
    """
    >>> from extractors.blocks import Place
    >>> footer = Place(part=PartKind.FOOTER)
    >>> [is_boilerplate(Block(text, footer)) for text in ("Page /", "Ann Page")]
    [True, False]
    """
    return block.place.innermost in _PARTS and has_stock_words_only(block.text)


def has_stock_words_only(text: str) -> bool:
    return _WORDS.fullmatch(text) is not None
