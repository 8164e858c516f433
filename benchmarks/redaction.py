"""How much `redact` removes and keeps, and how fast it is beside `scan`.

    python -m benchmarks.redaction LABELLED.jsonl... [--repeat N] [--rows N]

Each document becomes a text file. A word is a run of letters and digits. It is gone if the masked
copy has none of its characters, and ordinary if it lies in no span that the default profile could
remove: a birth date is labelled DATE, so dates count neither way. For speed, the command runs with
one worker on N files of each document, start-up included, or on one table of customers. Unix only.
"""

import argparse
import random
import re
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.shapes import customer_table
from benchmarks.speed import command_cost, scan_cost
from matchers.corpus import read_documents
from matchers.documents import Document
from matchers.labels import DIRECT_IDENTIFIERS
from scanner.redaction.run import redact
from scanner.settings import Settings

WORD = re.compile(r"[^\W_]+")
UNSCORED = ("DATE", "IP")


def tally(document: Document, masked: str) -> Counter[tuple[str, bool]]:
    """Words by their label, and whether they are gone."""
    words = list(WORD.finditer(document.text))
    matcher = SequenceMatcher(None, [word[0] for word in words], WORD.findall(masked), False)
    kept = {block.a + n for block in matcher.get_matching_blocks() for n in range(block.size)}
    labels = {at: span.label for span in document.spans for at in range(span.start, span.end)}
    return Counter((labels.get(word.start(), ""), n not in kept) for n, word in enumerate(words))


def quality(documents: list[Document], drive: Path, out: Path) -> str:
    counts: Counter[tuple[str, bool]] = Counter()
    outcomes = redact([drive], out, Settings(workers=1), mode="mask")
    for outcome in outcomes:
        if outcome.copy:
            document = documents[int(Path(outcome.path).stem.partition("-")[0])]
            counts += tally(document, outcome.copy.read_bytes().decode())

    def share(labels: set[str], is_gone: bool) -> str:
        total = sum(number for (label, _), number in counts.items() if label in labels)
        return f"{sum(counts[label, is_gone] for label in labels) / max(total, 1):.2%} of {total:,}"

    ordinary = {label for label, _ in counts} - {*DIRECT_IDENTIFIERS, *UNSCORED}
    return "\n".join(
        [
            f"copies: {sum(bool(each.copy) for each in outcomes)} of {len(outcomes)}",
            f"words of direct identifiers gone: {share(set(DIRECT_IDENTIFIERS), True)}",
            *(f"  {label}: {share({label}, True)}" for label in DIRECT_IDENTIFIERS),
            f"ordinary words kept: {share(ordinary, False)}",
        ]
    )


def speed(drive: Path, state: Path) -> str:
    scan = scan_cost(drive, state).cpu_seconds
    lines = [f"scan: {scan:.1f} CPU-seconds"]
    for mode in ("tag", "pseudonym"):
        options = ["--workers", "1", "--key-file", str(state / "key"), "--mode", mode]
        seconds, megabytes, _ = command_cost(
            "redact", str(drive), "--out", str(state / mode), *options
        )
        lines.append(
            f"redact --mode {mode}: {seconds:.1f} CPU-seconds, "
            f"{scan / seconds:.2f} of the speed of scan, {megabytes:.0f} MB"
        )
    return "\n".join(lines)


def table_speed(rows: int) -> str:
    with TemporaryDirectory() as folder:
        (drive := Path(folder, "drive")).mkdir()
        for name, text in customer_table(random.Random(0)).items():
            (drive / name).write_text("".join(text.splitlines(True)[: 1 + rows]), "utf-8")
        return speed(drive, Path(folder))


def _write(documents: list[Document], drive: Path, repeat: int) -> Path:
    drive.mkdir()
    for number, document in enumerate(documents):
        for copy in range(repeat):
            text = document.text + "\n" * copy  # a scan reads identical files only once
            (drive / f"{number}-{copy}.txt").write_bytes(text.encode())
    return drive


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="*")
    parser.add_argument("--repeat", type=int, default=1, help="0 measures no speed")
    parser.add_argument("--rows", type=int, help="of a table, up to 50,000")
    arguments = parser.parse_args()
    for corpus in arguments.corpora:
        documents = list(read_documents(corpus))
        with TemporaryDirectory() as folder:
            state = Path(folder)
            print(corpus.name)
            print(quality(documents, _write(documents, state / "once", 1), state / "masked"))
            if arguments.repeat:
                print(speed(_write(documents, state / "drive", arguments.repeat), state))
    if arguments.rows:
        print(f"a table of {arguments.rows:,} customers\n{table_speed(arguments.rows)}")


if __name__ == "__main__":
    main()
