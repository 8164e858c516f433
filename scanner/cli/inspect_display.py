"""Prints the result of `inspect` as highlighted text, the vertical or JSON."""

import json
from bisect import bisect_left
from collections.abc import Iterator

import numpy as np
from rich.text import Text

from extractors import Block
from matchers.conditions import Frequent, Listed
from matchers.declarations import markers_of
from matchers.detector import Reading
from matchers.entities import Whose
from matchers.vertical import Vertical
from scanner.cli.colours import LEVEL_STYLES, Output
from scanner.cli.output import print_table
from scanner.display import printable
from scanner.inspection import Inspection, Row
from scanner.reading.locations import Finding
from scanner.sources.paths import stored_path

ENTITY_STYLES = {Whose.PRIVATE: "bold red", Whose.WORK: "bold yellow"}
OTHER_STYLE = "cyan"
NAME_FIELDS = ("label", "kind", "text", "confidence", "location", "whose", "hidden")
TEXT_FIELDS = ("start", "end", *NAME_FIELDS)
DATABASES = {
    "given name": Listed("given_names"),
    "surname": Listed("surnames"),
    "place": Listed("places"),
    "common word": Frequent(),
}


def as_json(inspection: Inspection) -> str:
    def fields(entity: Finding, names: tuple[str, ...] = TEXT_FIELDS) -> dict[str, object]:
        return {name: getattr(entity, name) for name in names} | {"kind": entity.kind or None}

    entities = inspection.entities
    record = vars(inspection) | {
        "path": stored_path(inspection.path),
        "entities": [fields(entity) for entity in entities if entity.label != "MATTER"],
        "matters": [fields(entity) for entity in entities if entity.label == "MATTER"],
        "names": [fields(entity, NAME_FIELDS) for entity in inspection.names],
        "decoded": [fields(entity, NAME_FIELDS) for entity in inspection.decoded],
    }
    del record["vertical"]
    return json.dumps(record)


def print_text(inspection: Inspection) -> None:
    """Print the text with each entity in brackets, so that it reads without colour too."""
    console = Output()
    text, done = inspection.text, 0
    for entity in inspection.entities:
        print(_plain(text[done : entity.start]), end="")
        console.print(_marked(entity), end="")
        done = entity.end
    print(_plain(text[done:].rstrip()))
    for entity in [*inspection.decoded, *inspection.names]:
        console.print(Text.assemble(f"{printable(entity.location)}: ", _marked(entity)))


def print_verdict(inspection: Inspection) -> None:
    console = Output()
    level = inspection.level
    grade = (f"{level}, score {inspection.score}", LEVEL_STYLES[level]) if level else "no level"
    facts = ", ".join(
        filter(None, [inspection.status, inspection.format, inspection.language, inspection.type])
    )
    console.print(Text.assemble(f"\n{printable(inspection.path)}: ", grade, f" ({facts})"))
    for reason in filter(None, [inspection.reason, *inspection.reasons]):
        print(f"  - {printable(reason)}")
    print()


def print_vertical(inspection: Inspection) -> None:
    print_table(
        ["word", "tagger", "databases", "patterns", "entity (* pivot)"], inspection.vertical
    )


def vertical_rows(reading: Reading[Block]) -> list[Row]:
    vertical, window = reading.vertical, reading.window
    starts = [window.in_whole_text(start, start + 1)[0] for start in vertical.words.starts.tolist()]
    own = slice(bisect_left(starts, window.offset), bisect_left(starts, window.end))
    columns = [
        vertical.words.forms,
        _tags(vertical),
        _databases(vertical),
        _patterns(reading),
        _entities(reading),
    ]
    return list(zip(*columns, strict=True))[own]


def _marked(entity: Finding) -> Text:
    name = entity.kind if entity.label == "MATTER" else entity.label
    marked = f"[{_plain(entity.text)} {name}{', hidden' if entity.hidden else ''}]"
    return Text(marked, ENTITY_STYLES.get(entity.whose, OTHER_STYLE))


def _plain(text: str) -> str:
    return printable(text.replace("\r\n", "\n"), keep="\n\t")


def _tags(vertical: Vertical) -> Iterator[str]:
    labels, likelihoods = list(vertical.tags.labels), np.array(list(vertical.tags.labels.values()))
    for word, begins in zip(likelihoods.T, vertical.tags.begins, strict=True):
        best = word.argmax()
        is_outside = word[best] < 1 - word.sum()
        yield (
            "O"
            if is_outside
            else f"{'B' if begins > word[best] / 2 else 'I'}-{labels[best]} {word[best]:.2f}"
        )


def _databases(vertical: Vertical) -> Iterator[str]:
    for word in range(len(vertical)):
        listed = [name for name, condition in DATABASES.items() if vertical.where(condition)[word]]
        keywords = [f"keyword:{name}" for name in sorted(vertical.keywords[word])]
        yield ", ".join(listed + keywords)


def _patterns(reading: Reading[Block]) -> Iterator[str]:
    markers = markers_of(each.matcher for each in reading.matched)
    inside = {name: reading.vertical.marks(marker).inside for name, marker in markers.items()}
    for word in range(len(reading.vertical)):
        yield ", ".join(name for name, marked in inside.items() if marked >> word & 1)


def _entities(reading: Reading[Block]) -> list[str]:
    cells = [""] * len(reading.vertical)
    for each in reading.matched:
        pivots = reading.vertical.where(each.matcher.pivot)
        for first, last, kind in zip(each.spans.firsts, each.spans.lasts, each.kinds, strict=True):
            for word in range(first, last + 1):
                name = f"{each.matcher.label} {kind}" if word == first else "..."
                cells[word] = f"{'*' if pivots[word] else ' '} {name}"
    return cells
