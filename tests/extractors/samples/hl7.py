HEADER = "MSH|^~\\&|ADM|Larch Clinic|||20240312093000||ADT^A01|M1|P|2.5"


def escaped(text: str) -> str:
    signs = {"\\": "E", "|": "F", "^": "S", "~": "R", "&": "T", "\n": ".br"}
    return "".join(f"\\{signs[sign]}\\" if sign in signs else sign for sign in text)


def message(*segments: str) -> str:
    return "".join(f"{segment}\r" for segment in (HEADER, *segments))


def sample(text: str) -> bytes:
    return f"BHS|^~\\&|ADM\r{message(f'NTE|1||{escaped(text)}')}BTS|1\r".encode()


def staff(people: list[dict[str, str]]) -> bytes:
    row = "STF|||{family}^{given}|||{day}||||{phone}|{street}^^{town}^^{postcode}||||{email}"
    rows = (row.format(day=each["born"].replace("-", ""), **each) for each in people)
    return message(*rows).encode()
