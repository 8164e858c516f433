"""Keeps many requests in flight on one of smbprotocol's connections, and limits every wait."""

import errno
import logging
import socket
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

from cryptography.exceptions import InvalidTag
from smbprotocol import connection as library
from smbprotocol.exceptions import (
    SMBAuthenticationError,
    SMBConnectionClosed,
    SMBException,
    SMBResponseException,
)
from smbprotocol.header import Commands, NtStatus
from smbprotocol.session import Session
from smbprotocol.tree import TreeConnect

from scanner.sources.smb.messages import CREDIT_BYTES, Reply, Request
from scanner.sources.smb.status import DISCONNECTED, WRONG_PASSWORD, error_of, malformed
from scanner.sources.smb.url_spelling import PORT, host_of
from scanner.sources.stalls import NO_ANSWER

CONNECT_SECONDS, SEND_SECONDS, TICK_SECONDS = 10, 60, 0.1
LARGEST_REQUEST = 512 * 1024
# Each request in flight takes credits. A server grants more of them only a few at a time.
CREDIT_REQUESTS, CREDITS_A_REQUEST = 24, 64
ALTERED = "an answer was altered on its way, or is not signed"

for _name in ("smbprotocol", "spnego"):  # which log every file's name, and the tokens of a login
    logging.getLogger(_name).propagate = False
    logging.getLogger(_name).addHandler(logging.NullHandler())


class LostError(ConnectionResetError):
    """The connection has ended, and its requests can be sent again on a new one."""

    def __init__(self, *_: object) -> None:
        super().__init__(errno.ECONNRESET, "the connection to the server was lost")


class WrongPasswordError(PermissionError):
    """The attempt counts towards locking the account."""


class _Guarded(library.Connection):  # type: ignore[misc]
    """The library's connection would wait for ever, follow links, and take an unsigned reply."""

    on_silence: Callable[[float], None]

    def receive(self, request: Any, *_: object, **__: object) -> Any:
        self.wait_until(lambda: _is_answered(request), request.response_event)
        return super().receive(request, resolve_symlinks=False)

    def wait_until(self, is_done: Callable[[], bool], event: threading.Event) -> None:
        """Time is counted and not clocked, as the machine may sleep. Every reply brings credits."""
        ticks = credits = 0
        while self.transport.connected and not is_done():
            if not event.wait(TICK_SECONDS):
                ticks = ticks + 1 if credits == (credits := self.sequence_window["high"]) else 1
                self.on_silence(round(ticks * TICK_SECONDS, 1))

    def verify_signature(self, header: Any, session_id: int, force: bool = False) -> None:
        session, status = self.session_table.get(session_id), header["status"].get_value()
        is_due = session and session.signing_key and status != NtStatus.STATUS_PENDING
        if status not in DISCONNECTED:  # which a server has no key left to sign
            try:
                super().verify_signature(header, session_id, force or bool(is_due))
            except SMBException:
                raise InvalidTag from None


class Exchange:
    """The requests that were sent as one compound, and their replies once they have come."""

    def __init__(self, connection: "Connection", sent: list[Any]) -> None:
        self._connection, self.sent = connection, sent
        self._replies: list[Reply] = []

    def is_answered(self) -> bool:
        return bool(self._replies) or all(map(_is_answered, self.sent))

    def wait(self) -> list[Reply]:
        if not self._replies:
            with self._connection.in_use():
                self._replies = self._replies or list(map(self._connection.reply_to, self.sent))
        return self._replies


