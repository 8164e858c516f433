"""The parts and other writings of a value that give it away as well as the whole does."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from matchers.people.words import WORD, folded, is_particle
from scanner.reading.values import canonical

LINE_OR_CELL = re.compile(r"[^\t\r\n]+")
STREET_OR_TOWN = re.compile(r"(?=.*\d)(?=.*[^\W\d]{3})")  # with its number or postcode
SHORTEST_NATIONAL_NUMBER = 7
DOMESTIC_ACCOUNT = re.compile(r"[1-9]\d{6,9}$")


def variants(label: str, value: str) -> Iterator[tuple[str, str]]:
    """Each with the canonical form of the whole, if it stands for the whole.

    >>> [variant for variant, _ in variants("PERSON", "J. van Dijk-Smit")]
    ['J. van Dijk-Smit', 'Dijk', 'Smit']
    >>> [variant for variant, _ in variants("PHONE", "+31 20 555 0134")]
    ['+31 20 555 0134', '205550134', '0205550134']
    """
    whole = canonical(label, value)
    lines = [line.strip() for line in LINE_OR_CELL.findall(value) if line.strip()]
    if label != "ADDRESS" or len(lines) == 1:
        yield value.strip(), whole
    if len(lines) > 1:  # a copy is written a paragraph or a cell at a time
        yield from ((line, "") for line in lines)
    if label == "PERSON":
        words = (word for word in WORD.findall(value) if len(folded(word)) > 1)
        for word in (word for word in words if not is_particle(folded(word))):
            yield word, ""
            if not word.isascii():
                yield quote(word, errors="ignore"), ""
    elif label == "EMAIL":
        yield quote(value, errors="ignore"), whole  # as in a link
    elif label == "ADDRESS":
        parts = (part.strip() for line in lines for part in line.split(","))
        yield from ((part, "") for part in parts if STREET_OR_TOWN.match(part))
    elif label in ("PHONE", "NATIONAL_ID") and len(whole) >= SHORTEST_NATIONAL_NUMBER:
        yield whole, whole
        if label == "PHONE":
            yield f"0{whole}", whole
    elif label == "IBAN" and (account := DOMESTIC_ACCOUNT.search(whole)):
        yield account[0], ""
