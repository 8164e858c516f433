from textwrap import wrap


def sample(text: str) -> bytes:
    addenda = (record(94, {1: "705", 4: part}) for part in wrap(text, 80))
    return "\n".join([NACHA_HEADER, nacha_payment("RECEPTION", "4417209"), *addenda]).encode()


def record(width: int, fields: dict[int, str]) -> str:
    """Put each text at its position, counted from 1."""
    line = ""
    for position, text in fields.items():
        line = line.ljust(position - 1) + text
    return line.ljust(width)


def nacha_payment(name: str, account: str) -> str:
    return record(94, {1: "622071000301", 13: account, 30: "0000284150", 55: name, 79: "0"})


NACHA_HEADER = record(94, {1: "101 0710003011364800117240309", 30: "0915A094101", 41: "LAKE BANK"})
