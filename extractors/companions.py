"""The files that hold a part of the database beside them: SQLite's log and dBase's memos."""

LOG_ENDING = "-wal"
# By the table's ending. FoxPro also keeps its databases, forms, classes and reports as tables.
MEMO_ENDINGS = {
    ".dbf": (".fpt", ".dbt"),
    ".dbc": (".dct",),
    ".scx": (".sct",),
    ".vcx": (".vct",),
    ".frx": (".frt",),
}
_TABLE_ENDINGS = {
    spelled(memo): spelled(table)
    for table, memos in MEMO_ENDINGS.items()
    for memo in memos
    for spelled in (str.lower, str.upper)
}
COMPANION_ENDINGS = (LOG_ENDING, *_TABLE_ENDINGS)


def companions_of(path: str) -> list[str]:
    """Give the paths that the file's companion may have, the likeliest first.

    >>> companions_of("crm.db"), companions_of("STAFF.DBF")
    (['crm.db-wal'], ['STAFF.fpt', 'STAFF.FPT', 'STAFF.dbt', 'STAFF.DBT'])
    """
    if memos := MEMO_ENDINGS.get(path[-4:].lower()):
        return [path[:-4] + ending for memo in memos for ending in (memo, memo.upper())]
    return [path + LOG_ENDING]


def database_of(companion: str) -> str:
    """
    >>> database_of("crm.db-wal"), database_of("STAFF.FPT")
    ('crm.db', 'STAFF.DBF')
    """
    return companion[:-4] + _TABLE_ENDINGS.get(companion[-4:], "")
