import os
import tempfile
from pathlib import Path

import pytest

from dbs.index.address import Server


def pytest_generate_tests(metafunc):
    sorts = metafunc.definition.get_closest_marker("index_in")
    if sorts and "db" in metafunc.fixturenames:
        metafunc.parametrize("db", sorts.args, indirect=True)


@pytest.fixture(scope="session")
def postgres():
    from tests.postgres import Cluster, find_programs

    if not find_programs():
        (pytest.fail if os.getenv("NEEDS_POSTGRES") else pytest.skip)("needs PostgreSQL 15+")
    # Not pytest's folder or TMPDIR, which may be closed to the server or too deep for a socket.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder, pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("PG")]:
            patch.delenv(name)  # or they could lead to another server
        cluster = Cluster(Path(folder))
        yield cluster
        cluster.stop()


@pytest.fixture
def database(postgres):
    """The name of an empty one."""
    name = postgres.new_database()
    yield name
    postgres.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def db(request, tmp_path):
    """Where the test's index is to be: in a file, unless it is marked with `index_in`."""
    if getattr(request, "param", None) == "postgres":
        return Server(request.getfixturevalue("postgres").url(request.getfixturevalue("database")))
    return tmp_path / "state/index.db"
