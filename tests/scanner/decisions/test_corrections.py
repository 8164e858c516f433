"""What people decide becomes labelled documents, which `train` and `tune` take."""

import sys
from pathlib import Path

from matchers.corpus import read_documents
from tests.scanner.drives import write
from tests.scanner.samples import CARD, HIGH, MEDIUM, NONE

OWN_CARD = "4556 7375 8689 9855"
TABLE = f"name,card\nOliver Brandreth,{CARD}\nSarah Whitlock,{OWN_CARD}\n"


def test_corrections_hold_all_findings_but_the_false_ones(drive, index, ask, sql, tmp_path):
    out = tmp_path / "corrections.jsonl"
    files = {"lease.txt": MEDIUM, "lease copy.txt": MEDIUM, "sample.txt": HIGH, "cards.csv": TABLE}
    write(drive, files | {"missed.txt": NONE, "edited.txt": HIGH * 2, "open.txt": HIGH * 3})
    index.scan(drive)
    assert ask("corrections", "--out", out)[0] == 2
    real = ["lease.txt", "lease copy.txt", "missed.txt", "edited.txt"]
    index.decide([drive / name for name in real], "confirmed")
    index.decide(drive / "sample.txt", "false alarm")
    index.dismiss(value=OWN_CARD)
    write(drive, {"edited.txt": MEDIUM + HIGH})

    status, said = ask("corrections", "--out", out, "--author", "Imke")
    assert (status, "3 documents, with 2 false findings" in said) == (0, True)
    assert "missed.txt: it was missed" in said
    assert "edited.txt: it has changed" in said
    documents = {Path(each.id).name: each for each in read_documents(out)}
    labelled = {
        name: (it.level, [it.text[start:end] for start, end, _ in it.spans])
        for name, it in documents.items()
    }
    assert labelled == {
        "lease copy.txt": (
            "medium",
            ["Helen Marsh", "14 March 1986", "12 Alder Road, Leeds LS8 4QT"],
        ),
        "sample.txt": ("low", ["Helen Marsh"]),
        "cards.csv": ("high", ["Oliver Brandreth", CARD, "Sarah Whitlock"]),
    }
    assert documents["cards.csv"].text == TABLE.replace(",", "\t")
    assert sql("SELECT author, count(*) FROM reveals GROUP BY 1") == [("Imke", 3)]
    assert sys.platform == "win32" or out.stat().st_mode & 0o777 == 0o600
    assert ask("train", out, "--tagger", "crf", "--out", tmp_path / "model")[0] == 0
    assert ask("tune", out, "--out", tmp_path / "tuned.toml")[0] == 0
