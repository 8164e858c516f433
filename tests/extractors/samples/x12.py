HEADER = (
    "ISA*00*          *00*          *ZZ*NORTHWIND      *ZZ*LARCHHEALTH    "
    "*240312*0930*^*00501*000000905*0*P*>"
)


def interchange(kind: str, *segments: str) -> str:
    opening = HEADER, "GS*BE*NORTHWIND*LARCHHEALTH*20240312*0930*1*X*005010", f"ST*{kind}*0001"
    ending = f"SE*{len(segments) + 2}*0001", "GE*1*1", "IEA*1*000000905"
    return "".join(f"{segment}~" for segment in (*opening, *segments, *ending))


def sample(text: str) -> bytes:
    return interchange("864", f"MSG*{text}").encode()


def staff(people: list[dict[str, str]]) -> bytes:
    row = (
        "NM1*EY*1*{family}*{given}~PER*IP**TE*{phone}*EM*{email}~N3*{street}"
        "~N4*{town}**{postcode}~DMG*D8*{day}"
    )
    rows = (row.format(day=each["born"].replace("-", ""), **each) for each in people)
    return interchange("834", *rows).encode()
