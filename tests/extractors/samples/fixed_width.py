def sample(text: str) -> bytes:
    parts = ["BOLT", "WASHER", "HINGE", "PIN"]
    return "".join(f"{417 + at:06}{part:12}{text}\n" for at, part in enumerate(parts)).encode()


def people_file(people: list[dict[str, str]]) -> bytes:
    line = "{0:06}{family:24}{given:16}{1}{street:32}{postcode:10}{town:24}{email:48}{phone:20}\r\n"
    lines = (
        line.format(number, person["born"].replace("-", ""), **person)
        for number, person in enumerate(people, 417)
    )
    return "".join(lines).encode()
