import os
import struct
from itertools import islice, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dbs.index.records import Standing
from scanner import scan
from scanner.sources.audience import Audience, Exposure, admitting, is_wider
from scanner.sources.local import posix_acls
from scanner.sync.history_events import MANY_PEOPLE, events_between, people_to_note
from tests.scanner.drives import forking, write
from tests.scanner.samples import HIGH, LOW

pytestmark = pytest.mark.index_in("sqlite", "postgres")

GIVEN_NAMES = ["Helen", "Oliver", "Rachel", "George", "Susan", "Thomas", "Emily", "Richard"]
SURNAMES = ["Marsh", "Turner", "Walker", "Hughes", "Edwards", "Morris", "Clarke", "Bennett"]
WIDENED = "SELECT exposure_before, exposure, level FROM history WHERE event = 'widened'"


def staff(count):
    rows = (
        f"{first} {last},{number % 28 + 1} March {1960 + number // 28}\n"
        for number, (first, last) in enumerate(islice(product(GIVEN_NAMES, SURNAMES), count))
    )
    return "Name,Date of birth\n" + "".join(rows)


def admit_group(path, group):
    owner, others, mask, anyone = 0x01, 0x20, 0x10, 2**32 - 1
    entries = [(owner, 7, anyone), (posix_acls.OWNING_GROUP, 5, anyone)]
    entries += [(posix_acls.NAMED_GROUP, 5, group), (mask, 5, anyone), (others, 0, anyone)]
    acl = struct.pack("<I", 2) + b"".join(posix_acls.ENTRY.pack(*each) for each in entries)
    os.setxattr(path, posix_acls.ATTRIBUTE, acl)


@pytest.mark.parametrize(
    ("widen", "exposure"),
    [
        (lambda hr: hr.chmod(0o755), "everyone"),
        (lambda hr: admit_group(hr, 4242), "group"),
        (lambda hr: (hr / "a.txt").rename(hr.parent / "a.txt"), "everyone"),
    ],
)
def test_a_flagged_file_that_more_people_can_read_alerts_once(
    open_drive, settings, watched, alerts, sql, widen, exposure
):
    write(open_drive, {"hr/a.txt": HIGH, "hr/minutes.txt": LOW})
    (open_drive / "hr").chmod(0o750)
    watched(open_drive)
    widen(open_drive / "hr")
    for _ in range(2):
        scan(open_drive, settings)
    [alert] = alerts()
    assert [alert[key] for key in ("event", "exposure_before", "exposure", "level")] == [
        *("widened", "group", exposure, "high")
    ]
    assert f"`{alert['path']}` can now be read by" in alert["text"]
    assert sql(WIDENED) == [("group", exposure, "high")]


def test_a_files_own_permissions_alert_only_when_they_open_it_up(
    open_drive, settings, watched, alerted, sql
):
    write(open_drive, {"a.txt": HIGH})
    watched(open_drive)
    for mode in (0o640, 0o600, 0o644):
        assert alerted() == []
        (open_drive / "a.txt").chmod(mode)
        scan(open_drive, settings)
    assert (alerted(), sql(WIDENED)) == ([("widened", "a.txt")], [("owner", "everyone", "high")])


@given(*[st.lists(st.sets(st.sampled_from("abc")), max_size=3)] * 2)
def test_no_new_reader_goes_unnoticed(before, after):
    def audience(lists):
        found = Audience(Exposure.EVERYONE)
        for each in lists:
            found = admitting(each).behind(found)
        return str(found)

    def readers(lists):
        people = [set(groups) for groups in product(["a", ""], ["b", ""], ["c", ""])]
        return {n for n, groups in enumerate(people) if all(groups & each for each in lists)}

    assert is_wider(audience(after), audience(before)) == bool(readers(after) - readers(before))


def test_a_flagged_file_that_gains_many_people_alerts_however_slowly(
    drive, settings, watched, alerts, sql
):
    write(drive, {"staff.csv": staff(12)})
    watched(drive)
    for count in (17, 22, 27, 32):
        write(drive, {"staff.csv": staff(count)})
        scan(drive, settings)
    [alert] = alerts()
    assert (alert["event"], alert["people_before"], alert["people"]) == ("grew", 12, 27)
    assert alert["text"].endswith("staff.csv` has grown from 12 to 27 people")
    assert sql("SELECT people_before, people FROM history WHERE event = 'grew'") == [(12, 27)]


@forking
def test_growth_is_seen_beyond_the_values_that_are_listed(
    drive, settings, watched, alerted, monkeypatch
):
    monkeypatch.setattr("scanner.reading.facts.MOST_VALUES_OF_A_CATEGORY", 12)
    write(drive, {"staff.csv": staff(15)})
    watched(drive)
    write(drive, {"staff.csv": staff(60)})
    scan(drive, settings)
    assert alerted() == [("grew", "staff.csv")]


@given(st.lists(st.integers(0, 400), min_size=1))
def test_no_file_gains_a_hundred_people_unannounced(counts):
    noted = lowest = counts[0]
    for count in counts:
        before, after = Standing("high", people=noted), Standing("high", people=count)
        lowest = count if events_between(before, after) else min(lowest, count)
        noted = people_to_note(before, after)
        assert count - lowest < MANY_PEOPLE


def test_an_alerts_text_names_its_file_and_gives_a_chat_no_markup(
    open_drive, settings, watched, alerts
):
    watched(open_drive)
    write(open_drive, {"<!channel> `@here`\n[x](y).txt": HIGH})
    scan(open_drive, settings)
    [alert] = alerts()
    name = r"\x3c!channel\x3e \x60\x40here\x60\n[x](y).txt"
    assert alert["text"].startswith(f"Drivesift: `{open_drive}/{name}` is now high")
