import os
import signal
from contextlib import closing

import pytest

from scanner.sources.local.share import Share


@pytest.fixture
def share():
    with closing(Share(60)) as share:
        yield share


def test_a_call_that_was_begun_is_made_once_and_answers_no_other(share, tmp_path):
    share.begin(os.mkdir, tmp_path / "once")
    assert share.ask(os.mkdir, tmp_path / "once") is None
    with pytest.raises(FileExistsError):
        share.ask(os.mkdir, tmp_path / "once")
    share.begin(abs, -1)
    assert share.ask(abs, -2) == 2


def test_a_helper_that_was_killed_is_replaced(share):
    os.kill(first := share.ask(os.getpid), signal.SIGTERM)
    assert share.ask(os.getpid) not in (first, os.getpid())


def test_a_call_that_kills_every_helper_is_an_error(share):
    with pytest.raises(OSError, match="keeps ending"):
        share.ask(os._exit, 1)
