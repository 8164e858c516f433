import gzip
from unittest.mock import patch

import pytest

from extractors import extract
from scanner.keys import Key
from scanner.reading import result_cache
from scanner.reading.file import read_file
from scanner.reading.jobs import Job
from scanner.reading.throttle import Pace
from scanner.settings import Settings
from scanner.sources.local.source import LocalSource

FILLING = "The minutes were read and agreed.\n" * 200
LETTER = f"{FILLING}Please pay Miriam Oakley, card number 4539 1488 0343 6467.\n{FILLING}".encode()


@pytest.fixture
def read(tmp_path):
    """Gives a new file's result, and whether it had to be extracted."""
    key, source = Key(), LocalSource(60, may_hang=True)

    def read(name, content, forgetful=False):
        (tmp_path / name).write_bytes(content)
        job = Job(*source.stat([str(tmp_path / name)]))
        with patch("scanner.reading.opening.extract", wraps=extract) as extracting:
            result = read_file(job, Settings(), Key() if forgetful else key, Pace(), source)
        return result, extracting.called

    return read


def masks(result):
    return {(fact.masked, fact.source) for fact in result.facts}


def test_a_copy_is_not_searched_again_but_its_name_is(read):
    original, _ = read("Daniel Holt.txt", LETTER)
    copy, is_searched = read("Helen Marsh.txt", LETTER)
    assert not is_searched
    assert masks(copy) == masks(read("Helen Marsh.txt", LETTER, forgetful=True)[0])
    assert masks(copy) != masks(original)


def test_a_file_that_differs_only_in_its_middle_is_no_copy(read):
    read("a.txt", LETTER)
    other, _ = read("b.txt", LETTER.replace(b"4539 1488 0343 6467", b"4556 7375 8689 9855"))
    assert {fact.masked for fact in other.facts if fact.label == "CARD"} == {"***9855"}


def test_the_same_bytes_under_another_ending_are_read_as_that(read):
    table = b"name,town\nMiriam Oakley,Leeds\n"
    assert [read(name, table)[0].format for name in ("a.txt", "a.csv")] == ["text", "csv"]


def test_a_compressed_copy_is_located_by_its_own_name(read):
    packed = gzip.compress(LETTER)
    read("minutes.txt.gz", packed)
    copy, _ = read("letter.txt.gz", packed)
    assert {fact.location.split(" ›")[0] for fact in copy.facts} == {"letter.txt"}


def test_the_oldest_original_is_forgotten_when_there_is_no_room(read, monkeypatch):
    monkeypatch.setattr(result_cache, "CAPACITY", 2 * result_cache.FACTS_FOR_A_FILE)
    contents = [b"one", b"two", b"one", b"three", b"one", b"two"]
    searched = [read(f"{number}.txt", each)[1] for number, each in enumerate(contents)]
    assert searched == [True, True, False, True, False, True]
