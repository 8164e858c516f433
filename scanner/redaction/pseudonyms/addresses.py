"""Makes stand-ins for postal, e-mail and web addresses."""

import re
from collections.abc import Callable
from random import Random

from dbs.lexicons import fold
from dbs.lexicons.local import Local
from scanner.redaction.pseudonyms.keyed_random import in_layout_of, scrambled
from scanner.redaction.tokenising import in_case_of

# A run of words, or a number or postcode with any letters that belong to it.
PIECE = re.compile(r"(?P<code>\w*\d\w*(?: [A-Z]{2}\b)?)|[^\W\d]+(?:[ .'’-]+[^\W\d]+\b(?!\d))*")
HOUSE_NUMBER = re.compile(r"(?<!\d{3} )\b\d{1,4}[a-zA-Z]?\b(?! ?[A-Z]{2}\b| \d\d\b)")
RESERVED_DOMAIN = "example"  # no mail to it is ever delivered

RandomFor = Callable[[str], Random]  # by what is to be replaced


def address_stand_in(value: str, local: Local, random_for: RandomFor) -> str:
    return ",".join(_address_part(part, local, random_for) for part in value.split(","))


def _address_part(part: str, local: Local, random_for: RandomFor) -> str:
    has_street = bool(HOUSE_NUMBER.search(part))

    def replaced(piece: re.Match[str]) -> str:
        nonlocal has_street
        if piece["code"]:
            new = scrambled(piece[0], random_for(part)).replace(" ", "")
            return in_layout_of(re.sub("^0", "1", new), piece[0])
        names, has_street = local.streets if has_street else local.towns, False
        return in_case_of(piece[0], random_for(piece[0]).choice(names))

    return PIECE.sub(replaced, part)


def email_stand_in(value: str, domain: str, name_for: Callable[[str], str], rng: Random) -> str:
    def replaced(piece: re.Match[str]) -> str:
        return scrambled(piece[0], rng) if piece[0].isdigit() else fold(name_for(piece[0].title()))

    mailbox = re.sub(r"\d+|[^\W\d_]+", replaced, value.partition("@")[0])
    return f"{mailbox}@{domain}"


def domain_stand_in(local: Local, rng: Random) -> str:
    return f"{fold(rng.choice(local.surnames))}.{RESERVED_DOMAIN}"
