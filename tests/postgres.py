"""A throw-away PostgreSQL, which listens only on a socket of its own."""

import os
import shutil
import subprocess
from functools import cache
from itertools import count
from pathlib import Path
from urllib.parse import quote

import psycopg

PASSWORD = "hunter2-p@ss/w%rd"
# As unlike SQLite's ways as a server's can be.
SETTINGS = """
listen_addresses = ''
port = 5432
fsync = off
timezone = 'Pacific/Auckland'
datestyle = 'German'
default_transaction_isolation = 'serializable'
"""


@cache
def find_programs():
    """The folder of a server that can sort with ICU. Debian keeps it off the PATH."""
    candidates = [*Path("/usr/lib/postgresql").glob("*/bin/initdb"), shutil.which("initdb")]
    for initdb in filter(None, candidates if os.name == "posix" else ()):
        if b"--icu-locale" in subprocess.run([initdb, "--help"], capture_output=True).stdout:
            return Path(initdb).resolve().parent
    return None


class Cluster:
    """`admin` is its superuser, and `auditor` owns the databases."""

    def __init__(self, folder):
        self.folder, self._numbers = folder, count()
        self._account = {"user": "nobody"} if os.geteuid() == 0 else {}  # it refuses to be root
        if self._account:
            shutil.chown(folder, **self._account)
        options = "--no-sync --encoding=UTF8 --locale=C --locale-provider=icu --icu-locale=en-US"
        self._run("initdb", "--username=admin", "--auth=trust", *options.split())
        with (folder / "data/postgresql.conf").open("a") as file:
            file.write(f"{SETTINGS}unix_socket_directories = '{folder}'\n")
        (folder / "data/pg_hba.conf").write_text(
            "local all admin trust\nlocal all all scram-sha-256\n"
        )
        self.start()
        for role in ("auditor", "stranger"):
            self.execute(f"CREATE ROLE {role} LOGIN PASSWORD '{PASSWORD}'")

    def start(self):
        self._run("pg_ctl", "start", "--log", self.folder / "log")

    def stop(self):
        self._run("pg_ctl", "stop", "--mode=fast")

    def url(self, database, user="auditor", password=PASSWORD):
        login, host = f"{user}:{quote(password, safe='')}", quote(str(self.folder), safe="")
        return f"postgresql://{login}@{host}:5432/{database}"

    def new_database(self, options=""):
        name = f"index{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name} OWNER auditor {options}")
        return name

    def execute(self, sql, database="postgres"):
        with psycopg.connect(self.url(database, "admin"), autocommit=True) as connection:
            cursor = connection.execute(sql)
            return cursor.fetchall() if cursor.description else None

    def _run(self, program, *arguments):
        line = [find_programs() / program, "--pgdata", self.folder / "data", *arguments]
        ran = subprocess.run(line, cwd=self.folder, capture_output=True, text=True, **self._account)
        assert ran.returncode == 0, ran.stderr
