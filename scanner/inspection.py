"""Looks at one text or file, and keeps nothing."""

from dataclasses import dataclass
from pathlib import Path

from extractors import Block, text_blocks
from matchers.detector import Reading
from matchers.entities import Entity
from scanner.detection import load_detector
from scanner.keys import Key
from scanner.reading import Observer, read_file
from scanner.scoring import judge
from scanner.settings import Settings, StrPath


@dataclass(frozen=True)
class Inspection:
    path: str
    status: str
    reason: str | None
    format: str | None
    language: str | None
    level: str | None
    score: int | None
    people: int | None
    reasons: tuple[str, ...]
    text: str
    entities: list[Entity]  # offsets count the characters of `text`


def find_entities(
    text: str, settings: Settings | None = None, numbers: bool = False
) -> list[Entity]:
    """The entities in a text, in order. With `numbers`, any other run of digits is one too."""
    readings = load_detector(settings or Settings(), numbers).read(text_blocks(text))
    return [entity for reading in readings for entity in reading.entities]


def inspect_file(
    path: StrPath, settings: Settings | None = None, observe: Observer | None = None
) -> Inspection:
    """What is in a file, and why it gets its score. Dismissals play no part."""
    settings = settings or Settings()
    text: list[str] = []
    entities: list[Entity] = []

    def collect(reading: Reading[Block]) -> None:
        text.extend(block.text for block in reading.window.passages)
        entities.extend(reading.entities)
        if observe:
            observe(reading)

    result = read_file(Path(path), load_detector(settings), Key(), collect)
    verdict = judge(result.status, result.facts, settings.full_policy())
    return Inspection(
        path=str(path),
        status=result.status.value,
        reason=result.reason,
        format=result.format,
        language=result.language,
        text="".join(text),
        entities=entities,
        **vars(verdict),
    )
