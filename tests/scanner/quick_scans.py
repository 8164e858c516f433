"""An index for tests that scan very often, and are not about scanning.

Its scans start no process, and what each command would work out anew is worked out once.
"""

from functools import cache

import pytest
import sqlalchemy as sa

from scanner import Index, Settings
from scanner.detection import detection_version
from scanner.reading.file import read_file
from scanner.reading.throttle import Pace
from scanner.sources.routing import Router
from scanner.sync.code_versions import code_versions
from scanner.workers.executor import Executor

known_versions = cache(code_versions)
default_detection = cache(lambda: detection_version(Settings()))


class InThisProcess(Executor):
    def __init__(self, session, lane, _ocr):
        self.lane, self._with = lane, (session.settings, session.key, Pace(), session.source)

    def results(self, is_stopped):
        queue = self.lane.queue
        while queue.count(*self.lane.priorities):
            queue.release()
            queue.deliver([(it, read_file(it.job, *self._with)) for it in self.lane.take(1, 100)])
            yield queue.collect()

    def close(self):
        self.lane.close()


class CompiledSql(dict):
    """Serves every engine of a kind. SQLAlchemy's keys begin with one engine's dialect."""

    def get(self, key):
        return super().get((key[0].name, *key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)


compiled = CompiledSql()


def share_compiled_sql(connection):
    connection.execution_options(compiled_cache=compiled)


@pytest.fixture
def index(settings, monkeypatch):
    versions = "scanner.sync.result_versions"
    monkeypatch.setattr(f"{versions}.code_versions", known_versions)
    monkeypatch.setattr(f"{versions}.detection_version", lambda _: default_detection())
    monkeypatch.setattr("scanner.sync.scan._open_executor", InThisProcess)
    sa.event.listen(sa.Engine, "engine_connect", share_compiled_sql)
    yield Index(settings.model_copy(update={"ocr": False}), source=Router(settings, may_hang=True))
    sa.event.remove(sa.Engine, "engine_connect", share_compiled_sql)
