"""What is particular to S3. The contract of every Source is tested beside the others."""

import pickle
import random
from contextlib import closing
from threading import Thread
from types import SimpleNamespace

import pytest

from scanner import Index, Settings, UsageError, inspect_file, redact, scan
from scanner.settings import S3
from scanner.sources.routing import Router
from scanner.sources.s3 import bucket, clients, login, objects
from scanner.sources.skipping import Skipping
from scanner.sources.urls import split_url
from tests.indexes import rows_of_every_table
from tests.scanner.samples import HIGH, NONE
from tests.scanner.sources.s3.store import PAGE, ROOT, Store, error
from tests.scanner.sources.seaweed import AUDITOR, SECRET, dummy_environment

HANG_UP = 0, b"", {}


@pytest.fixture
def store(monkeypatch, tmp_path):
    monkeypatch.setattr(bucket, "PAUSE_SECONDS", (0, 0))
    with Store() as store:
        dummy_environment(monkeypatch, f"http://127.0.0.1:{store.server_port}", tmp_path)
        Thread(target=store.serve_forever, args=[0.01]).start()
        yield store
        store.shutdown()


@pytest.fixture
def column(sql):
    query = "SELECT path, {} FROM documents"
    return lambda name: {path[len(ROOT) + 1 :]: value for path, value in sql(query.format(name))}


@pytest.mark.index_in("sqlite", "postgres")
def test_any_key_is_read_found_again_and_copied_inside_the_folder(
    store, settings, column, tmp_path
):
    keys = ["../../up.txt", "/a.txt", "a", "a//b.txt", "a/./c.txt", "d/", "e\n\0 +%41?#ž.txt"]
    store.write(dict.fromkeys(keys, HIGH) | {"marker/": ""})
    scan(ROOT, settings)
    assert column("level") == {key.replace("\0", r"\x00"): "high" for key in keys}
    assert (scan(ROOT, settings).unchanged, scan(f"{ROOT}/a", settings).unchanged) == (7, 3)
    [excerpt] = Index(settings).preview(f"{ROOT}/d/").excerpts
    assert "***6467" in excerpt.text
    out = tmp_path / "deep" / "down" / "out"
    copies = {each.copy for each in redact([ROOT], out, settings)}
    assert copies == set(filter(lambda path: path.is_file(), (tmp_path / "deep").rglob("*")))
    assert len(copies) == 7 and all(each.is_relative_to(out) for each in copies)
    store.objects = {"a": store.objects["a"]}
    assert scan(ROOT, settings).removed == 6


def test_a_listing_goes_through_all_pages_and_jumps_over_what_is_excluded(store, settings, column):
    kept = {f"{folder}/{n}.txt": "" for folder in ("hr", "logs2") for n in range(PAGE + 1)}
    store.write(kept | {f"logs/{n}/a.txt": "" for n in range(50 * PAGE)})
    done = scan(ROOT, settings.model_copy(update={"exclude": ("logs",)}))
    assert (column("status").keys(), done.skipped) == (kept.keys(), {("folder", "excluded"): 1})
    assert len(store.asked("list-type")) < 20


def test_ranges_give_the_bytes_of_one_version_and_little_more_is_fetched(store, monkeypatch):
    monkeypatch.setattr(objects, "BLOCK_BYTES", 100)
    chance, piece = random.Random(0), bytearray(70)
    content = store.objects["big"] = chance.randbytes(5_050)
    with closing(Router(Settings())) as source:
        file = source.open(f"{ROOT}/big")
        file.readinto(piece)
        assert len(store.asked("get")) == 1
        read = bytes(piece)
        while size := file.readinto(piece):
            read += piece[:size]
        assert (read, len(store.asked("get"))) == (content, 51)
        for start in chance.sample(range(len(content)), 30):
            file.seek(start)
            size = file.readinto(piece)
            assert size and piece[:size] == content[start : start + size]
        file, store.objects["big"] = source.open(f"{ROOT}/big"), content[::-1]
        with pytest.raises(OSError, match="changed while it was read"):
            file.readinto(piece)


