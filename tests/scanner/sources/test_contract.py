"""What every Source must do, first call by call, and then under a real scan and watcher."""

import os
import pickle
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import pytest

from scanner import Index, Settings
from scanner.sources.protocol import Sign
from scanner.sources.skipping import Skip, Skipping
from tests.scanner.samples import HIGH, LOW, NONE
from tests.scanner.watch.daemons import until


def listings(share, exclude=(), root=None, **options):
    steps = share.source.list(root or share.root, Skipping(share.root, exclude), **options)
    return [listing for step in steps for listing in step]


def listed(share, **options):
    return {entry.path: entry for each in listings(share, **options) for entry in each.entries}


def restricted(share):
    """The exposure of a file that has been restricted, which a bucket cannot tell."""
    return getattr(share, "restricted", "owner")


def stat(share, name):
    return share.source.stat([share.path(name)])[0]


def test_a_listing_has_every_file_as_stat_describes_it(share):
    texts = {"a.txt": "", "hr/b.txt": "two", "hr/žádost 1/c.txt": "three"}
    for name, text in texts.items():
        share.write(name, text)
    entries = listed(share)
    assert entries == listed(share, ahead=True) == {share.path(n): stat(share, n) for n in texts}
    assert [entries[share.path(name)].size for name in texts] == [0, 3, 5]
    assert all(abs(each.modified_ns / 1e9 - time.time()) < 600 for each in entries.values())


def test_a_listing_says_what_it_skips_and_leaves_out_what_is_avoided(share):
    for name in ("a.txt", "~$a.docx", "old/deep/b.txt", "lost/c.txt"):
        share.write(name, "text")
    found = listings(share, ["old"], avoided=[share.path("lost")])
    assert [entry.path for each in found for entry in each.entries] == [share.path("a.txt")]
    assert {each.folder: (each.skipped, each.skipped_files) for each in found} == {
        share.root: (None, {share.path("~$a.docx"): Skip.LOCK_FILE}),
        share.path("old"): (Skip.EXCLUDED, {}),
    }


def test_files_folders_and_absent_paths_are_told_apart(share):
    share.write("hr/a.txt", "text")
    source, paths = share.source, list(map(share.path, ["hr/a.txt", "hr", "none", "hr/A.TXT"]))
    file, folder, absent, _ = paths
    assert [bool(entry) for entry in source.stat(paths[:3])] == [True, False, False]
    assert source.missing(paths) == paths[1:]
    assert listings(share, root=file) == listings(share, root=absent) == []
    assert not source.folder(folder).is_empty
    with pytest.raises(NotADirectoryError):
        source.folder(file)
    for call in (source.folder, source.open, lambda path: source.resolve(path, strict=True)):
        with pytest.raises(FileNotFoundError):
            call(absent)
    assert (source.resolve(absent), source.resolve(f"{folder}/", strict=True)) == (absent, folder)
    share.delete("hr/a.txt")
    assert source.folder(folder).is_empty


def test_a_version_follows_the_content_and_an_id_follows_a_move(share):
    share.write("a.txt", "first")
    share.write("b.txt", "other")
    first = stat(share, "a.txt")
    share.move("a.txt", "c.txt")
    moved = stat(share, "c.txt")
    assert (moved.version, moved.file_id) == (first.version, first.file_id)
    assert moved.file_id != stat(share, "b.txt").file_id
    share.write("c.txt", "second")
    assert stat(share, "c.txt").version != first.version


def test_a_pickled_source_reads_a_file_in_any_order_and_hides_no_change(share):
    share.write("a.txt", "0123456789")
    source, piece = pickle.loads(pickle.dumps(share.source)), bytearray(4)
    with closing(source.open(share.path("a.txt"))) as file:
        assert (file.seek(-3, os.SEEK_END), file.readinto(piece), piece[:3]) == (7, 3, b"789")
        assert (file.readinto(piece), file.tell()) == (0, 10)
        assert (file.seek(2), file.readinto(piece), piece) == (2, 4, b"2345")
        before = file.stat()
        assert before == stat(share, "a.txt")
        share.write("a.txt", "longer than it was")
        if file.stat().version == before.version:  # then it must go on giving that version
            assert (file.seek(0), file.readinto(piece), piece) == (0, 4, b"0123")


