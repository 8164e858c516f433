import yaml


def sample(text: str) -> bytes:
    return dumped({"notes": [{"id": 1, "text": text}]})


def dumped(content: object) -> bytes:
    return yaml.safe_dump(
        content, explicit_start=True, allow_unicode=True, sort_keys=False
    ).encode()


def people_file(people: list[dict[str, str]]) -> bytes:
    return dumped({"staff": people})
