from pathlib import Path

import pytest

from tests.scanner.quick_scans import index as index


@pytest.fixture
def states(sql):
    """Gives the state of each file that is not open, by its name."""
    query = "SELECT path, state FROM documents WHERE state != 'open'"
    return lambda: {Path(path).name: state for path, state in sql(query)}
