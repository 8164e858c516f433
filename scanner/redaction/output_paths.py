"""Moves each copy to its output path, which has the values replaced and overwrites nothing."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from dbs.private_files import create_file, create_folder
from extractors.rewriting import Edit, apply_edits, merged
from extractors.rewriting.encoded import EncodedEditor
from scanner.reading.masking import FILE_ENDING
from scanner.redaction.substitution import Substitution

# Windows allows none of these in a name.
FIT_FOR_A_NAME = str.maketrans({"<": "", ">": "", "*": "X"} | dict.fromkeys('/\\:"|?', "-"))
LONGEST_STEM_BYTES = 200
ENDINGS = re.compile(r"(?<=.)(\.\w{1,5}){1,2}$")


def name_edits(name: str, substitution: Substitution) -> list[Edit]:
    return [
        edit._replace(replacement=edit.replacement.translate(FIT_FOR_A_NAME))
        for edit in EncodedEditor(substitution.edits).all_edits(FILE_ENDING.sub("", name))
    ]


class OutputPaths:
    """Names the copies. A folder's name loses the values of every file below it."""

    def __init__(self, out: Path) -> None:
        self._edits: dict[tuple[str, ...], set[Edit]] = defaultdict(set)
        self._folders: dict[tuple[str, ...], Path] = {(): out}
        self._taken: Counter[tuple[Path, str]] = Counter()

    def note(self, steps: tuple[str, ...], edits: Sequence[Iterable[Edit]]) -> None:
        for depth, own in enumerate(edits, 1):
            self._edits[steps[:depth]].update(own)

    def place(self, staged: Path, steps: tuple[str, ...], ending: str) -> Path:
        """Move a staged copy to its path. Call it only when every file has been noted."""
        # The name is taken first, as renaming alone would overwrite.
        path = self._claim(self._folder(steps[:-1]), self.name(steps) + ending, create_file)
        return staged.replace(path)

    def _folder(self, steps: tuple[str, ...]) -> Path:
        for depth in range(1, len(steps) + 1):
            if (inner := steps[:depth]) not in self._folders:
                outer = self._folders[inner[:-1]]
                self._folders[inner] = self._claim(outer, self.name(inner), create_folder)
        return self._folders[steps]

    def name(self, steps: tuple[str, ...]) -> str:
        return apply_edits(steps[-1], merged(self._edits[steps]))

    def _claim(self, folder: Path, name: str, create: Callable[[Path], None]) -> Path:
        """Create a path that is new even if case is ignored, as copies may be taken to Windows."""
        whole_stem = ENDINGS.sub("", name)
        stem = os.fsdecode(os.fsencode(whole_stem)[:LONGEST_STEM_BYTES])
        while True:
            self._taken[folder, name.casefold()] += 1
            number = self._taken[folder, name.casefold()]
            path = folder / f"{stem}{f' ({number})' if number > 1 else ''}{name[len(whole_stem) :]}"
            with suppress(FileExistsError):
                create(path)
                return path