class Connection:
    """Any thread may use a connection. All that can go wrong on it is an `OSError`.

    `on_silence` is told how many seconds a wait has heard nothing, and ends it by raising.
    """

    def __init__(self, server: str, on_silence: Callable[[float], None]) -> None:
        """Connect without logging in. A server that is slow to fail raises `TimeoutError`."""
        self._host, self._lock = host_of(server), threading.RLock()
        self._smb = smb = _Guarded(uuid4(), self._host, urlsplit(server).port or PORT)
        self._unclaimed: deque[Exchange] = deque()  # the library keeps a reply until it is taken
        self.limit_waits(on_silence)
        try:
            with self.in_use():
                smb.connect(timeout=CONNECT_SECONDS)
                link = smb.transport._sock
                link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                link.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
                link.settimeout(SEND_SECONDS)
        except LostError:
            raise ConnectionError(errno.ECONNRESET, "it hung up, and may lack SMB 2") from None
        largest = LARGEST_REQUEST if smb.supports_multi_credit else CREDIT_BYTES
        self.most_bytes: int = min(largest, smb.max_read_size, smb.max_transact_size)

    @property
    def is_open(self) -> bool:
        return bool(self._smb.transport.connected)

    def limit_waits(self, on_silence: Callable[[float], None]) -> None:
        self._smb.on_silence = on_silence

    def log_in(self, user: str | None, password: str | None, protocol: str) -> None:
        """Log in. From then on all is encrypted if the server can do that, and else signed.

        An empty password is a guest's, who has no key for either.
        """
        is_guest, smb = password == "", self._smb
        encrypts = bool(smb.supports_encryption) and not is_guest
        self._session = session = Session(smb, user, password, encrypts, auth_protocol=protocol)
        session.signing_required = not is_guest
        with self.in_use():
            try:
                session.connect()
            except SMBAuthenticationError as error:
                raise PermissionError(errno.EACCES, str(error.__cause__)) from None
            except SMBException as error:
                if session.session_id is None:
                    why = "it does not know the user, and takes only a guest"
                    raise WrongPasswordError(errno.EACCES, why) from None
                if getattr(error, "status", None) in WRONG_PASSWORD:
                    raise WrongPasswordError(*error_of(error.status).args) from None
                raise
            session.signing_required = bool(session.signing_key) and not session.encrypt_data
            for _ in range(CREDIT_REQUESTS):
                self._await_credits(1)
                echo = smb.send(library.SMB2Echo(), session.session_id, None, CREDITS_A_REQUEST)
                self._unclaimed.append(Exchange(self, [echo]))

    def connect_tree(self, share: str) -> tuple[int, bool]:
        """Give a share's number on this connection, and whether it has DFS links."""
        tree = TreeConnect(self._session, rf"\\{self._host}\{share}")
        with self.in_use():
            self._await_credits(2)
            try:
                tree.connect(require_secure_negotiate=bool(self._session.signing_key))
                return tree.tree_connect_id, tree.is_dfs_share
            except SMBResponseException as error:
                if (status := error.status) in DISCONNECTED:
                    raise LostError from None
        raise error_of(status)  # which leaves the connection open

    def send(self, requests: Sequence[Request], tree: int) -> Exchange:
        """Send requests as a compound, in which each is about the file of the one before."""
        with self.in_use():
            while self._unclaimed and self._unclaimed[0].is_answered():
                self._unclaimed.popleft().wait()
            self._await_credits(sum(1 + (each.size - 1) // CREDIT_BYTES for each in requests))
            sent = self._smb.send_compound(requests, self._session.session_id, tree, related=True)
            exchange = Exchange(self, sent)
            if requests[0].COMMAND != Commands.SMB2_CHANGE_NOTIFY:  # which may wait for days
                self._unclaimed.append(exchange)
        return exchange

    def reply_to(self, sent: Any) -> Reply:
        try:
            header = self._smb.receive(sent)
        except SMBResponseException as error:
            header = error.header
        if (status := header["status"].get_value()) in DISCONNECTED:
            raise LostError
        return Reply(status, header["data"].get_value())

    def close(self) -> None:
        """The server then closes all that is open."""
        with suppress(OSError):
            self._smb.disconnect(close=False)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Turn the library's errors into the system's. After any, the connection is of no use."""
        with self._lock:
            try:
                yield
            except BaseException as error:
                self.close()
                raise _translated(error) from None

    def _await_credits(self, needed: int) -> None:
        window = self._smb.sequence_window

        def has_enough() -> bool:
            return bool(window["high"] - window["low"] >= needed)

        while self._unclaimed and not has_enough():
            self._unclaimed.popleft().wait()
        self._smb.wait_until(has_enough, threading.Event())


def _is_answered(sent: Any) -> bool:
    """A server may first say only that the answer is pending."""
    if not sent.response_event.is_set():
        return False
    with sent.response_event_lock:
        if sent.response and sent.response["status"].get_value() == NtStatus.STATUS_PENDING:
            sent.response_event.clear()
        return bool(sent.response_event.is_set())


def _translated(error: BaseException) -> BaseException:
    match error, error.__cause__:
        case (ValueError(), ConnectionError() as cause):
            return OSError(cause.errno, cause.strerror)
        case (ValueError(), OSError() as cause) | (TimeoutError() as cause, _):
            return TimeoutError(errno.ETIMEDOUT, cause.strerror or NO_ANSWER)
        case (SMBResponseException() as refusal, _):
            return error_of(refusal.status)
        case (InvalidTag(), _):
            return OSError(errno.EBADMSG, ALTERED)
        case (PermissionError() | OSError(errno=errno.EBADMSG | errno.EPROTO), _):
            return error
        case (SMBConnectionClosed() | OSError(), _):
            return LostError()
        case (SMBException(), _):
            return OSError(errno.EPROTO, str(error))
    return malformed() if isinstance(error, Exception) else error
