import os
import signal
from contextlib import closing

import pytest

from scanner.sources.local.helper_process import HelperProcess
from scanner.sources.stalls import Stalls


@pytest.fixture
def helper():
    with closing(HelperProcess(Stalls(60, str), lambda: False, may_hang=False)) as helper:
        yield helper


def test_a_call_that_was_begun_is_made_once_and_answers_no_other(helper, tmp_path):
    helper.begin(os.mkdir, tmp_path / "once")
    assert helper.call(os.mkdir, tmp_path / "once") is None
    with pytest.raises(FileExistsError):
        helper.call(os.mkdir, tmp_path / "once")
    helper.begin(abs, -1)
    assert helper.call(abs, -2) == 2


def test_a_helper_that_was_killed_is_replaced(helper):
    os.kill(first := helper.call(os.getpid), signal.SIGTERM)
    assert helper.call(os.getpid) not in (first, os.getpid())


def test_a_call_that_kills_every_helper_is_an_error(helper):
    with pytest.raises(OSError, match="keeps ending"):
        helper.call(os._exit, 1)
