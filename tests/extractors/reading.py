"""Extraction results in the shapes that tests compare."""

from dataclasses import dataclass
from io import BytesIO

from hypothesis import settings

from extractors import Block, Gap, Place, Status, extract, locate

quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)


@dataclass
class Reading:
    format: str
    blocks: list[Block]
    gaps: list[Gap]

    @property
    def text(self) -> str:
        return "".join(block.text for block in self.blocks)

    @property
    def parts(self) -> dict[str, str]:
        parts: dict[str, str] = {}
        for block in self.blocks:
            parts[block.place.part] = parts.get(block.place.part, "") + block.text
        return parts

    @property
    def unread(self) -> list[tuple[Status, tuple[str, ...]]]:
        return [(gap.status, gap.place.members) for gap in self.gaps]

    def block_with(self, text: str) -> Block:
        return next(block for block in self.blocks if text in block.text)

    def place_of(self, text: str) -> Place:
        block = self.block_with(text)
        return next(locate(block, [block.text.index(text)]))


def read(data: bytes, name: str) -> Reading:
    extraction = extract(BytesIO(data), name)
    items = list(extraction.items)
    blocks = [item for item in items if isinstance(item, Block)]
    return Reading(extraction.format, blocks, [item for item in items if isinstance(item, Gap)])
