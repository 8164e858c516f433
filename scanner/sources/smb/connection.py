"""Carries many SMB requests at a time over one socket, and never waits without a limit."""

import errno
import selectors
import socket
import struct
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from scanner.sources.smb.messages import CREDIT_BYTES, HEADER_BYTES, Reply, Request, unpack
from scanner.sources.smb.protection import ENCRYPTED, Encryption, Signing, altered
from scanner.sources.smb.status import DISCONNECTED, PENDING, malformed

SMB_2 = b"\xfeSMB"
RELATED, SIGNED, DFS_PATH = 0x4, 0x8, 0x1000_0000
# A request costs credits, which the server grants. While we have few, each asks for more.
AMPLE_CREDITS, EXTRA_CREDITS = 2_048, 128
TICK_SECONDS = 0.1
RECEIVED_BYTES = 256 * 1024

_REQUEST = struct.Struct("<4sHH4xHHIIQ4xIQ16x")
_REPLY = "<4s4xI2xH4xIQ"


class LostError(ConnectionResetError):
    """The connection has ended, and its requests can be sent again on a new one."""

    def __init__(self, *_: object) -> None:
        super().__init__(errno.ECONNRESET, "the connection to the server was lost")


class Exchange:
    """The requests that were sent as one compound, and their replies as they come."""

    def __init__(self, connection: "Connection") -> None:
        self._connection = connection
        self.messages: list[bytes] = []
        self.replies: dict[int, Reply] = {}  # by message number

    def is_answered(self) -> bool:
        return len(self.replies) == len(self.messages)

    def wait(self) -> list[Reply]:
        if not self.is_answered():
            self._connection.wait_until(self.is_answered)
        return [reply for _, reply in sorted(self.replies.items())]


class Connection:
    """Any thread may use a connection. Whichever waits also receives the others' replies.

    `on_silence` is told how many seconds a wait has heard nothing, and ends it by raising.
    """

    def __init__(self, link: socket.socket, on_silence: Callable[[float], None]) -> None:
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        link.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
        link.setblocking(False)
        self._socket, self._selector = link, selectors.DefaultSelector()
        self._selector.register(link, selectors.EVENT_READ)
        self.on_silence, self.is_open = on_silence, True
        self._lock = threading.RLock()
        self._piece, self._received = memoryview(bytearray(RECEIVED_BYTES)), bytearray()
        self._awaited: dict[int, Exchange] = {}  # by message number
        self._number, self._credits = 0, 1
        # The handshake sets these.
        self.session, self.most_bytes, self.counts_credits = 0, CREDIT_BYTES, False
        self.signing: Signing | None = None
        self.encryption: Encryption | None = None

    def send(self, requests: Sequence[Request], tree: int = 0, flags: int = 0) -> Exchange:
        """Send requests as a compound, in which each is about the file of the one before."""
        charges = [1 + (request.size - 1) // CREDIT_BYTES for request in requests]
        with self._in_use():
            if self._credits < (cost := sum(charges)):
                self.wait_until(lambda: self._credits >= cost)
            exchange = Exchange(self)
            for at, (request, charge) in enumerate(zip(requests, charges, strict=True), 1):
                is_last = at == len(requests)
                exchange.messages.append(self._pack(request, charge, tree, flags, is_last))
                self._awaited[self._number] = exchange
                self._number += charge
                flags |= RELATED
            self._credits -= cost
            frame = b"".join(exchange.messages)
            if self.encryption:
                frame = self.encryption.encrypted(frame, self.session)
            self._write(len(frame).to_bytes(4) + frame)
        return exchange

    def ask(self, request: Request, tree: int = 0) -> Reply:
        return self.send([request], tree).wait()[0]

    def wait_until(self, is_done: Callable[[], bool]) -> None:
        """Time is counted and not clocked, as the machine may sleep."""
        with self._in_use():
            ticks = 0
            while not is_done():
                if self._receive():
                    ticks = 0
                elif not self._selector.select(TICK_SECONDS):
                    ticks += 1
                    self.on_silence(round(ticks * TICK_SECONDS, 1))

    def poll(self) -> None:
        """Take in the replies that have come."""
        with self._in_use():
            while self._receive():
                pass

    def close(self) -> None:
        """The server then closes all that is open. A fork may hold the socket too, so shut it."""
        if self.is_open:
            self.is_open = False
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)
            self._selector.close()
            self._socket.close()

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        with self._lock:
            if not self.is_open:
                raise LostError
            try:
                yield
            except BaseException:  # half a message may have been sent or taken
                self.close()
                raise

    def _pack(self, request: Request, charge: int, tree: int, flags: int, is_last: bool) -> bytes:
        body = request.body if is_last else request.body + bytes(-len(request.body) % 8)
        signing = None if self.encryption else self.signing
        header = _REQUEST.pack(
            *(SMB_2, HEADER_BYTES, charge * self.counts_credits, request.command),
            charge + EXTRA_CREDITS * (self._credits < AMPLE_CREDITS),
            flags | (SIGNED if signing else 0),
            0 if is_last else HEADER_BYTES + len(body),
            *(self._number, tree, self.session),
        )
        return signing.signed(header + body) if signing else header + body

    def _write(self, data: bytes) -> None:
        rest = memoryview(data)

        def is_sent() -> bool:
            nonlocal rest
            try:
                rest = rest[self._socket.send(rest) :]
            except BlockingIOError:  # a server may take no more until we take its replies
                pass
            except OSError:
                raise LostError from None
            return not rest

        if not is_sent():
            self.wait_until(is_sent)

    def _receive(self) -> bool:
        try:
            size = self._socket.recv_into(self._piece)
        except BlockingIOError:
            return False
        except OSError:
            size = 0
        if not size:
            raise LostError
        received = self._received
        received += self._piece[:size]
        while len(received) >= (end := 4 + int.from_bytes(received[1:4])):
            if received[0]:
                raise malformed()
            self._take_frame(bytes(received[4:end]))
            del received[:end]
        return True

    def _take_frame(self, frame: bytes) -> None:
        is_encrypted = frame.startswith(ENCRYPTED)
        if is_encrypted and self.encryption:
            frame = self.encryption.decrypted(frame)
        while frame:
            protocol, status, credits, following, number = unpack(_REPLY, frame)
            message, frame = (frame[:following], frame[following:]) if following else (frame, b"")
            if protocol != SMB_2:
                raise malformed()
            if status in DISCONNECTED:  # which a server has no key left to sign
                raise LostError
            self._credits += credits
            if status != PENDING and (exchange := self._awaited.pop(number, None)):
                if self.encryption and not is_encrypted:
                    raise altered()
                if self.signing and not is_encrypted:
                    self.signing.verify(message)
                exchange.replies[number] = Reply(status, message)
