"""Tells which changes to a file are worth a row in the history."""

from dbs.index.records import SOMEONE, SOMEONE_IN_PRIVATE, Keying, SearchKeys, Standing
from scanner.scoring import CROWD, FLAGGED
from scanner.sources.audience import Exposure, is_wider

MANY_PEOPLE = 100


def events_between(before: Standing | None, after: Standing) -> list[str]:
    if before is None:
        return ["appeared"]
    is_flagged = after.level in FLAGGED
    happened = {
        "changed": (before.level, before.dismissed) != (after.level, after.dismissed),
        "widened": is_flagged and is_wider(after.audience, before.audience),
        # Rights that can no longer be read are no restriction.
        "narrowed": is_flagged
        and is_wider(before.audience, after.audience)
        and not is_wider(after.audience, before.audience)
        and after.audience != Exposure.UNKNOWN,
        "decided": is_flagged and before.level in FLAGGED and before.state != after.state,
        "grew": is_flagged and before.level in FLAGGED and has_grown(before.people, after.people),
    }
    return [event for event, did in happened.items() if did]


def has_grown(noted: int | None, people: int | None) -> bool:
    """Tell whether a file has gained a hundred people, or has doubled and gained ten.

    >>> has_grown(3, 12), has_grown(3, 13), has_grown(40, 80), has_grown(5_000, 5_100)
    (False, True, True, True)
    """
    if noted is None or people is None:
        return False
    return people - noted >= min(max(CROWD, noted), MANY_PEOPLE)


def people_to_note(before: Standing | None, after: Standing) -> int | None:
    """Give the count from which growth is measured next.

    It is the lowest since the file was flagged or last grew, so that slow growth adds up.
    """
    if not before or before.level not in FLAGGED or before.people is None or after.people is None:
        return after.people
    return (
        after.people if has_grown(before.people, after.people) else min(before.people, after.people)
    )


def unlisted_people(keys: SearchKeys) -> int:
    """Count the people for whom a huge file's findings had no room."""
    if keys.keying == Keying.LISTED:
        return 0
    import numpy as np  # only now, as a scan that reads nothing does without it

    labels = (SOMEONE, SOMEONE_IN_PRIVATE)
    people = (key for batch in keys.unpacked() for label, key, _ in batch if label in labels)
    in_order = np.sort(np.fromiter(people, np.int64))  # a set would take eight times the memory
    return int(np.count_nonzero(in_order[1:] != in_order[:-1])) + bool(in_order.size)
