import re


def escaped(text: str) -> str:
    return re.sub(r"[?+:']", r"?\g<0>", text)


def interchange(kind: str, *segments: str) -> str:
    opening = "UNB+UNOC:3+NORTHWIND+LARCH+240312:0930+771", f"UNH+1+{kind}:D:96A:UN"
    ending = f"UNT+{len(segments) + 2}+1", "UNZ+1+771"
    return "UNA:+.? '" + "".join(f"{segment}'" for segment in (*opening, *segments, *ending))


def sample(text: str) -> bytes:
    return interchange("GENRAL", f"FTX+AAI+++{escaped(text)}").encode()


def staff(people: list[dict[str, str]]) -> bytes:
    row = (
        "NAD+PE+++{given} {family}+{street}+{town}++{postcode}"
        "'DTM+329:{day}:102'COM+{phone}:TE'COM+{email}:EM"
    )
    fields = ({key: escaped(value) for key, value in each.items()} for each in people)
    rows = (row.format(day=each["born"].replace("-", ""), **each) for each in fields)
    return interchange("PARTIN", *rows).encode()
