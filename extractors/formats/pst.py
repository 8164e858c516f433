"""Outlook's stores, PST and OST, read one item at a time."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from io import SEEK_SET
from typing import IO, Any

import pypff

from extractors.archives.streams import seekable_file_of
from extractors.blocks import WHOLE_FILE, Gap, Place, Status
from extractors.failures import damaged, guarded
from extractors.mail import stored_as
from extractors.mapi.heap import heap_entries
from extractors.mapi.items import (
    ATTACHED_DATA,
    HTML_BODY,
    PLAIN_BODY,
    RICH_BODY,
    attachment,
    attachment_name,
    read_item,
)
from extractors.mapi.properties import Properties, collected, lasting_numbers, split_values
from extractors.mapi.purged import noted, read_purged
from extractors.source import Piece, Source
from extractors.text.remnants import KnownValues

_PIECE_BYTES = 1 << 16
_NAME_ENTRIES, _FLAGS, _METHOD = 0x0003, 0x0E07, 0x3705
_HAS_ATTACHMENTS = 0x10
_LINKS, _ATTACHED_ITEM = (2, 3, 4, 7), 5
_PARTLY_READ = Gap(Status.UNSUPPORTED, "a mail attached to a mail in a PST is not read in full")

Item = Any  # pypff publishes no types
Lasting = Mapping[int, int]


def read(source: Source) -> Iterator[Piece]:
    known = KnownValues()
    yield from noted(_blaming_damage(_read_store(source.file)), known)
    yield from guarded(read_purged(source.file, known), Place(("purged",)))


def _blaming_damage(pieces: Iterator[Piece]) -> Iterator[Piece]:
    """pypff raises MemoryError for any item that it cannot make out."""
    try:
        yield from pieces
    except MemoryError as error:
        if str(error).startswith("pypff"):
            raise damaged() from error
        raise


def _read_store(file: IO[bytes]) -> Iterator[Piece]:
    store = pypff.file()
    store.open_file_object(file)
    try:
        names = _properties(store.name_to_id_map, {}) if store.name_to_id_map else Properties({})
        lasting = lasting_numbers(names.raw(_NAME_ENTRIES))
        yield from _read_folder(store.root_folder, "", lasting)
        for index in range(store.number_of_orphan_items):
            orphan = _read_message(partial(store.get_orphan_item, index), lasting)
            yield from stored_as(f"no folder/message {index + 1}", _blaming_damage(orphan))
    finally:
        store.close()


def _read_folder(folder: Item, path: str, lasting: Lasting) -> Iterator[Piece]:
    for index in range(folder.number_of_sub_messages):
        message = _read_message(partial(folder.get_sub_message, index), lasting)
        yield from stored_as(f"{path}message {index + 1}", _blaming_damage(message))
    for index in range(folder.number_of_sub_folders):
        child = folder.get_sub_folder(index)
        child_path = f"{path}{child.name or index + 1}/"
        yield from guarded(_read_folder(child, child_path, lasting), Place((child_path,)))


def _read_message(load: Callable[[], Item], lasting: Lasting) -> Iterator[Piece]:
    message = load()
    if not isinstance(message, pypff.message):
        return
    table = message.recipients
    recipients = (_record(row, {}) for row in (table.record_sets if table else ()))
    yield from read_item(_properties(message, lasting), recipients)
    for index in range(message.number_of_attachments):
        yield from guarded(_read_attachment(message, index, lasting), WHOLE_FILE)


def _read_attachment(message: Item, index: int, lasting: Lasting) -> Iterator[Piece]:
    attached = message.get_attachment(index)
    properties = _properties(attached, {})
    method = properties.integer(_METHOD)
    if method == _ATTACHED_ITEM:
        name = attachment_name(properties, index + 1)
        yield from stored_as(name, _read_attached_item(attached, lasting))
    elif method not in _LINKS and attached.size:
        yield attachment(properties, index + 1, partial(_content, attached), attached.size)


def _read_attached_item(attached: Item, lasting: Lasting) -> Iterator[Piece]:
    entries, missing = heap_entries(_content(attached).read())
    item = collected(entries, lasting)
    yield from read_item(item, ())
    if missing & {PLAIN_BODY, RICH_BODY, HTML_BODY} or item.integer(_FLAGS) & _HAS_ATTACHMENTS:
        yield _PARTLY_READ


def _content(attached: Item) -> IO[bytes]:
    starts = range(0, attached.size, _PIECE_BYTES)

    def piece(number: int) -> bytes:
        attached.seek_offset(starts[number], SEEK_SET)
        return bytes(attached.read_buffer(_PIECE_BYTES))

    return seekable_file_of(piece, (min(_PIECE_BYTES, starts.stop - start) for start in starts))


def _properties(item: Item, lasting: Lasting) -> Properties:
    return _record(item.get_record_set(0), lasting)


def _record(record: Item, lasting: Lasting) -> Properties:
    entries = (
        (entry.entry_type, entry.value_type, split_values(entry.value_type, entry.data or b""))
        for entry in record.entries
        if entry.entry_type not in (None, ATTACHED_DATA)
    )
    return collected(entries, lasting)
