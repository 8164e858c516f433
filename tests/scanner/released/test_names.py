"""Names that the first release hashed are still dismissed and found by the same hashes."""

import json
import shutil
from pathlib import Path

import pytest

from scanner import Settings, find
from tests.scanner.released.index import KEY, load_index
from tests.scanner.released.make_name_hashes import HASHES, VALUES, hashes_of


@pytest.mark.parametrize("value", VALUES)
def test_a_name_has_the_same_fingerprint_and_search_keys(value):
    assert hashes_of(value) == json.loads(HASHES.read_bytes())[value]


def test_each_way_of_asking_finds_a_name_in_the_released_index(tmp_path):
    settings = Settings(db=tmp_path / "index.db", key_file=shutil.copyfile(KEY, tmp_path / "key"))
    load_index(settings.db, tmp_path)

    def matches(asked):
        found = find(asked, settings)
        return {Path(it.path).name: it.places[0].match for it in found.matches + found.weaker}

    assert matches("WHITLOCK, Rhona") == {"invoice.txt": "name"}
    assert matches("Mrs Rhona Ann Whitlock") == {"invoice.txt": "name"}
    assert matches("R. Whitlock") == {"invoice.txt": "initial"}
    assert matches("Whitlock") == {"invoice.txt": "surname"}
    assert matches("Sheila Whitlock") == {}
