"""Listing and reading on a real Samba, call by call."""

import errno
import io
import random
from contextlib import closing

import pytest
import smbclient
from hypothesis import given
from hypothesis import strategies as st

from scanner.errors import UsageError
from scanner.reading.throttle import Pace, PacedFile
from scanner.sources.protocol import Sign
from scanner.sources.skipping import Skip, Skipping
from scanner.sources.smb import dfs, entries
from scanner.sources.smb.messages import Reply
from tests.scanner.drives import write
from tests.scanner.sources.samba import HOST
from tests.scanner.sources.smb.proxy import proxy_to
from tests.scanner.watch.daemons import until

CONTENT = random.Random(0).randbytes(3_000_000)
SIGNED_ONLY = "server smb encrypt = off"
WAYS = [
    "server max protocol = SMB2_02",
    "server max protocol = SMB2_10\nsmb2 max read = 100000",
    "server max protocol = SMB3_00",
    f"server max protocol = SMB3_02\n{SIGNED_ONLY}",
    f"server signing = mandatory\n{SIGNED_ONLY}",
    "server smb encrypt = required\nsmb2 max credits = 32",
    "server smb3 encryption algorithms = AES-256-CCM",
    "server smb3 encryption algorithms = AES-256-GCM",
]


def stream_of(file):
    return io.BufferedReader(PacedFile(file, 0, Pace()))


def content_of(source, url):
    with closing(source.open(url)) as file:
        return stream_of(file).read()


def listings(source, root, exclude=()):
    return [each for step in source.list(root, Skipping(root, exclude)) for each in step]


def names(source, root, exclude=()):
    found = (entry for each in listings(source, root, exclude) for entry in each.entries)
    return sorted(entry.path.removeprefix(f"{root}/") for entry in found)


def test_every_dialect_and_cipher_gives_the_same_bytes(new_samba, connected):
    samba = new_samba()
    write(samba.disk / "data", {"hr/a.bin": CONTENT})
    for settings in WAYS:
        samba.restart_with(settings)
        source = connected(samba.url("data"))
        assert names(source, samba.url("data")) == ["hr/a.bin"], settings
        assert content_of(source, samba.url("data/hr/a.bin")) == CONTENT, settings
    samba.restart_with("server min protocol = NT1\nserver max protocol = NT1")
    with pytest.raises(OSError, match="may lack SMB 2"):
        connected(samba.url("data"))


def test_an_answer_that_is_altered_or_unsigned_is_refused(new_samba, connected):
    def altered(frame):
        return frame[:-200] + b"?" + frame[-199:] if len(frame) > 5_000 else frame

    def unsigned(frame):
        flags = bytes([frame[16] & ~0x8])
        return frame[:16] + flags + frame[17:48] + bytes(16) + frame[64:] if frame[5000:] else frame

    samba = new_samba()
    write(samba.disk / "data", {"a.txt": "a" * 5_000})
    for settings, alter in [("", altered), (SIGNED_ONLY, altered), (SIGNED_ONLY, unsigned)]:
        samba.restart_with(settings)
        with proxy_to(samba.port, alter=alter) as port:
            source = connected(url := f"smb://{HOST}:{port}/data/a.txt")
            with pytest.raises(OSError, match="altered on its way"):
                content_of(source, url)


@given(st.binary(max_size=200))
def test_a_malformed_answer_is_an_error_of_the_system(data):
    reply = Reply(0, bytes(32) + b"\x68\0\0\0\xff\0\0\0" + data)
    for unpack in (
        lambda: list(entries.children_in(data)),
        lambda: [entries.info_in(Reply(0, data))],
        lambda: [dfs.referral_in(reply, "smb://files/hr/pay")],
    ):
        try:
            assert len(unpack()) <= len(data)
        except OSError as error:
            assert error.errno == errno.EPROTO


@pytest.mark.parametrize("read_rate", [None, 100])
def test_a_large_file_is_read_in_any_order_and_its_change_is_noticed(
    smb_share, connected, read_rate
):
    write(smb_share.disk, {"a.bin": CONTENT})
    source, chance = (
        connected(url := smb_share.path("a.bin"), read_rate=read_rate),
        random.Random(1),
    )
    source.prefetch(source.stat([url]))
    stream = stream_of(source.open(url))
    for _ in range(50):
        start, size = chance.randrange(len(CONTENT)), chance.randrange(700_000)
        assert (stream.seek(start), stream.read(size)) == (start, CONTENT[start : start + size])
    before = (file := source.open(url)).stat()
    write(smb_share.disk, {"a.bin": CONTENT[:1_000_000]})
    assert len(stream_of(file).read()) == 1_000_000
    assert file.stat().version != before.version


