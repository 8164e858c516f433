"""Makes users' text safe to show in a terminal or a spreadsheet, and words counts."""

import re

# Control characters, those that reorder text, and undecodable bytes.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
ESCAPED = re.compile(r"\\([nrt]|x0[1-9a-f]|x[189][\da-f]|x7f|u202[89a-e]|u206[6-9])")
FORMULA_STARTS = ("=", "+", "-", "@")


def printable(text: str, keep: str = "") -> str:
    """Escape the characters that a terminal would act on, but for those in `keep`.

    >>> print(printable("a\\x1b[2Jb"))
    a\\x1b[2Jb
    """
    if text.isprintable():  # far quicker, and nearly always so
        return text
    return UNPRINTABLE.sub(
        lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text
    )


def unescaped(text: str) -> str:
    """Give the name of a file that `printable` may have turned into this."""
    return ESCAPED.sub(lambda found: found[0].encode().decode("unicode_escape"), text)


def csv_text(text: str, keep: str = "") -> str:
    """Make a cell that neither a spreadsheet nor a terminal will act on."""
    text = printable(text, keep)
    return ("'" if text.lstrip().startswith(FORMULA_STARTS) else "") + text


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
