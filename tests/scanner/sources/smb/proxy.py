"""A proxy on loopback, which can delay what passes through it, or alter a server's frames."""

import socket
import time
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from threading import Thread

from tests.scanner.sources.samba import HOST


@contextmanager
def proxy_to(port, round_trip=0.0, alter=bytes):
    """Give the proxy's own port."""

    def accept():
        with suppress(OSError):
            while True:
                client, server = listener.accept()[0], socket.create_connection((HOST, port))
                _start(_forward, client, server, round_trip / 2, bytes)
                _start(_forward, server, client, round_trip / 2, alter)

    with socket.create_server((HOST, 0)) as listener:
        _start(accept)
        try:
            yield listener.getsockname()[1]
        finally:
            with suppress(OSError):
                listener.shutdown(socket.SHUT_RDWR)


def _forward(sender, receiver, seconds, alter):
    def deliver():
        with suppress(OSError):
            for due, frame in iter(waiting.get, None):
                if (early := due - time.monotonic()) > 0:
                    time.sleep(early)
                receiver.sendall(frame)
            receiver.shutdown(socket.SHUT_RDWR)

    receiver.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    waiting = SimpleQueue()
    _start(deliver)
    with suppress(OSError), sender.makefile("rb") as stream:
        while frame := stream.read(int.from_bytes(stream.read(4))):
            frame = alter(frame)
            waiting.put((time.monotonic() + seconds, len(frame).to_bytes(4) + frame))
    waiting.put(None)


def _start(function, *arguments):
    Thread(target=function, args=arguments, daemon=True).start()
