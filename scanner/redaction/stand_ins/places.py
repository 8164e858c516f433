"""Stand-ins for addresses: postal, of mail and on the web."""

import re
from collections.abc import Callable
from random import Random

from dbs.lexicons import fold
from dbs.lexicons.local import Local
from scanner.redaction.stand_ins.drawing import poured, scrambled
from scanner.redaction.tokens import in_case_of

# A run of words, or a number or postcode with any letters that belong to it.
PIECE = re.compile(r"(?P<code>\w*\d\w*(?: [A-Z]{2}\b)?)|[^\W\d]+(?:[ .'’-]+[^\W\d]+\b(?!\d))*")
HOUSE_NUMBER = re.compile(r"(?<!\d{3} )\b\d{1,4}[a-zA-Z]?\b(?! ?[A-Z]{2}\b| \d\d\b)")
RESERVED_DOMAIN = "example"  # no mail to it is ever delivered

Chance = Callable[[str], Random]  # by what is to be replaced


def address_stand_in(value: str, local: Local, chance_for: Chance) -> str:
    return ",".join(_address_part(part, local, chance_for) for part in value.split(","))


def _address_part(part: str, local: Local, chance_for: Chance) -> str:
    has_street = bool(HOUSE_NUMBER.search(part))

    def replaced(piece: re.Match[str]) -> str:
        nonlocal has_street
        if piece["code"]:
            new = scrambled(piece[0], chance_for(part)).replace(" ", "")
            return poured(re.sub("^0", "1", new), piece[0])
        names, has_street = local.streets if has_street else local.towns, False
        return in_case_of(piece[0], chance_for(piece[0]).choice(names))

    return PIECE.sub(replaced, part)


def email_stand_in(value: str, domain: str, name_for: Callable[[str], str], rng: Random) -> str:
    def replaced(piece: re.Match[str]) -> str:
        return scrambled(piece[0], rng) if piece[0].isdigit() else fold(name_for(piece[0].title()))

    mailbox = re.sub(r"\d+|[^\W\d_]+", replaced, value.partition("@")[0])
    return f"{mailbox}@{domain}"


def domain_stand_in(local: Local, rng: Random) -> str:
    return f"{fold(rng.choice(local.surnames))}.{RESERVED_DOMAIN}"
