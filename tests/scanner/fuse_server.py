"""Serves a folder through FUSE, and stops answering when a file tells it to.

Run it with the folder, the mount point and that file, which holds an operation (or `all`) and a
glob of paths. It ends when its standard input does, so that no mount outlives a test.
"""

import os
import sys
import threading
import time
from fnmatch import fnmatch
from pathlib import Path

FIELDS = ("st_mode", "st_size", "st_nlink", "st_uid", "st_gid", "st_ino")


def serve(served, mount_point, orders):
    import mfusepy

    def wait(operation, path):
        while (order := Path(orders).read_text().split()) and (
            order[0] in ("all", operation) and fnmatch(path, order[1])
        ):
            Path(f"{orders}.hung").touch()
            time.sleep(0.05)
        return Path(served + path)

    class Hanging(mfusepy.Operations):
        use_ns = True

        def getattr(self, path, fh=None):
            status = wait("stat", path).lstat()
            times = {"st_mtime": status.st_mtime_ns, "st_ctime": status.st_ctime_ns}
            return {name: getattr(status, name) for name in FIELDS} | times

        def readdir(self, path, fh):
            return [".", "..", *sorted(child.name for child in wait("list", path).iterdir())]

        def read(self, path, size, offset, fh):
            return wait("read", path).read_bytes()[offset : offset + size]

    threading.Thread(target=lambda: sys.stdin.read() or os._exit(0), daemon=True).start()
    uncached = {"attr_timeout": 0, "entry_timeout": 0, "direct_io": True}
    mfusepy.FUSE(Hanging(), mount_point, foreground=True, ro=True, **uncached)


if __name__ == "__main__":
    serve(*sys.argv[1:])
