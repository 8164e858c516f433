"""Single Outlook items: mail, contacts, appointments and tasks."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from io import BytesIO
from struct import iter_unpack
from typing import IO

from extractors.blocks import WHOLE_FILE
from extractors.failures import guarded
from extractors.mapi.items import ATTACHED_DATA, attachment, read_item
from extractors.mapi.properties import INTEGER, MANY, TIME, Properties, collected, lasting_numbers
from extractors.ole.packing import packed
from extractors.ole.storage import Storage, Tree
from extractors.source import Member, Piece, Source

_NAMES, _NAME_ENTRIES = "__nameid_version1.0", "__substg1.0_00030102"
_FIXED_VALUES = "__properties_version1.0"
_VALUE_STREAM = re.compile(r"__substg1\.0_([0-9A-F]{4})([0-9A-F]{4})(-[0-9A-F]{8})?", re.IGNORECASE)
_ATTACHED_FILE, _ATTACHED_OBJECT = "__substg1.0_37010102", "__substg1.0_3701000D"


def read(source: Source) -> Iterator[Piece]:
    root = Storage.root(source)
    name_entries = next((names.read(_NAME_ENTRIES) for names in root.storages(_NAMES)), b"")
    item = _properties(root, lasting_numbers(name_entries))
    yield from read_item(item, (_properties(each, {}) for each in root.storages("__recip")))
    for number, storage in enumerate(root.storages("__attach"), 1):
        yield from guarded(_read_attachment(storage, number, name_entries), WHOLE_FILE)


def _read_attachment(storage: Storage, number: int, name_entries: bytes) -> Iterator[Member]:
    if _ATTACHED_FILE in storage or _ATTACHED_OBJECT in storage:  # or else it is only a link
        content = partial(_attached_content, storage, name_entries)
        yield attachment(_properties(storage, {}), number, content, None)


def _attached_content(storage: Storage, name_entries: bytes) -> IO[bytes]:
    for attached in storage.storages(_ATTACHED_OBJECT):
        # An attached item uses the named properties of the outermost one.
        names: Tree = {_NAMES: {_NAME_ENTRIES: name_entries}} if _FIXED_VALUES in attached else {}
        return BytesIO(packed(attached.tree() | names))
    return storage.open(_ATTACHED_FILE)


def _properties(storage: Storage, lasting: Mapping[int, int]) -> Properties:
    fixed = storage.read(_FIXED_VALUES)
    rows = iter_unpack("<HH4x8s", fixed[len(fixed) % 16 :])  # the header passes for empty rows
    values = defaultdict(list)
    for kind, number, value in rows:
        if kind in (INTEGER, TIME):
            values[number, kind] = [value]
    for stream in filter(None, map(_VALUE_STREAM.fullmatch, storage.stream_names())):
        number, kind = int(stream[1], 16), int(stream[2], 16)
        is_lengths = kind & MANY and not stream[3]  # of the list's values, which are numbered
        if number != ATTACHED_DATA and not is_lengths:
            values[number, kind].append(storage.read(stream[0]))
    return collected(((*key, each) for key, each in values.items()), lasting)
