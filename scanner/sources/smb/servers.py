"""Keeps one connection to each server, and makes a new one when it is lost."""

import errno
import threading
import time
from collections.abc import Callable
from copy import copy
from functools import partial

from scanner.sources.smb.connection import CONNECT_SECONDS, Connection
from scanner.sources.smb.logins import Logins
from scanner.sources.stalls import NO_ANSWER, Stalls

RESTART_SECONDS = 20  # for which a server that has gone away is waited for
RETRY_SECONDS = 0.5
REST_BY_CLOCK = 3  # after a failure, the next attempt waits so many times as long as that one took
DOUBT_SECONDS = 15  # of silence, after which a second connection asks whether the server is there
STOPPING_SECONDS = 1


class Servers:
    """The connections of one process. Any thread may use them.

    The main process adds what does not answer to the stalls. A worker leaves that to its
    supervisor, and so waits for longer than the supervisor does.
    """

    def __init__(
        self, logins: Logins, stalls: Stalls, should_stop: Callable[[], bool], is_main: bool
    ) -> None:
        self.logins, self.waits_for_restart = logins, True
        self._stalls, self._should_stop, self._is_main = stalls, should_stop, is_main
        self._connections: dict[str, Connection] = {}
        self._failures: dict[str, tuple[OSError, float]] = {}  # each with the time to try again
        self._lock = threading.Lock()

    def connection(self, server: str) -> Connection:
        with self._lock:
            if not ((known := self._connections.get(server)) and known.is_open):
                self._connections[server] = self._reconnect(server)
            return self._connections[server]

    def refuse_if_stalled(self, url: str) -> None:
        if self._is_main and self._stalls.covers(url):
            raise TimeoutError(errno.ETIMEDOUT, NO_ANSWER)

    def note_stall(self, url: str) -> None:
        if self._is_main:
            self._stalls.add(url)

    def close(self) -> None:
        for connection in list(self._connections.values()):
            connection.close()

    def _reconnect(self, server: str) -> Connection:
        """Wait once for a server that restarts. If it stays away, fail at once for a while."""
        failure, retry_at = self._failures.get(server, (None, 0))
        if failure and time.monotonic() < retry_at:
            raise copy(failure)
        is_awaited = self.waits_for_restart and not failure and server in self.logins.accepted
        deadline = time.monotonic() + RESTART_SECONDS * is_awaited
        while True:
            started = time.monotonic()
            try:
                connection = self._log_in(server)
            except OSError as error:
                now = time.monotonic()
                if isinstance(error, PermissionError) or now > deadline or self._should_stop():
                    self._note_failure(server, error, now - started)
                    raise
                time.sleep(RETRY_SECONDS)
            else:
                self._failures.pop(server, None)
                return connection

    def _note_failure(self, server: str, error: OSError, seconds: float) -> None:
        if isinstance(error, TimeoutError) and self._is_main and server in self.logins.named:
            self._stalls.add(server)
        else:
            rest = max(RETRY_SECONDS, REST_BY_CLOCK * seconds)
            self._failures[server] = copy(error), time.monotonic() + rest

    def _log_in(self, server: str) -> Connection:
        self.logins.check(server)
        connection = Connection(server, partial(self._limit, CONNECT_SECONDS))
        connection.limit_waits(partial(self._on_silence, server))
        try:
            self.logins.log_in(server, connection)
        except BaseException:
            connection.close()
            raise
        return connection

    def _on_silence(self, server: str, seconds: float) -> None:
        """Wait long for a server that is only slow, and not for one that is gone."""
        self._limit(self._stalls.timeout * (1 if self._is_main else 2), seconds)
        if seconds % DOUBT_SECONDS == 0:
            try:
                Connection(server, partial(self._limit, CONNECT_SECONDS)).close()
            except TimeoutError as error:
                self._note_failure(server, error, CONNECT_SECONDS)
                raise
            except OSError:
                pass

    def _limit(self, most: float, seconds: float) -> None:
        most = min(most, self._stalls.timeout * 2)
        if seconds >= (STOPPING_SECONDS if self._should_stop() else most):
            raise TimeoutError(errno.ETIMEDOUT, NO_ANSWER)
