import json

from tests.files import zip_file


def sample(text: str) -> bytes:
    item = {"details": {"notesPlain": text}}
    data = json.dumps({"accounts": [{"vaults": [{"items": [item]}]}]})
    return zip_file({"export.attributes": '{"version": 3}', "export.data": data})
