"""Keeps the readers in the index true to the stored rights, and to who is in each group now."""

import time
from collections.abc import Collection
from itertools import chain
from typing import TYPE_CHECKING

from dbs.index import rights
from scanner.errors import UsageError
from scanner.settings import Settings
from scanner.sources.access.directory import Directory
from scanner.sources.access.readers import DOUBTS, Evaluator
from scanner.sources.access.rights import EVERYONE, Rights
from scanner.sync.session import Session

if TYPE_CHECKING:
    from scanner.sources.access.ldap import Ldap

LEAST_PAUSE_SECONDS = 1
PAUSE_FACTOR = 20  # so that a large directory takes at most a twentieth of the time


class ReaderUpdates:
    """Evaluates rights that are new, and after a walk all of them. No file is touched for that."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._ldap = _log_on_to_ldap(session.settings)
        self._is_outdated = False
        self._due_at = 0.0

    def note_walk(self) -> None:
        self._is_outdated = True

    def update_if_due(self) -> None:
        if (start := time.monotonic()) >= self._due_at:
            self.update()
            end = time.monotonic()
            self._due_at = end + max(LEAST_PAUSE_SECONDS, PAUSE_FACTOR * (end - start))

    def update(self) -> None:
        with self._session.engine.begin() as connection:
            realms = rights.realms(connection, only_with_new=not self._is_outdated)
        for realm in realms:
            self._update_realm(realm)
        self._is_outdated = False

    def _update_realm(self, realm: str) -> None:
        with self._session.engine.begin() as connection:
            parsed = {text: Rights.parse(text) for text in rights.used_in(connection, realm)}
        named = {rule.who for each in parsed.values() for rule in chain(*each.all_checks)}
        if (directory := self._directory(realm, named - {EVERYONE, *DOUBTS})) is None:
            return
        evaluator = Evaluator(directory)
        found = {text: evaluator.readers(each) for text, each in parsed.items()}
        users = ((id_, user.name, user.kind.value) for id_, user in evaluator.users.items())
        with self._session.engine.begin() as connection:
            rights.set_accounts(connection, realm, users)
            rights.set_readers(connection, realm, found)

    def _directory(self, realm: str, ids: Collection[str]) -> Directory | None:
        """Give None for a server that is not being scanned or is lost. Its readers are kept."""
        try:
            directory = self._session.source.accounts(realm, ids)
        except OSError:
            return None
        if directory and self._ldap and any(id_.startswith("S-") for id_ in ids):
            self._ldap.complete(directory)
        return directory


def _log_on_to_ldap(settings: Settings) -> "Ldap | None":
    if not settings.access.ldap:
        return None
    try:
        from scanner.sources.access.ldap import Ldap
    except ModuleNotFoundError as error:
        raise UsageError(f"LDAP needs {error.name}: pip install 'drivesift[smb]'") from None
    return Ldap(settings.access.ldap, settings)
