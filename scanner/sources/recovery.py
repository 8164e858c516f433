"""Notices when a place that had stopped answering answers again."""

import os
import time
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from typing import NamedTuple

from scanner.processes import Child
from scanner.sources.protocol import NotOpenedError, Source
from scanner.sources.stalls import Stall

# A probe of a mount that has been replaced never ends, so a new one is started now and then.
# Ever more seldom, since the old one may be past killing.
FIRST_PROBE_SECONDS, LONGEST_PROBE_SECONDS = 10, 3_600
PROBE_BYTES = 256 * 1024


class _Probe(NamedTuple):
    child: Child
    started: float
    seconds: float  # for which it is waited for


class Recovery:
    """Repeats the call that hung in each hung place, in a process that is not waited for."""

    def __init__(self, source: Source) -> None:
        self._source, self._stalls = source, source.stalls
        self._probes: dict[str, _Probe] = {}

    def step(self) -> None:
        places = self._stalls.places
        for place in self._probes.keys() - places:
            self._probes.pop(place).child.close()
        for place, stall in places.items():
            if not (probe := self._probes.get(place)):
                self._start(place, stall, FIRST_PROBE_SECONDS)
            elif _has_answered(probe.child.pipe):
                self._probes.pop(place).child.close()
                self._stalls.remove(place)
            elif time.monotonic() - probe.started > probe.seconds:
                self._probes.pop(place).child.close()
                self._start(place, stall, min(2 * probe.seconds, LONGEST_PROBE_SECONDS))

    def close(self) -> None:
        while self._probes:
            self._probes.popitem()[1].child.close()

    def _start(self, place: str, stall: Stall, seconds: float) -> None:
        with suppress(OSError):  # memory or processes may be short for a while
            self._probes[place] = _Probe(
                Child(_probe, self._source, stall), time.monotonic(), seconds
            )


def _has_answered(pipe: Connection) -> bool:
    try:
        return pipe.poll() and bool(pipe.recv())
    except (EOFError, OSError):  # it was killed, which tells nothing of the drive
        return False


def _probe(pipe: Connection, source: Source, stall: Stall) -> None:
    """Make each sort of call that may have hung. Any error but a time-out is an answer too."""
    while _times_out(source, stall.path):
        time.sleep(1)
    source.access([stall.path])
    with suppress(OSError, NotOpenedError), closing(source.open(stall.path)) as file:
        file.seek(stall.offset, os.SEEK_SET)
        file.readinto(bytearray(PROBE_BYTES))
    pipe.send(True)


def _times_out(source: Source, path: str) -> bool:
    try:
        source.folder(path)
    except OSError as error:
        return isinstance(error, TimeoutError)
    return False
