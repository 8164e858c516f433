import gzip
import os
from contextlib import closing
from functools import partial
from unittest.mock import patch

import pytest

from extractors import Status, extract
from scanner.keys import Key
from scanner.reading import result_cache
from scanner.reading.file import read_file
from scanner.reading.jobs import Job, Result
from scanner.reading.throttle import Pace
from scanner.settings import Settings
from scanner.sources.local.source import LocalSource
from scanner.workers.pool import Pool
from tests.scanner.drives import forking

FILLING = "The minutes were read and agreed.\n" * 200
LETTER = f"{FILLING}Please pay Miriam Oakley, card number 4539 1488 0343 6467.\n{FILLING}".encode()


@pytest.fixture
def cache():
    with result_cache.temporary_cache() as cache:
        yield cache


@pytest.fixture
def read(tmp_path, cache):
    """Gives a new file's result, and whether it had to be extracted."""
    key, source = Key(), LocalSource(60, may_hang=True)

    def read(name, content, forgetful=False, **settings):
        (tmp_path / name).write_bytes(content)
        job = Job(*source.stat([str(tmp_path / name)]))
        with patch("scanner.reading.opening.extract", wraps=extract) as extracting:
            arguments = job, Settings(**settings), key, Pace(), source
            result = read_file(*arguments, cache=None if forgetful else cache)
        return result, extracting.called

    return read


def masks(result):
    return {(fact.masked, fact.source) for fact in result.facts}


def test_a_copy_is_not_searched_again_but_its_name_is(read):
    original, _ = read("Daniel Holt.txt", LETTER)
    copy, is_searched = read("Helen Marsh.txt", LETTER)
    assert not is_searched
    assert copy == read("Helen Marsh.txt", LETTER, forgetful=True)[0]
    assert masks(copy) != masks(original)


def test_a_file_that_differs_only_in_its_middle_is_no_copy(read):
    read("a.txt", LETTER)
    other, _ = read("b.txt", LETTER.replace(b"4539 1488 0343 6467", b"4556 7375 8689 9855"))
    assert {fact.masked for fact in other.facts if fact.label == "CARD"} == {"***9855"}


def test_the_same_bytes_under_another_ending_are_read_as_that(read):
    table = b"name,town\n" + b"Miriam Oakley,Leeds\n" * 50
    assert [read(name, table)[0].format for name in ("a.txt", "a.csv")] == ["text", "csv"]


def test_a_compressed_copy_is_located_by_its_own_name(read):
    packed = gzip.compress(LETTER, compresslevel=0)
    read("minutes.txt.gz", packed)
    copy, _ = read("letter.txt.gz", packed)
    assert {fact.location.split(" ›")[0] for fact in copy.facts} == {"letter.txt"}


def test_a_copy_is_searched_again_once_a_list_has_changed(read, tmp_path):
    (allowed := tmp_path / "allowed").write_text("Daniel Holt\n")
    original, _ = read("a.txt", LETTER, allow={"file": allowed})
    allowed.write_text("Miriam Oakley\n")
    os.utime(allowed, (0, 0))
    copy, _ = read("b.txt", LETTER, allow={"file": allowed})
    assert {fact.label for fact in original.facts} - {fact.label for fact in copy.facts} == {
        "PERSON"
    }


def test_the_oldest_original_is_forgotten_when_there_is_no_room(monkeypatch):
    signature = result_cache.FileSignature(9_000, "txt", False, ())
    monkeypatch.setattr(result_cache, "MOST_BYTES", 25_000)
    with result_cache.temporary_cache() as cache:
        for checksum in "abcde":
            cache.remember(
                signature, Result(Status.SCANNED, "x" * 10_000, digest="", checksum=checksum)
            )
        kept = [each for each in "abcde" if cache.get(signature, partial(str, each))]
    assert kept == ["c", "d", "e"]


@forking
def test_the_cache_of_a_killed_process_is_removed_by_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with result_cache.temporary_cache():
        [living] = tmp_path.iterdir()
        if not (child := os.fork()):
            with result_cache.temporary_cache():
                os._exit(0)
        os.waitpid(child, 0)
        [abandoned] = set(tmp_path.iterdir()) - {living}
        with result_cache.temporary_cache():
            assert (living.exists(), abandoned.exists()) == (True, False)


@forking
def test_workers_share_results_in_a_private_file_without_raw_text(tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    source = LocalSource(60, may_hang=True)
    for name in ("a.txt", "b.txt"):
        (tmp_path / name).write_bytes(LETTER)
    original, copy = map(Job, source.stat([str(tmp_path / "a.txt"), str(tmp_path / "b.txt")]))
    with closing(Pool(Settings(workers=1), Key(), source)) as pool:
        with closing(pool.new_supervisor()) as one, closing(pool.new_supervisor()) as other:
            first = one.read(original)
            monkeypatch.delattr("scanner.reading.opening.extract")  # before the other is forked
            assert other.read(copy) == first
        [folder] = temporary.iterdir()
        assert folder.stat().st_mode & 0o077 == 0
        stored = b"".join(each.read_bytes() for each in folder.iterdir())
        assert b"***6467" in stored
        assert not any(raw in stored for raw in (b"Oakley", b"4539 1488", b"minutes"))
    assert list(temporary.iterdir()) == []
