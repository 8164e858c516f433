"""Signs or encrypts a session's messages, with the keys that [MS-SMB2] derives from its login."""

import errno
import hmac
import os
import struct
from typing import NamedTuple

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESCCM, AESGCM
from cryptography.hazmat.primitives.ciphers.algorithms import AES
from cryptography.hazmat.primitives.cmac import CMAC
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.kbkdf import KBKDFHMAC, CounterLocation, Mode

SMB_3_0, SMB_3_1_1 = 0x300, 0x311
ENCRYPTED = b"\xfdSMB"
_SIGNATURE = slice(48, 64)
_TAG, _AUTHENTICATED = slice(4, 20), slice(20, 52)  # in the header of an encrypted frame


class Cipher(NamedTuple):
    algorithm: type[AESGCM | AESCCM]
    key_bytes: int
    nonce_bytes: int


AES_128_CCM = 1  # the only one before SMB 3.1.1
CIPHERS = {  # by their numbers in the protocol, the preferred first
    2: Cipher(AESGCM, 16, 12),
    AES_128_CCM: Cipher(AESCCM, 16, 11),
    4: Cipher(AESGCM, 32, 12),
    3: Cipher(AESCCM, 32, 11),
}


class Signing:
    def __init__(self, dialect: int, key: bytes, transcript: bytes) -> None:
        """`transcript` is the hash of the messages that set up the session."""
        self._dialect, self._key = dialect, key[:16].ljust(16, b"\0")
        if dialect >= SMB_3_1_1:
            self._key = _derived(self._key, b"SMBSigningKey", transcript)
        elif dialect >= SMB_3_0:
            self._key = _derived(self._key, b"SMB2AESCMAC", b"SmbSign\0")

    def signed(self, message: bytes) -> bytes:
        before, after = message[: _SIGNATURE.start], message[_SIGNATURE.stop :]
        blank = before + bytes(16) + after
        if self._dialect < SMB_3_0:
            return before + hmac.digest(self._key, blank, "sha256")[:16] + after
        mac = CMAC(AES(self._key))
        mac.update(blank)
        return before + mac.finalize() + after

    def verify(self, message: bytes) -> None:
        if not hmac.compare_digest(self.signed(message)[_SIGNATURE], message[_SIGNATURE]):
            raise altered()


class Encryption:
    def __init__(self, dialect: int, key: bytes, transcript: bytes, cipher: Cipher) -> None:
        if dialect >= SMB_3_1_1:
            uses = [(b"SMBC2SCipherKey", transcript), (b"SMBS2CCipherKey", transcript)]
        else:
            uses = [(b"SMB2AESCCM", b"ServerIn \0"), (b"SMB2AESCCM", b"ServerOut\0")]
        key = key[: cipher.key_bytes].ljust(16, b"\0")
        self._ours, self._theirs = (
            cipher.algorithm(_derived(key, *use, cipher.key_bytes)) for use in uses
        )
        self._nonce_bytes = cipher.nonce_bytes

    def encrypted(self, messages: bytes, session: int) -> bytes:
        nonce = os.urandom(self._nonce_bytes)
        header = struct.pack("<16sI2xHQ", nonce, len(messages), 1, session)
        sealed = self._ours.encrypt(nonce, messages, header)
        return ENCRYPTED + sealed[-16:] + header + sealed[:-16]

    def decrypted(self, frame: bytes) -> bytes:
        header, sealed = frame[_AUTHENTICATED], frame[_AUTHENTICATED.stop :] + frame[_TAG]
        try:
            return self._theirs.decrypt(header[: self._nonce_bytes], sealed, header)
        except (InvalidTag, ValueError):
            raise altered() from None


def altered() -> OSError:
    return OSError(errno.EBADMSG, "an answer was altered on its way, or is not signed")


def _derived(key: bytes, label: bytes, context: bytes, size: int = 16) -> bytes:
    counter = Mode.CounterMode, size, 4, 4, CounterLocation.BeforeFixed
    return KBKDFHMAC(SHA256(), *counter, label + b"\0", context, None).derive(key)
