"""The methods of `Index` that show flagged files to a reviewer, and draw and judge samples."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from dbs.index import samples
from dbs.index.decisions import add_reveal
from scanner.database import (
    matching_key,
    read_index,
)
from scanner.index.base import IndexBase, Paths, listed
from scanner.settings import StrPath

if TYPE_CHECKING:
    from scanner.decisions.sampling import SampledFile, SampleResult
    from scanner.preview.reader import Preview, Request
    from scanner.review_queue import Choices, FileDetails, Overview, Queue
    from scanner.selection import Selection


class Reviewing(IndexBase):
    def root(self) -> str:
        """Give the nearest folder that holds all that was scanned, or "" for several drives."""
        from scanner.review_queue import root_of

        with read_index(self.settings.db) as connection:
            return root_of(connection)

    def overview(self, folder: StrPath | None = None) -> Overview:
        """Count the flagged files by state, subfolder and kind, in a folder or everywhere."""
        from scanner.review_queue import read_overview

        [stored] = self._stored(folder) if folder else [None]
        with read_index(self.settings.db) as connection:
            return read_overview(connection, stored)

    def filter_choices(self) -> Choices:
        """Give the kinds, types and owners by which the flagged files can be selected."""
        from scanner.review_queue import read_choices

        with read_index(self.settings.db) as connection:
            return read_choices(connection)

    def queue(self, selection: Selection | None = None, offset: int = 0, limit: int = 25) -> Queue:
        """Rank the selected files by risk. Those that the same values flag take one place."""
        from scanner.review_queue import read_queue

        selection = self._located(selection)
        with read_index(self.settings.db) as connection:
            return read_queue(connection, selection, offset, limit)

    def with_same_cause(self, paths: Paths, selection: Selection | None = None) -> list[str]:
        """Give the other selected files that are flagged for the same values as any of these."""
        from scanner.review_queue import same_cause

        stored, selection = self._stored(paths), self._located(selection)
        with read_index(self.settings.db) as connection:
            return same_cause(connection, stored, selection)

    def file_details(self, path: StrPath, selection: Selection | None = None) -> FileDetails:
        """Give a file's verdict, state and readers, and the selected files that share its cause."""
        from scanner.review_queue import read_details

        [stored], selection = self._stored(path), self._located(selection)
        with read_index(self.settings.db) as connection:
            return read_details(connection, stored, selection)

    def preview(
        self,
        path: StrPath,
        kind: str | None = None,
        page: int = 1,
        *,
        reveal: bool = False,
        author: str | None = None,
        patient: bool = False,
        read: Callable[[Request], Preview] | None = None,
    ) -> Preview:
        """Read an indexed file now, and give its findings in their text or rows.

        They are masked unless `reveal` is true, which is logged. Unless it is `patient`, reading
        stops after some seconds. `read` is that of a `Previewer`, which spares starting a process.
        """
        from scanner.preview.reader import Previewer, request_for

        [stored] = self._stored(path)
        with read_index(self.settings.db) as connection:
            request = request_for(connection, stored, kind, page, reveal)
        request = request._replace(is_patient=patient)
        if reveal:
            self.log_reveal(stored, author)
        if read:
            return read(request)
        with closing(Previewer(self.settings, self._source)) as previewer:
            return previewer.read(request)

    def log_reveal(self, path: StrPath, author: str | None = None) -> None:
        """Record in the view `reveals` that someone was shown a file's values unmasked."""
        from scanner.decisions.deciding import author_or_user

        [stored] = self._stored(path)
        with self._transaction() as (connection, _):
            add_reveal(connection, stored, author_or_user(author))

    def draw_sample(
        self,
        folders: Paths = (),
        size: int = 200,
        seed: int | None = None,
        worklist: StrPath | None = None,
    ) -> int:
        """Draw files of every level at random, store the sample and give its number."""
        from scanner.decisions.sampling import draw
        from scanner.decisions.worklists import write_sample
        from scanner.selection import Selection

        selection = self._located(Selection(folders=listed(folders)))
        with read_index(self.settings.db) as connection:  # so that a watcher need not wait
            selection.check(connection)
            drawn = draw(connection, selection.scope, size, seed)
        with self._transaction() as (connection, key):
            number = samples.add_sample(connection, selection.stored_folders, *drawn)
            if worklist:
                write_sample(connection, key, number, Path(worklist))
        return number

    def sample_files(self, number: int | None = None) -> list[SampledFile]:
        """List the files of a sample, by default the latest, in the order for judging them."""
        from scanner.decisions.sampling import sample_numbered

        with read_index(self.settings.db) as connection:
            return samples.files_of(connection, sample_numbered(connection, number).number)

    def write_sample(self, path: StrPath, number: int | None = None) -> int:
        """Write a sample to a new XLSX file that `read_worklist` takes back; count its files."""
        from scanner.decisions.worklists import write_sample

        with read_index(self.settings.db) as connection:
            key = matching_key(connection, self.settings)
            return write_sample(connection, key, number, Path(path))

    def judge_sample(
        self, number: int, turn: int, is_sensitive: bool | None, author: str | None = None
    ) -> None:
        """Say whether a file in a sample should be flagged. None takes the answer back."""
        from scanner.decisions.deciding import author_or_user
        from scanner.decisions.sampling import judge

        with self._transaction() as (connection, _):
            judge(connection, number, turn, is_sensitive, author_or_user(author))

    def sample_result(self, number: int | None = None) -> SampleResult:
        """Estimate the precision and the missed files from the answers to a sample so far."""
        from scanner.decisions.sampling import result_of, sample_numbered

        with read_index(self.settings.db) as connection:
            sample = sample_numbered(connection, number)
            return result_of(sample, samples.files_of(connection, sample.number))
