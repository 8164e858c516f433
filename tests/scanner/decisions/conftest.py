from pathlib import Path

import pytest

from scanner import Index


@pytest.fixture
def index(settings):
    return Index(settings)


@pytest.fixture
def states(sql):
    """Gives the state of each file that is not open, by its name."""
    query = "SELECT path, state FROM documents WHERE state != 'open'"
    return lambda: {Path(path).name: state for path, state in sql(query)}
