"""Has jobs read by the workers of a Dask cluster, each of which runs a pool like the local one.

The modules here import Dask, which is an extra, so callers first check that it is installed.
"""

from importlib.util import find_spec

from scanner.errors import UsageError


def require_extra() -> None:
    if not (find_spec("distributed") and find_spec("nacl")):
        raise UsageError("a cluster needs an extra: install drivesift[cluster]")
