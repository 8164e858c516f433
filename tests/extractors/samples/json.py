import json


def sample(text: str) -> bytes:
    return json.dumps({"notes": [{"id": 1, "text": text}]}).encode()
