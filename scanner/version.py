"""Which Drivesift this is."""

from functools import cache
from importlib.metadata import PackageNotFoundError, version


@cache
def installed_version() -> str:
    try:
        return version("drivesift")
    except PackageNotFoundError:  # run from its source, and not installed
        return "unknown"