@pytest.mark.parametrize(
    "fault", [error(503, "SlowDown"), HANG_UP, (200, b"cut", {"Content-Length": 99})]
)
def test_a_request_that_fails_is_repeated(store, fault):
    store.write({"a.txt": HIGH})
    store.fault = lambda request: (
        fault if request.kind == "get" and not store.asked("get")[1:] else None
    )
    assert (inspect_file(f"{ROOT}/a.txt").level, store.asked("get")) == ("high", ["a.txt"] * 2)


def test_an_archived_object_is_not_fetched_or_called_clean_until_it_is_restored(
    store, settings, column
):
    store.write({"cold.txt": HIGH, "tier.txt": NONE})
    store.headers = {
        "cold.txt": {"x-amz-storage-class": "GLACIER", "x-amz-restore": 'ongoing-request="true"'},
        "tier.txt": {"x-amz-archive-status": "ARCHIVE_ACCESS"},
    }
    assert scan(ROOT, settings).totals.unread == {("unsupported", objects.ARCHIVED): 2}
    assert not store.asked("get")
    store.headers["cold.txt"]["x-amz-restore"] = 'ongoing-request="false"'
    scan(ROOT, settings)
    assert column("level") == {"cold.txt": "high", "tier.txt": None}


def test_exposure_follows_what_is_public_without_a_request_for_every_object(
    store, settings, column
):
    def public():
        store.requests.clear()
        scan(ROOT, settings)
        assert set(column("exposure").values()) <= {"everyone", "unknown"}
        return {key for key, exposure in column("exposure").items() if exposure == "everyone"}

    store.write({f"{n:02}.txt": NONE for n in range(PAGE)} | {"01.txt": HIGH})
    store.public, store.groups = {"02.txt"}, {"04.txt": "AuthenticatedUsers"}
    assert (public(), set(column("owner").values())) == ({"02.txt", "04.txt"}, {"anna"})
    store.public, store.groups = {"01.txt"}, {}
    assert (public(), store.asked("get")) == ({"01.txt"}, [])
    assert len(store.asked("anonymous")) < PAGE / 2
    store.public = set(store.objects)
    assert public() == store.public
    store.is_blocked = True
    assert (public(), store.asked("anonymous")) == (set(), [])


@pytest.mark.parametrize(
    "fault",
    [HANG_UP, error(403, "AccessDenied"), error(404, "NoSuchBucket"), (200, b"<html/>", {})],
)
def test_an_outage_deletes_nothing(store, settings, column, fault):
    store.write({"a.txt": HIGH})
    scan(ROOT, settings)
    store.fault = lambda _: fault
    assert list(scan(ROOT, settings).outages) == [ROOT]
    assert column("level") == {"a.txt": "high"}


def test_a_store_that_is_lost_in_mid_scan_leaves_nothing_clean(store, settings, column):
    store.write({f"{n}.txt": f"{HIGH} {n}" for n in range(PAGE + 5)})
    store.fault = lambda _: HANG_UP if len(store.asked("get")) > 10 else None
    assert list(scan(ROOT, settings).outages) == [ROOT]
    assert (len(column("level")), set(column("level").values())) == (PAGE + 5, {"high", None})
    store.fault = lambda request: HANG_UP if "continuation-token" in request.query else None
    assert list(scan(ROOT, settings).unlisted) == [ROOT]
    store.fault = lambda _: None
    assert scan(ROOT, settings).totals.levels == {"high": PAGE + 5}


def test_a_database_changes_with_its_log_on_whichever_page_that_is(store):
    def listed():
        steps = source.list(ROOT, Skipping(ROOT))
        entries = {e.path: e for step in steps for each in step for e in each.entries}
        assert [entries[path] for path in paths] == source.stat(paths)
        return [entries[path].version for path in paths]

    paths = [f"{ROOT}/a.db", f"{ROOT}/z.db"]
    store.write(dict.fromkeys(["a.db", "z.db", *(f"b{n}" for n in range(PAGE - 3))], "rows"))
    with closing(Router(Settings())) as source:
        before = listed()
        store.write({"a.db-wal": "more", "z.db-wal": "more"})
        assert set(listed()).isdisjoint(before)


