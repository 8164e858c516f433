"""Decides who logs in to each server, and never repeats a password that was refused."""

import errno
import hmac
import os
import shutil
import tempfile
import weakref
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from secrets import token_bytes

import spnego
from filelock import FileLock, Timeout
from pydantic import SecretStr
from spnego.exceptions import SpnegoError

from scanner.errors import UsageError
from scanner.sources.credentials import Credentials, ask_credentials, stored_credentials
from scanner.sources.smb.connection import Connection, WrongPasswordError
from scanner.sources.smb.url_spelling import host_of
from scanner.sources.stalls import NO_ANSWER

GUEST = Credentials("guest", SecretStr(""))
LOCK_SECONDS, LOCK_POLL_SECONDS = 60, 0.005
EVERY_SERVER = ""
WITHOUT_PASSWORD = "negotiate" if os.name == "nt" else "kerberos"


class Logins:
    """All copies on a machine log in one at a time, and leave a note of each refusal in a folder.

    So a wrong password is tried once, however many workers there are. A password is sent by NTLM.
    Without one, a Kerberos ticket is used or, on Windows, the account that runs us.
    """

    def __init__(self, credentials_file: Path) -> None:
        self._file, self._key = credentials_file, token_bytes(32)
        self.named: dict[str, str | None] = {}  # the servers in the user's URLs, with their users
        self.accepted: set[str] = set()  # the servers that have let us in
        self._origins: dict[str, str] = {}  # for the target of a DFS link, the named server
        self._credentials: dict[str, Credentials | None] = {}  # None stands for a ticket
        self._remove_notes_at_end()

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        self._remove_notes_at_end()

    def lend(self, origin: str, server: str) -> None:
        """Log in to the target of a DFS link in the same way as to the server that has the link."""
        if server not in self.named:
            self._origins[server] = self._origins.get(origin, origin)

    def log_in(self, server: str, connection: Connection) -> None:
        self._credentials_for(server)  # a prompt must not hold the lock
        self._folder.mkdir(mode=0o700, exist_ok=True)
        try:
            with FileLock(self._folder / "lock").acquire(LOCK_SECONDS, LOCK_POLL_SECONDS):
                self.check(server)
                self._attempt(server, connection)
        except Timeout:
            raise TimeoutError(errno.ETIMEDOUT, NO_ANSWER) from None
        self.accepted.add(server)

    def check(self, server: str) -> None:
        """Raise if the password was refused in any process, and no other has been stored since."""
        if not self._was_refused(server):
            return
        origin = self._origins.get(server, server)
        with suppress(UsageError):  # the file may be half written
            self._credentials[origin] = self._stored(origin) or self._credentials[origin]
        if self._was_refused(server):
            raise self._refusal(server, "the user or password is wrong")

    def _attempt(self, server: str, connection: Connection) -> None:
        credentials = self._credentials_for(server)
        try:
            if credentials:  # by one mechanism only, since another would be a second attempt
                connection.log_in(credentials.user, credentials.password.get_secret_value(), "ntlm")
            else:
                connection.log_in(self.named.get(server), None, WITHOUT_PASSWORD)
        except WrongPasswordError as error:
            if not credentials:
                raise self._refusal(server, "it does not take the ticket") from None
            # If it was right before, it has been changed, and other servers would refuse it too.
            self._note(credentials, EVERY_SERVER if server in self.accepted else server).touch()
            raise self._refusal(server, error.strerror) from None
        except PermissionError as error:
            raise self._refusal(server, error.strerror) from None

    def _credentials_for(self, server: str) -> Credentials | None:
        server = self._origins.get(server, server)
        if server not in self._credentials:
            self._credentials[server] = self._stored(server) or self._ticket_or_prompt(server)
        return self._credentials[server]

    def _stored(self, server: str) -> Credentials | None:
        user = self.named.get(server)
        is_guest = user and user.lower() == GUEST.user
        return GUEST if is_guest else stored_credentials(server, self._file, user)

    def _ticket_or_prompt(self, server: str) -> Credentials | None:
        user = self.named.get(server)
        with suppress(SpnegoError, ImportError):
            spnego.client(user, None, host_of(server), "cifs", protocol=WITHOUT_PASSWORD).step()
            return None
        if asked := ask_credentials(server, user):
            return asked
        extra = "" if os.name == "nt" or find_spec("gssapi") else " and install drivesift[kerberos]"
        raise UsageError(
            f"{server} needs a login: set DRIVESIFT_SMB_USER and DRIVESIFT_SMB_PASSWORD, or put "
            f"them in {self._file}, or get a Kerberos ticket{extra}, or name the user guest, as "
            f"in {server.replace('://', '://guest@')}"
        )

    def _was_refused(self, server: str) -> bool:
        if not (credentials := self._credentials.get(self._origins.get(server, server))):
            return False
        return any(self._note(credentials, where).exists() for where in (server, EVERY_SERVER))

    def _refusal(self, server: str, why: str | None) -> Exception:
        """A refusal of the first login ends the command. A later one is an outage."""
        credentials = self._credentials_for(server)
        who = f"as {credentials.user}" if credentials else "without a password"
        message = f"cannot log in to {server} {who}: {why}"
        is_first = server in self.named and server not in self.accepted
        return UsageError(message) if is_first else PermissionError(errno.EACCES, message)

    def _note(self, credentials: Credentials, server: str) -> Path:
        user, password = credentials
        return self._folder / self._hashed(repr((server, user, password.get_secret_value())))

    @property
    def _folder(self) -> Path:
        return Path(tempfile.gettempdir(), f"drivesift-logins-{self._hashed('')}")

    def _hashed(self, text: str) -> str:
        return hmac.digest(self._key, text.encode(), "sha256").hex()[:32]

    def _remove_notes_at_end(self) -> None:
        weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
