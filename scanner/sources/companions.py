"""Makes a database's log or memo file count as a part of it, on any source."""

from scanner.sources.protocol import Entry


def with_companion(entry: Entry, companion: Entry | None) -> Entry:
    """Give a database's entry such that a change to its log or memo file is a change to it."""
    if not (companion and companion.size):
        return entry
    return entry._replace(
        changed_ns=max(entry.changed_ns or 0, companion.changed_ns or 0),
        version=f"{entry.version} {companion.version}",
        has_companion=True,
    )
