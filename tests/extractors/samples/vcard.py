def sample(text: str) -> bytes:
    note = text.replace("\n", "\\n")
    return f"BEGIN:VCARD\r\nVERSION:3.0\r\nFN:Reception\r\nNOTE:{note}\r\nEND:VCARD\r\n".encode()


def staff(people: list[dict[str, str]]) -> bytes:
    card = (
        "BEGIN:VCARD\nVERSION:3.0\nN:{family};{given};;;\nFN:{given} {family}\nBDAY:{born}\n"
        "ADR:;;{street};{town};;{postcode};\nEMAIL:{email}\nTEL:{phone}\nEND:VCARD\n"
    )
    return "".join(card.format(**each) for each in people).encode()
