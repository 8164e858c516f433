"""How a copy tells what it lacks."""

from extractors.blocks import WHOLE_FILE, Gap, Place, Status


def left_out(what: str, place: Place = WHOLE_FILE, status: Status = Status.UNSUPPORTED) -> Gap:
    return Gap(status, f"cannot be cleaned: {what}", place)