def test_access_is_the_same_in_a_listing_and_on_request(share):
    share.write("a.txt", "text")
    share.write("b.txt", "text")
    share.restrict("b.txt")
    [listing] = listings(share, with_access=True)
    *access, of_absent = share.source.access(list(map(share.path, ["a.txt", "b.txt", "none"])))
    assert ([each.audience for each in access], of_absent) == (
        ["everyone", restricted(share)],
        None,
    )
    assert (listing.access, all(each.owner for each in access)) == (access, True)


def test_events_name_each_change_or_ask_for_polling(share):
    share.write("hr/old.txt", "text")
    heard = {}
    with closing(share.source.events(share.root, Skipping(share.root), Settings().watch)) as events:
        assert events.is_interrupted()
        events.restart({})
        if not getattr(share, "has_events", True):
            assert events.why_polled and not (events.is_interrupted() or events.hears(share.root))
            return
        until(lambda: heard.update(events.take()) or events.hears(share.root))
        assert not events.is_interrupted()
        assert events.why_polled == getattr(share, "why_polled", None)
        share.write("hr/new.txt", "text")
        share.delete("hr/old.txt")
        paths = share.path("hr/new.txt"), share.path("hr/old.txt")
        expected = [Sign.DONE, Sign.GONE]
        until(lambda: heard.update(events.take()) or list(map(heard.get, paths)), expected)


@pytest.fixture
def rows(share, sql):
    """Gives each file's level and exposure, by its name below the root."""
    query, start = "SELECT path, level, exposure FROM documents", len(share.path("a")) - 1
    return lambda: {path[start:]: tuple(rest) for path, *rest in sql(query)}


def test_a_scan_reads_only_what_has_changed(share, settings, rows):
    index = Index(settings, source=share.source)
    for name, text in {"a.txt": HIGH, "b.txt": NONE, "hr/c.txt": LOW, "hr/d.txt": LOW}.items():
        share.write(name, text)
    assert index.scan(share.root).totals.levels == {"high": 1, "low": 2, "none": 1}
    assert rows()["a.txt"] == ("high", "everyone")
    assert index.scan(share.root).unchanged == 4
    share.move("a.txt", "hr/a.txt")
    share.write("b.txt", HIGH)
    share.restrict("hr/c.txt")
    share.delete("hr/d.txt")
    done = index.scan(share.root)
    assert (done.moved, done.read, done.unchanged, done.removed) == (1, 1, 1, 1)
    assert rows() == {
        "hr/a.txt": ("high", "everyone"),
        "b.txt": ("high", "everyone"),
        "hr/c.txt": ("low", restricted(share)),
    }
    assert index.breach_scope(share.path("hr")).files == 2


def test_a_watcher_follows_changes(share, settings, rows, tmp_path):
    polling = {} if getattr(share, "has_events", True) else {"poll": 0.2}
    more = {"watch": {"settle": 0.1} | polling, "alerts": {"file": tmp_path / "alerts"}}
    index, stop = Index(Settings(**dict(settings) | more), source=share.source), Event()
    share.write("a.txt", LOW)
    share.write("b.txt", NONE)
    index.scan(share.root)
    with ThreadPoolExecutor() as threads:
        watching = threads.submit(index.watch, share.root, stop.is_set)
        try:
            until(lambda: watching.done() or (tmp_path / "alerts").exists())
            share.write("hr/c.txt", HIGH)
            share.restrict("a.txt")
            share.delete("b.txt")
            expected = {"a.txt": ("low", restricted(share)), "hr/c.txt": ("high", "everyone")}
            until(lambda: watching.result() if watching.done() else rows(), expected)
            until(lambda: '"flagged"' in (tmp_path / "alerts").read_text("utf-8"))
        finally:
            stop.set()
    watching.result()