def test_a_file_that_has_grown_since_it_was_listed_is_read_whole(smb_share):
    smb_share.write("a.txt", "short")
    [listed] = smb_share.source.stat([smb_share.path("a.txt")])
    smb_share.write("a.txt", "longer than it was")
    smb_share.source.prefetch([listed])
    assert content_of(smb_share.source, listed.path) == b"longer than it was"


def test_reading_keeps_nobody_out(smb_share):
    def opened(**options):
        return smb_share.samba.call(smbclient.open_file, f"{smb_share.folder}/a.bin", **options)

    write(smb_share.disk, {"a.bin": CONTENT})
    source, url = smb_share.source, smb_share.path("a.bin")
    with opened(mode="r+b", share_access="r"):  # as Office has it
        assert content_of(source, url) == CONTENT
    with closing(source.open(url)), opened(mode="r+b"):
        with pytest.raises(OSError, match="shares it with nobody"):
            source.open(url)
        assert source.stat([url])[0].size == len(CONTENT)


def test_a_large_folder_is_listed_whole_with_its_logs(smb_share):
    files = {f"{number:04} {'long ' * 40}.db": "" for number in range(1_500)}
    write(smb_share.disk, files | {f"{name}-wal": "log" for name in list(files)[::100]})
    found = [entry for each in listings(smb_share.source, smb_share.root) for entry in each.entries]
    assert len(found) == len({entry.path for entry in found}) == 1_515
    with_logs = [entry for entry in found if entry.has_companion]
    assert len(with_logs) == 15
    assert smb_share.source.stat([entry.path for entry in with_logs]) == with_logs


def test_snapshots_loops_and_excluded_names_are_left_alone(smb_share):
    write(smb_share.disk, {"hr/a.txt": "", ".snapshots/1/a.txt": "", "hr/b.BAK": "", "Old/c": ""})
    (smb_share.disk / "hr/up").symlink_to("..")
    source, root, exclude = smb_share.source, smb_share.root, ["*.bak", "old"]
    assert names(source, root, exclude) == ["hr/a.txt"]
    assert {each.folder: each.skipped for each in listings(source, root) if each.skipped} == {
        smb_share.path(".snapshots"): Skip.SNAPSHOT,
        smb_share.path("hr/up"): Skip.LOOP,
    }


def test_all_spellings_of_a_folder_resolve_to_one(smb_share):
    smb_share.write("Žádosti 100%/Pay Slips/a.txt", "text")
    source, url = smb_share.source, smb_share.path("Žádosti 100%/Pay Slips")
    for given_as in (
        url.upper(),
        url.replace("://", "://auditor@") + "//./x/../",
        url.removeprefix("smb:").replace("/", "\\").lower(),
        smb_share.path("%C5%BD%C3%A1dosti%20100%25/Pay%20Slips"),
    ):
        assert source.resolve(given_as, strict=True) == url
    assert source.missing([f"{url}/a.txt", f"{url.lower()}/a.txt"]) == [f"{url.lower()}/a.txt"]
    with pytest.raises(UsageError, match="a port is a number"):
        source.resolve(f"smb://{HOST}:70000/data")
    with pytest.raises(OSError, match="no such share"):
        source.resolve(smb_share.samba.url("none"), strict=True)


def test_events_are_spelt_as_the_listing_is(smb_share, settings):
    smb_share.write("hr/pay/a.txt", "text")
    source, root, heard = smb_share.source, smb_share.root, {}
    with closing(source.events(root, Skipping(root), settings.watch)) as events:
        events.restart({})
        smb_share.write("HR/b.txt", "text")
        smb_share.move("hr/pay/a.txt", "hr/pay/A.txt")
        expected = dict.fromkeys(
            map(smb_share.path, ["hr/b.txt", "hr/pay", "hr/pay/A.txt"]), Sign.DONE
        )
        until(lambda: heard.update(events.take()) or heard, expected | {root: Sign.RESCAN})
