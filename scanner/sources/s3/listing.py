"""Lists the objects below a prefix as files in folders, a page a step."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import takewhile

from scanner.sources.paths import folder_of, parents
from scanner.sources.protocol import Entry, Listing
from scanner.sources.s3.bucket import Bucket
from scanner.sources.s3.objects import entry_of, find_object, is_folder_marker, with_its_companion
from scanner.sources.skipping import Skipping
from scanner.sources.urls import split_url

LAST_CHARACTER = "\U0010ffff"


def key_of(url: str) -> str:
    return split_url(url).path


def prefix_of(folder: str) -> str:
    return (key := key_of(folder)) and f"{key}/"


class Walk:
    """A walk lists all keys in one flat run, so that a folder costs no request of its own."""

    def __init__(
        self, bucket: Bucket, root: str, skipping: Skipping, avoided: Collection[str]
    ) -> None:
        self._bucket, self._root, self._skipping, self._avoided = bucket, root, skipping, avoided
        self._left_out_around = lru_cache(1_000)(self._find_left_out)
        self._told: set[str] = set()  # the folders that were said to be skipped

    def steps(self) -> Iterator[list[Listing]]:
        prefix = prefix_of(self._root)
        pages = self._bucket.pages(prefix)
        while (page := next(pages, None)) is not None:
            entries = [entry_of(self._bucket, each["Key"], each) for each in page]
            if entries or not prefix:
                yield self.listings(entries)
            first, last = entries[:1], entries[-1:]
            around = {self._left_out_around(folder_of(each.path)) for each in first + last}
            if len(around) == 1 and (folder := around.pop()) and len(entries) > 1:
                # A whole page was left out, and millions more may follow.
                pages = self._bucket.pages(prefix, after=prefix_of(folder) + LAST_CHARACTER)

    def listings(self, entries: list[Entry]) -> list[Listing]:
        def find(path: str) -> Entry | None:
            is_on_page = entries[0].path <= path <= entries[-1].path
            return by_path.get(path) if is_on_page else find_object(self._bucket, key_of(path))

        by_path = {entry.path: entry for entry in entries}
        listings: dict[str, Listing] = {}
        for entry in entries:
            if left_out := self._left_out_around(folder := folder_of(entry.path)):
                if left_out not in self._avoided and left_out not in self._told:
                    self._told.add(left_out)
                    why = self._skipping.why_folder(left_out)
                    listings[left_out] = Listing(left_out, skipped=why)
            elif not is_folder_marker(entry):
                listing = listings.get(folder) or listings.setdefault(folder, Listing(folder))
                if why := self._skipping.why_file(entry.path, entry.size):
                    listing.skipped_files[entry.path] = why
                else:
                    listing.entries.append(with_its_companion(entry, find))
        return list(listings.values())

    def _find_left_out(self, folder: str) -> str | None:
        """Give the highest folder around this one that is skipped or avoided."""
        below_root = takewhile(lambda at: len(at) > len(self._root), [folder, *parents(folder)])
        for each in reversed(list(below_root)):
            if each in self._avoided or self._skipping.why_folder(each):
                return each
        return None
