"""Reads the filters from a page's address, and writes the addresses of other pages with them."""

from pathlib import Path
from typing import Any

from flask import request, url_for

from dbs.index.records import ReviewState
from scanner.errors import UsageError
from scanner.selection import STATES, Selection
from scanner.sources.paths import real_path, with_separator
from scanner.sources.urls import scheme_of

# They are named as the options of the command line are.
FILTER_NAMES = ("folder", "level", "kind", "owner", "type", "exposure", "older_than", "state")
ANY_STATE = "any"
LARGEST_NUMBER = 10**7


def filters() -> dict[str, list[str]]:
    given = {name: list(filter(None, request.args.getlist(name))) for name in FILTER_NAMES}
    return {name: values for name, values in given.items() if values}


def selection(root: str) -> Selection:
    """Give what the address selects, by default of the open files. Folders may start at `root`."""
    given = filters()
    states = given.get("state", [ReviewState.OPEN.value])
    try:
        years = float(given["older_than"][0]) if "older_than" in given else None
    except ValueError:
        raise UsageError("an age is a number of years") from None
    return Selection(
        folders=[real_path(below(root, folder)) for folder in given.get("folder", ())],
        levels=given.get("level", ()),
        labels=given.get("kind", ()),
        owners=given.get("owner", ()),
        types=given.get("type", ()),
        exposures=given.get("exposure", ()),
        older_than=years,
        states=STATES if ANY_STATE in states else states,
    )


def below(root: str, folder: str) -> str:
    """Give a folder's whole path.

    >>> below("s3://drive", "hr/"), below("s3://drive", "s3://drive/hr")
    ('s3://drive/hr', 's3://drive/hr')
    """
    is_relative = not (scheme_of(folder) or Path(folder).is_absolute())
    whole = with_separator(root) + folder if root and is_relative else folder
    return with_separator(whole)[:-1] or whole


def number(name: str, least: int) -> int:
    return min(max(request.args.get(name, least, type=int), least), LARGEST_NUMBER)


def link(endpoint: str, **arguments: Any) -> str:
    """Give a screen's address with the present filters, which the arguments add to or replace."""
    query: dict[str, Any] = filters() | arguments
    return url_for(endpoint, **query)
