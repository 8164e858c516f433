"""The secret key, and the keyed hashes that stand in for values in the index."""

import hashlib
import os
import secrets
from dataclasses import dataclass, field
from pathlib import Path

from dbs.index.records import KEY_DIGITS
from dbs.private_files import ensure_folder, open_private
from scanner.errors import UsageError

KEY_BYTES = 32
FINGERPRINT_BYTES = 12


@dataclass(frozen=True)
class Key:
    """The secret under which an index's values are hashed. With no argument it is a new one."""

    secret: bytes = field(default_factory=lambda: secrets.token_bytes(KEY_BYTES), repr=False)

    def hasher(self) -> "hashlib.blake2b":
        return hashlib.blake2b(key=self.secret, digest_size=FINGERPRINT_BYTES)

    def fingerprint(self, value: str) -> str:
        hasher = self.hasher()
        hasher.update(value.encode(errors="replace"))
        return hasher.hexdigest()

    def in_name(self, fingerprint: str) -> str:
        """Give the fingerprint that a value has in a file's name, from the one it has in content.

        Paths are stored as they are, so equal fingerprints would tell what a mask hides.
        Only the digits that a search key keeps are used, so that it can be converted too.
        """
        return self.fingerprint(f"\0in a file's name\0{fingerprint[:KEY_DIGITS]}")

    def held(self, fingerprint: str, is_in_name: bool = False) -> str:
        """Give the hash that a dismissal stores of a value in its file or in that file's name.

        It is the same for both and equals neither fingerprint, so it links nothing without the key.
        """
        in_name = fingerprint if is_in_name else self.in_name(fingerprint)
        return self.fingerprint(f"\0held\0{in_name}")

    @property
    def name(self) -> str:
        """Give a hash that tells keys apart without giving them away."""
        return self.fingerprint("\0the key's name")


def create_key(path: Path) -> None:
    ensure_folder(path.parent)
    with open(path, "x", opener=open_private) as file:
        print(Key().secret.hex(), file=file, flush=True)
        os.fsync(file.fileno())


def read_key(path: Path) -> Key:
    try:
        secret = bytes.fromhex(path.read_text("ascii"))
    except OSError as error:
        raise UsageError(f"cannot read the index's key {path}: {error.strerror}") from None
    except ValueError:
        secret = b""
    if len(secret) != KEY_BYTES:
        raise UsageError(f"{path} is not a key: it must hold {2 * KEY_BYTES} hexadecimal digits")
    return Key(secret)
