from base64 import b64encode


def attribute(name: str, text: str) -> str:
    """Write a line as ldapsearch does: folded, and in Base64 unless it is plain ASCII."""
    is_plain = text.isascii() and text.isprintable() and text[:1] not in " :<"
    line = f"{name}: {text}" if is_plain else f"{name}:: {b64encode(text.encode()).decode()}"
    return "\n ".join(line[start : start + 76] for start in range(0, len(line), 76)) + "\n"


def sample(text: str) -> bytes:
    return f"dn: ou=Notes,dc=example\nou: Notes\n{attribute('description', text)}".encode()


def staff(people: list[dict[str, str]]) -> bytes:
    names = {"given": "givenName", "family": "sn", "born": "dateOfBirth", "street": "street"}
    names |= {"postcode": "postalCode", "town": "l", "email": "mail", "phone": "telephoneNumber"}
    entries = (
        attribute("dn", "cn={given} {family},ou=Staff,dc=example".format(**each))
        + "objectClass: inetOrgPerson\n"
        + "".join(attribute(name, each[key]) for key, name in names.items())
        for each in people
    )
    return "\n".join(entries).encode()
