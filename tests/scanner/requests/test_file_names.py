"""Paths are stored as they are, so no hash may tie what a path says to what a file holds."""

import bz2
import gzip
import lzma

import pytest

from scanner import breach_scope, find, inspect_file, scan
from tests.files import zip_file
from tests.scanner.drives import changed, write

LEASE = "Nájemce: Jan Karel Novák, rodné číslo 850101/1233."
NAMED = "Jan Karel Novák 850101-1233.txt"


def hashes(sql, in_name):
    where = f"WHERE location {'=' if in_name else '<>'} 'file name'"
    facts = sql(f"SELECT fingerprint, people FROM _facts {where}")
    whole = {each for row in facts for each in " ".join(row).split()}
    keys = sql(f"SELECT key FROM _search_keys {where}")
    assert whole
    assert keys
    return {each[:16] for each in whole} | {key.to_bytes(8, signed=True).hex() for (key,) in keys}


@pytest.mark.parametrize("is_moved", [False, True])
def test_a_name_shares_no_hash_with_content_and_is_still_found(drive, settings, sql, is_moved):
    write(drive, {"a.txt" if is_moved else NAMED: LEASE, "other.txt": f"{LEASE} Děkujeme."})
    scan(drive, settings)
    if is_moved:
        (drive / "a.txt").rename(drive / NAMED)
        assert scan(drive, settings).moved == 1
    assert hashes(sql, in_name=True).isdisjoint(hashes(sql, in_name=False))
    for value in ("Jan Novák", "8501011233"):
        named, _ = find(value, settings).matches
        assert {place.location for place in named.places} == {"file name", "line 1"}


@pytest.mark.parametrize(("ending", "packer"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_a_compressed_file_does_not_lend_its_name_to_content(drive, settings, sql, ending, packer):
    write(drive, {f"{NAMED}.{ending}": packer.compress(b"The roof was mended."), "a.txt": LEASE})
    scan(drive, settings)
    assert hashes(sql, in_name=True).isdisjoint(hashes(sql, in_name=False))
    assert len(find("8501011233", settings).matches) == 2


def test_names_within_a_compressed_archive_are_still_searched(drive):
    write(drive, {"a.zip.gz": gzip.compress(zip_file({NAMED: "The roof was mended."}))})
    assert inspect_file(drive / "a.zip.gz").level == "high"


def test_the_findings_of_a_name_do_not_tell_whether_the_content_has_them(drive, settings, sql):
    write(drive, {f"a/{NAMED}": LEASE, f"b/{NAMED}": "The roof was mended."})
    scan(drive, settings)
    rows = sql("SELECT label, count(*) FROM findings WHERE location = 'file name' GROUP BY label")
    assert dict(rows) == {"PERSON": 2, "NATIONAL_ID": 2}


def test_what_is_in_both_name_and_content_is_scored_once(drive):
    write(drive, {NAMED: LEASE, "a.txt": LEASE})
    named, plain = inspect_file(drive / NAMED), inspect_file(drive / "a.txt")
    assert (named.people, named.score, named.reasons) == (1, plain.score, plain.reasons)


@pytest.mark.index_in("sqlite", "postgres")
def test_scope_counts_people_in_names_once(drive, settings, tmp_path):
    write(drive, {NAMED: LEASE, "Helen Marsh.txt": "The roof was mended."})
    scan(drive, settings)
    scope = breach_scope(drive, settings)
    assert scope.people == 2
    assert {each.label: (each.values, each.files) for each in scope.holdings} == {
        "NATIONAL_ID": (1, 1),
        "PERSON": (2, 2),
    }
    assert breach_scope(drive, changed(settings, key_file=tmp_path / "none")).people == 3
