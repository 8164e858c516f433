from contextlib import ExitStack, closing

import pytest

from scanner.sources.routing import Router
from tests.scanner.drives import changed
from tests.scanner.sources.samba import running_samba


@pytest.fixture
def new_samba(smb_login):
    """Starts a server that the test may kill or set up in its own way."""
    with ExitStack() as stack:
        yield lambda shares=None, settings="": stack.enter_context(
            running_samba(shares or {"data": ""}, settings)
        )


@pytest.fixture
def connected(settings):
    """Gives a source that has logged in to a URL's server."""

    def connected(url, **keys):
        source = stack.enter_context(closing(Router(changed(settings, **keys))))
        source.resolve(url, strict=True)
        return source

    with ExitStack() as stack:
        yield connected


@pytest.fixture
def rows(sql):
    """Gives each file's status and level, by its URL without the server."""
    query = "SELECT path, status, level FROM documents"
    return lambda: {path.split("/", 3)[3]: tuple(rest) for path, *rest in sql(query)}
