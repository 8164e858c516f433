"""A Source that keeps its files in memory, and is written against the protocol alone."""

import errno
import io
import os
import time
from itertools import count

from scanner.sources.paths import folder_of, is_within, parents
from scanner.sources.protocol import Access, Entry, Events, Folder, Listing, Sign, Source
from scanner.sources.stalls import Stalls

HOST = "memory://server"


class MemorySource(Source):
    """Its dictionaries are a manager's, so that worker processes see the same files."""

    def __init__(self, files, folders, changes):
        self.files, self.folders, self.changes = files, folders, changes
        self.stalls, self.should_stop = Stalls(60, lambda _: HOST), lambda: False

    def __reduce__(self):
        return MemorySource, (self.files, self.folders, self.changes)

    def resolve(self, path, strict=False):
        path = os.fspath(path).rstrip("/")
        if strict and path not in self.files and path not in self.folders:
            raise failure(errno.ENOENT)
        return path

    def stat(self, paths):
        return [self.files.get(path, [None])[0] for path in paths]

    def missing(self, paths):
        return [path for path in paths if path not in self.files]

    def open(self, path):
        if path not in self.files:
            raise failure(errno.ENOENT)
        return MemoryFile(self, path)

    def access(self, paths):
        return [self.files.get(path, [None])[-1] for path in paths]

    def folder(self, path):
        if path not in self.folders:
            raise failure(errno.ENOTDIR if path in self.files else errno.ENOENT)
        children = [*self.files.keys(), *self.folders.keys()]
        return Folder(is_empty=path not in map(folder_of, children))

    def mounts(self, root):
        return [HOST]

    def events(self, root, skipping, settings):
        return MemoryEvents(self.changes, root)

    def list(self, root, skipping, avoided=(), with_access=False, ahead=False):
        waiting = [root] if root in self.folders else []
        while waiting:
            folder = waiting.pop()
            if folder != root and (why := skipping.why_folder(folder)):
                yield [Listing(folder, skipped=why)]
                continue
            listing = Listing(folder)
            for entry, _, access in self.files.values():
                if folder_of(entry.path) != folder:
                    continue
                if why := skipping.why_file(entry.path, entry.size):
                    listing.skipped_files[entry.path] = why
                else:
                    listing.entries.append(entry)
                    listing.access.extend([access] * with_access)
            waiting += (at for at in self.folders.copy() if folder_of(at) == folder)
            waiting = [at for at in waiting if at not in avoided]
            yield [listing]

    def close(self):
        pass


class MemoryFile(io.BytesIO):
    local_path = None

    def __init__(self, source, path):
        super().__init__(source.files[path][1])
        self.stat = lambda: source.stat([path])[0] or Entry(path)


class MemoryEvents(Events):
    why_polled = None

    def __init__(self, changes, root):
        self._changes, self._root, self._taken = changes, root, None

    def is_interrupted(self):
        return self._taken is None

    def restart(self, outages):
        self._taken = len(self._changes)

    def hears(self, path):
        return True

    def take(self):
        new = self._changes[self._taken :]
        self._taken += len(new)
        return ((path, sign) for path, sign in new if is_within(path, self._root))

    def close(self):
        pass


class MemoryShare:
    """Changes the files of a `MemorySource`, as the people who use a share do."""

    root = f"{HOST}/share"

    def __init__(self, manager):
        self.source = MemorySource(manager.dict(), manager.dict({self.root: 1}), manager.list())
        self._numbers = count(1)

    def path(self, name):
        return f"{self.root}/{name}"

    def write(self, name, text):
        path, content, now = self.path(name), text.encode(), time.time_ns()
        [old] = self.source.stat([path])
        number = next(self._numbers)
        entry = Entry(path, len(content), now, now, f"tag-{number}", old.file_id if old else number)
        self._put(entry, content, Access("anna", "everyone"))

    def restrict(self, name):
        entry, content, _ = self.source.files[self.path(name)]
        self._put(entry._replace(changed_ns=time.time_ns()), content, Access("anna", "owner"))

    def move(self, name, to):
        entry, *rest = self.source.files[self.path(name)]
        self.delete(name)
        self._put(entry._replace(path=self.path(to), changed_ns=time.time_ns()), *rest)

    def delete(self, name):
        del self.source.files[self.path(name)]
        self.source.changes.append((self.path(name), Sign.GONE))

    def _put(self, entry, content, access):
        self.source.folders.update(dict.fromkeys(parents(entry.path)[:-1], 1))
        self.source.files[entry.path] = entry, content, access
        self.source.changes.append((entry.path, Sign.DONE))


def failure(number):
    return OSError(number, os.strerror(number))
