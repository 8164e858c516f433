"""Dates as both generations of iWork store them."""

from datetime import datetime, timedelta

from extractors.tables.cells import cell_text

_EPOCH = datetime(2001, 1, 1)


def date_text(seconds: float) -> str:
    """
    >>> date_text(-86_400)
    '2000-12-31'
    """
    return cell_text(_EPOCH + timedelta(seconds=round(seconds)))
