import json

import pytest

from scanner import Selection, write_report


@pytest.fixture
def report(tmp_path, settings):
    """Writes a report on the test's index, and gives its path."""

    def written(ending, **filters):
        write_report(tmp_path / f"report.{ending}", settings, Selection(**filters))
        return tmp_path / f"report.{ending}"

    return written


@pytest.fixture
def told(report):
    return lambda **filters: json.loads(report("json", **filters).read_text("utf-8"))


@pytest.fixture
def pretend(sql):
    """Sets what a test cannot set on a real file without being root, such as its owner."""

    def update(glob, **columns):
        for name, value in columns.items():
            sql(f"UPDATE _files SET {name} = ? WHERE path LIKE ?", value, glob.replace("*", "%"))

    return update
