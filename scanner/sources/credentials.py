"""Finds the account with which a server or bucket is read. No message here quotes a secret."""

import getpass
import os
import sys
import tomllib
from pathlib import Path
from typing import NamedTuple

import keyring
from keyring.errors import KeyringError
from pydantic import SecretStr

from scanner.errors import UsageError
from scanner.sources.urls import scheme_of

OPEN_TO_OTHERS = 0o077


class Credentials(NamedTuple):
    """A user and a password, or an access key's ID and its secret. Printing shows no secret."""

    user: str
    password: SecretStr


def stored_credentials(place: str, file: Path, user: str | None = None) -> Credentials | None:
    """Look for the credentials of a place, such as `smb://files`, or only for those of this user.

    The environment comes first, then the private file, and then the system's keyring.
    """
    for find in (_in_environment, lambda place, user: _in_file(file, place, user), _in_keyring):
        if (found := find(place, user)) and user in (None, found.user):
            return found
    return None


def ask_credentials(
    place: str, user: str | None = None, prompts: tuple[str, str] = ("User", "Password")
) -> Credentials | None:
    """Ask at the terminal. A scheduled job or a worker has none, and gets None."""
    if not (sys.stdin and sys.stdin.isatty()):
        return None
    try:
        if not user:
            print(f"{prompts[0]} for {place}: ", end="", file=sys.stderr, flush=True)
            user = sys.stdin.readline().strip()
        password = user and getpass.getpass(f"{prompts[1]} for {user}: ")
    except EOFError:
        return None
    return Credentials(user, SecretStr(password)) if password else None


def _in_environment(place: str, user: str | None) -> Credentials | None:
    prefix = f"DRIVESIFT_{scheme_of(place).upper()}"
    user, password = os.getenv(f"{prefix}_USER", user), os.getenv(f"{prefix}_PASSWORD")
    return Credentials(user, SecretStr(password)) if user and password else None


def _in_file(file: Path, place: str, user: str | None) -> Credentials | None:
    tables = {name.rstrip("/").lower(): table for name, table in _read(file).items()}
    if (table := tables.get(place.lower())) is None:
        return None
    match table:
        case {"user": str(user), "password": str(password), **others} if not others:
            return Credentials(user, SecretStr(password))
    raise UsageError(f'{file}: ["{place}"] must have the two keys user and password, both as text')


def _read(file: Path) -> dict[str, object]:
    try:
        if os.name != "nt" and file.stat().st_mode & OPEN_TO_OTHERS:
            raise UsageError(f"others may read the credentials in {file}: run chmod 600 on it")
        return tomllib.loads(file.read_text("utf-8-sig"))
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise UsageError(f"cannot read the credentials in {file}: {error.strerror}") from None
    except ValueError:  # whose message may quote a part of a password
        raise UsageError(f"{file} is not TOML in UTF-8") from None


def _in_keyring(place: str, user: str | None) -> Credentials | None:
    try:
        found = keyring.get_credential(place, user)
    except KeyringError:  # a server has no keyring, and a desktop's may be locked
        return None
    return Credentials(found.username, SecretStr(found.password)) if found else None
