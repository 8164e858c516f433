"""Short cases that each test one fault: `python -m benchmarks.cases CASES.jsonl`.

Findings of an `expect`ed label must cover its text's letters and digits, and none may have a
`forbid`den label.
"""

import argparse
import json
from pathlib import Path
from typing import Any

from scanner import find_entities


def passes(case: dict[str, Any]) -> bool:
    text, entities = case["text"], find_entities(case["text"])
    labels = {at: entity.label for entity in entities for at in range(entity.start, entity.end)}

    def is_covered(value: str, label: str) -> bool:
        start = text.index(value)
        return all(
            labels.get(at) == label for at, sign in enumerate(value, start) if sign.isalnum()
        )

    expected = all(is_covered(each["text"], each["label"]) for each in case["expect"])
    return expected and set(labels.values()).isdisjoint(case["forbid"])


def main(path: Path) -> None:
    cases = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    failed = [case for case in cases if not passes(case)]
    for case in failed:
        print(f"failed: {case['id']} ({case['kind']})")
    print(f"{len(cases) - len(failed)} of {len(cases)} cases pass")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    main(parser.parse_args().cases)
