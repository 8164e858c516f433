"""Types of document against a labelling of files: `python -m benchmarks.document_types LABELS`.

The labels are as for `benchmarks.levels`, with a type or `none` in place of a level.
"""

import argparse
import time
from collections import Counter
from pathlib import Path
from unittest.mock import patch

from benchmarks.levels import labelled_files
from extractors import Block
from matchers.detector import Reading
from scanner import Settings, inspect_file
from scanner.reading.document_type import TypeCheck


def main(labels: Path) -> None:
    settings, counts, seconds = Settings(ocr=False), Counter[str](), list[float]()
    add = TypeCheck.add

    def timed_add(check: TypeCheck, reading: Reading[Block]) -> None:
        start = time.process_time()
        add(check, reading)
        seconds.append(time.process_time() - start)

    inspect_file(__file__, settings)  # loads the model and the cues
    start = time.process_time()
    with patch.object(TypeCheck, "add", timed_add):
        for path, label in labelled_files(labels):
            given = inspect_file(path, settings).type
            counts.update(typed=bool(given), labelled=label != "none", right=given == label)
            if label != (given or "none"):
                print(f"{path.name}: {label}, but {given or 'none'}")
    print(f"Right: {counts['right']} of {counts['typed']} given, of {counts['labelled']} labelled")
    print(f"Share of the CPU time: {sum(seconds) / (time.process_time() - start):.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    main(parser.parse_args().labels)
