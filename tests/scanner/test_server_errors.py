"""What can be wrong with a server or its URL is said in one line, and never with the password."""

import pickle
import subprocess
import sys
import traceback
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dbs.index.address import Server
from scanner import Settings, UsageError, find, load_settings, scan

SECRET = "hunter2"


@pytest.fixture
def nowhere(tmp_path):
    """As a host: a folder with no server's socket."""
    return quote(str(tmp_path), safe="")


@pytest.fixture
def refused(ask, drive, settings):
    def refused(url, words, status=2):
        for arguments in (["scan", drive], ["query", "SELECT 1"], ["status"]):
            ended, said = ask(*arguments, "--db", url)
            assert (ended, said.count("\n")) == (status, 1), said
            assert SECRET not in said
            assert words in said or "no index" in said
        with pytest.raises((UsageError, OSError, ValueError), match=words) as raised:
            scan(drive, Settings(db=url, key_file=settings.key_file))
        assert SECRET not in "".join(traceback.format_exception(raised.value))

    return refused


def test_a_url_that_could_be_misread_is_refused(refused, nowhere):
    for rest in [
        f"me:a@{SECRET}@{nowhere}/db",
        f"me:a/{SECRET}@{nowhere}/db",
        f"me:12/{SECRET}@{nowhere}/db",
        f"me:a?{SECRET}@{nowhere}/db",
        f"me:{SECRET}%zz@{nowhere}/db",
        f"me:{SECRET}%ff@{nowhere}/db",
        f"me:{SECRET}%00@{nowhere}/db",
        f"me:{SECRET}\udcff@{nowhere}/db",
        f"me:{SECRET}/db",
        f"me:{SECRET}@[::1/db",
        f"{nowhere}/db?password=a&{SECRET}",
        f"{nowhere}/db?pasword={SECRET}",
        f"{nowhere}/db&password={SECRET}",
        f"{nowhere}?password=a@{SECRET}",
    ]:
        refused(f"postgresql://{rest}", "percent-encoded")
    for other in [
        f"mysql://me:{SECRET}@{nowhere}/db",
        f"postgresql:me:{SECRET}@{nowhere}",
        f"host={nowhere} password={SECRET}",
    ]:
        refused(other, "postgresql://")


def test_a_url_in_the_wrong_place_is_not_repeated(ask, nowhere):
    url = f"postgresql://me:{SECRET}@{nowhere}/db?password={SECRET}"
    for arguments in (["scan", url], ["query", "SELECT 1", url], ["scan", ".", "--key-file", url]):
        status, said = ask(*arguments)
        assert status == 2
        assert SECRET not in said


@given(st.text(":@/?&=#%[], a1"), st.text(":@/?&=#%[], a1"))
def test_no_password_shows_whatever_signs_it_has(before, after):
    password = f"{before}{SECRET}{after}"
    for url in (f"postgres://me:{password}@host/db", f"postgres://host/db?password={password}"):
        try:
            shown = Settings(db=url).model_dump_json() + repr(Settings(db=url).model_dump())
        except ValueError as error:
            shown = str(error)
        assert SECRET not in shown


def test_the_settings_file_may_name_a_server(tmp_path):
    url = f"postgres://me:{SECRET}@[::1]:5433,other/db?sslmode=verify-full"
    (tmp_path / "settings.toml").write_text(f"db = '{url}'")
    settings = pickle.loads(pickle.dumps(load_settings(tmp_path / "settings.toml")))
    assert Settings(**settings.model_dump()).db == Server(url)
    assert str(settings.db) == "postgresql://me@[::1]:5433,other/db"


def test_a_server_that_is_down_is_no_wrong_call(refused, nowhere):
    refused(f"postgresql://me:{SECRET}@{nowhere}/db", "cannot use the index", status=3)


def test_a_server_that_refuses_says_why(refused, postgres, database):
    refused(postgres.url(database, password=f"{SECRET}!"), "password authentication failed")
    refused(postgres.url("missing"), 'database "missing" does not exist')
    refused(postgres.url(database, "stranger"), "permission denied for schema")
    refused(postgres.url(database) + "?options=-csearch_path%3Dnone", "no schema")
    latin = postgres.new_database("TEMPLATE template0 ENCODING LATIN1")
    refused(postgres.url(latin), "is in LATIN1")


@pytest.mark.index_in("postgres")
def test_only_a_scan_makes_an_index(settings, sql, drive):
    with pytest.raises(UsageError, match="no index at"):
        find("Helen Marsh", settings)
    with pytest.raises(UsageError, match="cannot scan"):
        scan(drive / "missing", settings)
    assert sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'") == []


def test_sqlite_does_without_the_extra_and_a_server_asks_for_it(command, drive, nowhere):
    program = """
import sys
sys.modules["psycopg"] = None
from scanner.cli import main
main()"""

    def run(*arguments):
        line = [sys.executable, "-c", program, *command(*arguments)[3:]]
        return subprocess.run(line, capture_output=True, text=True)

    assert run("scan", drive).returncode == 0
    ran = run("status", "--db", f"postgresql://{nowhere}/db")
    assert (ran.returncode, "drivesift[postgres]" in ran.stderr) == (2, True)
