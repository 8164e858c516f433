"""Connects impacket's remote procedure calls to a named pipe of our own SMB client."""

import errno
import struct
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from impacket.dcerpc.v5.rpcrt import PFC_LAST_FRAG, DCERPC_v5, DCERPCException

from scanner.sources.smb.client import Client, Pipe

FLAGS_AT = 3  # in a fragment's header


class RefusedError(OSError):
    """The server answers, but lacks this service or will not tell this account."""


@contextmanager
def service(client: Client, url: str, name: str, interface: bytes) -> Iterator[Any]:
    """Bind to a service of the URL's server, for the calls that are made inside the block."""
    try:
        with closing(client.pipe(url, name)) as pipe:
            connection = DCERPC_v5(_Transport(pipe))
            connection.bind(interface)
            yield connection
    except (ConnectionError, TimeoutError, InterruptedError, RefusedError):
        raise
    except (OSError, DCERPCException, struct.error) as error:
        why = getattr(error, "strerror", error)
        raise RefusedError(errno.EACCES, f"the server's {name} service refuses: {why}") from None


class _Transport:
    """Has the two methods through which impacket sends and receives fragments."""

    def __init__(self, pipe: Pipe) -> None:
        self._pipe, self._received = pipe, b""

    def send(self, fragment: bytes, **_: int) -> None:
        if fragment[FLAGS_AT] & PFC_LAST_FRAG:
            self._received = self._pipe.transact(fragment)
        else:
            self._pipe.write(fragment)

    def recv(self, _: int = 0, count: int = 0) -> bytes:
        while len(self._received) < count:
            if not (more := self._pipe.read()):
                raise ConnectionError(None, "the server's answer is cut short")
            self._received += more
        end = count or len(self._received)
        taken, self._received = self._received[:end], self._received[end:]
        return taken
