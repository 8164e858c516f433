"""Connects to a server, agrees on a dialect and a cipher, and logs in."""

import errno
import hashlib
import os
import socket
import struct
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import urlsplit

from spnego import ContextProxy

from scanner.sources.smb.connection import Connection, LostError
from scanner.sources.smb.messages import Command, Reply, Request, encode, unpack
from scanner.sources.smb.protection import (
    AES_128_CCM,
    CIPHERS,
    SMB_3_0,
    SMB_3_1_1,
    Cipher,
    Encryption,
    Signing,
)
from scanner.sources.smb.status import MORE_PROCESSING_REQUIRED, WRONG_PASSWORD, malformed
from scanner.sources.stalls import NO_ANSWER

PORT = 445
CONNECT_SECONDS = 10
LARGEST_REQUEST = 512 * 1024
DIALECTS = (0x202, 0x210, SMB_3_0, 0x302, SMB_3_1_1)
_SIGNING_REQUIRED = 3
_DFS, _LARGE_REQUESTS, _ENCRYPTION = 0x1, 0x4, 0x40  # capabilities
_HASHES, _CIPHERS, _HOST = 1, 2, 5  # the parts of an SMB 3.1.1 negotiation
_GUEST_OR_ANONYMOUS = 3


class WrongPasswordError(PermissionError):
    """The attempt counts towards locking the account."""


class Terms(NamedTuple):
    """What a client and a server have agreed on."""

    dialect: int
    cipher: Cipher | None
    transcript: bytes  # a hash of the messages so far, which goes into the keys


def host_of(server: str) -> str:
    return urlsplit(server).hostname or ""


def connect(server: str, on_silence: Callable[[float], None]) -> tuple[Connection, Terms]:
    """Connect without logging in. A server that is slow to fail raises `TimeoutError`."""
    host = host_of(server)
    try:
        link = socket.create_connection((host, urlsplit(server).port or PORT), CONNECT_SECONDS)
    except ConnectionError:
        raise
    except OSError as error:
        raise TimeoutError(errno.ETIMEDOUT, error.strerror or NO_ANSWER) from None
    connection = Connection(link, on_silence)
    try:
        return connection, _negotiate(connection, host)
    except LostError:
        raise ConnectionError(errno.ECONNRESET, "it hung up, and may lack SMB 2 and 3") from None
    except BaseException:
        connection.close()
        raise


def log_in(connection: Connection, terms: Terms, context: ContextProxy, is_guest: bool) -> None:
    """Log in. From then on, all is encrypted if the server can do that, and else signed."""
    transcript, token = terms.transcript, context.step()
    while True:
        token = token or b""
        body = struct.pack("<HxBI4xHH8x", 25, _SIGNING_REQUIRED, _DFS, 88, len(token)) + token
        exchange = connection.send([Request(Command.SESSION_SETUP, body)])
        [reply], transcript = exchange.wait(), _hashed(transcript, *exchange.messages)
        [connection.session] = unpack("<40xQ", reply.message)
        if reply.status != MORE_PROCESSING_REQUIRED:
            break
        transcript, token = _hashed(transcript, reply.message), context.step(_token_in(reply))
    if reply.status in WRONG_PASSWORD:
        raise WrongPasswordError(errno.EACCES, "the user or password is wrong")
    if reply.checked().fields("<2xH")[0] & _GUEST_OR_ANONYMOUS:
        if is_guest:  # who has no key
            return
        raise WrongPasswordError(errno.EACCES, "it does not know the user, and takes only a guest")
    if not context.complete:
        context.step(_token_in(reply))
    keys = terms.dialect, context.session_key, transcript
    connection.signing = Signing(*keys)
    connection.signing.verify(reply.message)
    connection.encryption = terms.cipher and Encryption(*keys, terms.cipher)


def _negotiate(connection: Connection, host: str) -> Terms:
    parts = {
        _HASHES: struct.pack("<HHH", 1, 32, 1) + os.urandom(32),  # SHA-512, and a salt
        _CIPHERS: struct.pack(f"<H{len(CIPHERS)}H", len(CIPHERS), *CIPHERS),
        _HOST: encode(host),
    }
    offer = 36, len(DIALECTS), _SIGNING_REQUIRED, _DFS | _LARGE_REQUESTS | _ENCRYPTION
    body = struct.pack("<HHH2xI16sIH2x5H", *offer, os.urandom(16), 112, len(parts), *DIALECTS)
    for kind, data in parts.items():
        body += bytes(-len(body) % 8) + struct.pack("<HH4x", kind, len(data)) + data
    exchange = connection.send([Request(Command.NEGOTIATE, body)])
    [reply] = exchange.wait()
    dialect, capabilities, *limits = reply.checked().fields("<4xH18xIII")
    if dialect not in DIALECTS or not min(limits):
        raise malformed()
    if capabilities & _LARGE_REQUESTS:
        connection.counts_credits, connection.most_bytes = True, min(LARGEST_REQUEST, *limits)
    number = AES_128_CCM if dialect >= SMB_3_0 and capabilities & _ENCRYPTION else 0
    cipher = CIPHERS.get(_chosen_cipher(reply) if dialect == SMB_3_1_1 else number)
    return Terms(dialect, cipher, _hashed(bytes(64), *exchange.messages, reply.message))


def _chosen_cipher(reply: Reply) -> int:
    count, offset = reply.fields("<6xH52xI")
    for _ in range(count):
        kind, size = unpack("<HH", reply.message, offset)
        if kind == _CIPHERS:
            return int(unpack("<10xH", reply.message, offset)[0])
        offset += 8 + size + -size % 8
    return 0


def _token_in(reply: Reply) -> bytes:
    offset, size = reply.fields("<4xHH")
    return reply.message[offset : offset + size]


def _hashed(transcript: bytes, *messages: bytes) -> bytes:
    for message in messages:
        transcript = hashlib.sha512(transcript + message).digest()
    return transcript
