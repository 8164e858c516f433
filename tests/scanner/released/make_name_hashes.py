"""Makes `name_hashes.json` with the first release, commit 0d5dddf. The people are invented.

PYTHONPATH=CHECKOUT_OF_THAT_COMMIT python tests/scanner/released/make_name_hashes.py
"""

import json
from pathlib import Path

from matchers.entities import Entity
from scanner.keys import read_key
from scanner.reading.facts import Tally
from scanner.reading.search_keys import KeyCollector

HERE = Path(__file__).parent
HASHES = HERE / "name_hashes.json"
# A bar parts the cells of a row.
VALUES = [
    "NOVÁK, Jan Karel",
    "Janu Novákovi",
    "JP van der Berg-O’Neill’s",
    "Sean O'Neill",
    "Wei LI",
    "Eva-\nMarie Svobo-\ndová",
    "Søren Łukasz Æbelø",
    "Ж. Петрова",
    "Van",
    "Svobodová|Eva",
    "jan.k.novak@mail.example",
]


def hashes_of(row):
    """The fingerprints by which a value is dismissed, and the keys by which it is found."""
    key, start, entities = read_key(HERE / "key"), 0, []
    for text in row.split("|"):
        label = "EMAIL" if "@" in text else "PERSON"
        entities.append(Entity(start, start + len(text), label, "", text, 1))
        start += len(text) + 1
    tally, collector = Tally(key), KeyCollector(key)
    for entity in entities:
        tally.add(entity)
    collector.add_names(entities, row)
    keys = sorted(each[1] for batch in collector.take().unpacked() for each in batch)
    return [fact.fingerprint for fact in tally.take_facts()] + keys


if __name__ == "__main__":
    lines = (f"{json.dumps(row)}: {json.dumps(hashes_of(row))}" for row in VALUES)
    HASHES.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
