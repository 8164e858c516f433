"""The methods of `Index` that answer access and erasure requests, and size a breach."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from dbs.index.history import list_audits
from scanner.database import (
    in_name_if_keyed,
    matching_key,
    read_index,
)
from scanner.errors import UsageError
from scanner.index.base import IndexBase, Paths, listed
from scanner.settings import StrPath

if TYPE_CHECKING:
    from scanner.requests.breach_scope import Scope
    from scanner.requests.erasure import Erasure
    from scanner.requests.find_person import Found
    from scanner.requests.package import Package
    from scanner.requests.person import Person
    from scanner.requests.user_scope import UserScope

Values = str | Iterable[str]


class Requests(IndexBase):
    def find(
        self, values: Values, list_not_searched: bool = False, *, staff: StrPath | None = None
    ) -> Found:
        """Find the files that hold any of these names, e-mail addresses, phones or IDs.

        The `staff` list adds the same person's other identifiers.
        """
        from scanner.requests.person import person_of

        return self._find(person_of(values, staff), list_not_searched)

    def request(
        self,
        values: Values,
        out: StrPath,
        *,
        staff: StrPath | None = None,
        confirmed: Paths = (),
        any_language: bool = False,
        progressed: Callable[[int], object] = lambda _: None,
    ) -> Package:
        """Write one person's data to a new folder, without anyone else's, and list what to check.

        `confirmed` are files with a weaker match that someone has found to mean this person.
        """
        from scanner.requests.package import check_folder, write_package
        from scanner.requests.person import person_of
        from scanner.sources.routing import Router

        person = person_of(values, staff)
        subject, agreed = person.as_subject(), self._stored(confirmed)
        with read_index(self.settings.db) as connection:
            roots = {audit.root for audit in list_audits(connection)}
        found = self._find(person, list_not_searched=True)
        with closing(self._source or Router(self.settings)) as source:
            check_folder(out, roots, source)
            return write_package(
                found, subject, Path(out), agreed, any_language, self.settings, source, progressed
            )

    def check_erasure(
        self, values: Values, paths: Paths, *, staff: StrPath | None = None
    ) -> Erasure:
        """Tell which of these files, and which others, still hold a person or are in quarantine."""
        from scanner.requests.erasure import check_erasure
        from scanner.sources.routing import Router

        found, stored = self.find(values, True, staff=staff), self._stored(paths)
        if found.index_is_empty and not stored:
            raise UsageError("the index holds no files; run `drivesift scan` first")
        source = self._source or Router(self.settings)
        with closing(source), read_index(self.settings.db) as connection:
            return check_erasure(connection, source, found, stored)

    def breach_scope(self, paths: Paths, list_not_searched: bool = False) -> Scope:
        """Count the people and the data in these folders and files, which need no longer exist."""
        from scanner.requests.breach_scope import measure_scope

        if not (asked := listed(paths)) or "" in asked:  # which would pass for the current folder
            raise UsageError("give at least one folder or file, and no empty path")
        real = self._resolved(asked)
        with read_index(self.settings.db) as connection:
            in_name = in_name_if_keyed(connection, self.settings)
            return measure_scope(connection, in_name, real, list_not_searched)

    def user_scope(
        self, name: str, paths: Paths = (), list_not_searched: bool = False
    ) -> UserScope:
        """Count what an account could read at the last scan, in these places or anywhere."""
        from scanner.requests.user_scope import measure_user_scope

        if "" in (asked := listed(paths)):
            raise UsageError("give no empty path")
        real = self._resolved(asked)
        with read_index(self.settings.db) as connection:
            in_name = in_name_if_keyed(connection, self.settings)
            return measure_user_scope(connection, in_name, name, real, list_not_searched)

    def _find(self, person: Person, list_not_searched: bool) -> Found:
        from scanner.requests.find_person import find_person

        with read_index(self.settings.db) as connection:
            key = matching_key(connection, self.settings)
            return find_person(connection, key, person, list_not_searched)