def test_a_deleted_object_is_noticed_where_its_key_is_only_refused(store, settings):
    store.write({"a.txt": NONE, "a.txt.bak": NONE})
    scan(ROOT, settings)
    del store.objects["a.txt"]
    store.fault = lambda request: error(403, "AccessDenied") if request.kind == "head" else None
    assert scan(ROOT, settings).removed == 1


def test_a_real_server_is_read_with_the_keys_of_a_private_file(s3_share, settings, tmp_path, ask):
    s3_share.write("a.txt", "")  # a new server takes any content only after 15 seconds
    file = tmp_path / "credentials.toml"
    file.touch(0o600)
    with (tmp_path / "settings.toml").open("a") as own:
        print(f"credentials = '{file}'", file=own)

    def scanned(user, secret):
        file.write_text(f'["s3://drive"]\nuser = "{user}"\npassword = "{secret}"')
        return ask("scan", s3_share.root)

    status, said = scanned(AUDITOR, SECRET)
    assert (status, "1 read now" in said, "1  none" in said) == (0, True, True)
    assert "hunter2" not in said + repr(rows_of_every_table(settings.db))
    for user, problem in ((AUDITOR, "take the secret access key"), ("x", "know the access key ID")):
        status, said = scanned(user, "hunter2")
        assert status == 2 and said.startswith("drivesift: cannot log in to s3://drive: 127.0.0.1")
        assert said.endswith(f" does not {problem}\n") and said.count("\n") == 1


def test_wrong_keys_are_sent_once(store, settings):
    store.fault = lambda _: error(403, "SignatureDoesNotMatch")
    with pytest.raises(UsageError, match="does not take the secret") as raised:
        scan(ROOT, settings)
    assert len(store.requests) == 1 and "hunter2" not in str(raised.value)


def test_keys_are_asked_for_only_if_a_stranger_is_denied(monkeypatch, tmp_path):
    def log_in(is_denied, typed):
        monkeypatch.setattr(login, "_is_denied", lambda *_: is_denied)
        monkeypatch.setattr(login, "ask_credentials", lambda *_, **__: typed)
        return login.log_in(split_url(ROOT), Settings(credentials=tmp_path / "none"), connect)

    def connect(keys):
        return SimpleNamespace(account=SimpleNamespace(has_keys=keys), close=lambda: None)

    monkeypatch.setattr(login, "Account", lambda _, keys: keys)
    assert [log_in(each, "typed").account.has_keys for each in (False, True)] == [None, "typed"]
    with pytest.raises(UsageError, match="s3://bucket needs keys"):
        log_in(True, None)


def test_no_metadata_service_is_among_the_places_for_keys_unless_that_is_set(store):
    def places(**keys):
        chain = clients._new_session(S3(**keys)).get_component("credential_provider")
        return {each.METHOD for each in chain.providers}

    assert places(instance_role=True) - places() == {"iam-role", "container-role"}


def test_a_copy_for_another_machine_keeps_to_the_same_store(store, monkeypatch):
    store.write({"a.txt": "four"})
    with closing(Router(Settings())) as source:
        [entry], copy = source.stat([f"{ROOT}/a.txt"]), pickle.dumps(source)
    with Store() as other:
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{other.server_port}")
        with closing(pickle.loads(copy)) as source:
            assert source.stat([entry.path]) == [entry] and entry.size == 4


def test_a_wrong_url_is_explained_and_a_filter_needs_no_connection(store, settings, tmp_path):
    store.write({"hr/a.txt": HIGH, "it/b.txt": HIGH})
    for url, problem in {
        "s3://127.0.0.1:1/bucket": "goes in AWS_ENDPOINT_URL",
        f"{ROOT}/h": "cannot scan s3://bucket/h: No such file",
    }.items():
        with pytest.raises(UsageError, match=problem):
            scan(url, settings)
    scan(f"{ROOT}/", settings)
    store.requests.clear()
    assert (Index(settings).breach_scope(f"{ROOT}/hr/").files, store.requests) == (1, [])
