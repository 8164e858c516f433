from pathlib import Path

import pytest

from scanner import Index
from tests.scanner.drives import write

NAME = "Marijke Veldkamp"
FILES = {
    "letter.txt": f"Employee: {NAME}\nSalary: £43,875\n",
    "list.csv": f"Name,Salary\n{NAME},43875\nTobias Renner,51230\n",
    "locked.docx": b"PK\x03\x04 cut short",
}


def remaining(erasure):
    return {(Path(path).name, why.name) for path, why in erasure.remaining}


@pytest.mark.index_in("sqlite", "postgres")
def test_the_list_feeds_fix_and_the_check_passes_only_once_nothing_is_left(drive, settings, ask):
    write(drive, FILES)
    index, out = Index(settings), drive.parent / "answer"
    index.scan(drive)
    status, said = ask("request", NAME, "--out", out, "--no-ocr")
    assert (status, "For the subject: 2 files" in said) == (0, True)
    lists, paths = out / "for-officer", [drive / "letter.txt", drive / "list.csv"]
    assert remaining(index.check_erasure(NAME, paths[:1])) == {
        ("letter.txt", "FOUND"),
        ("list.csv", "NOT_LISTED"),
    }

    assert ask("fix quarantine", "--files", lists / "shared.csv", "--yes")[0] == 2
    status, said = ask("fix quarantine", "--files", lists / "files.csv", "--yes")
    assert (status, "drivesift fix undo 1 --" in said) == (0, True)
    assert [path.exists() for path in paths] == [False, True]
    status, said = ask("request", NAME, "--erased", out)
    assert (status, said.count("still in quarantine"), said.count("still holds")) == (1, 1, 1)

    [why] = index.find(NAME).not_searched_folders.values()
    assert why == "a quarantine is not searched, and this one keeps 1 file"

    index.purge_fix(index.fixes()[0].number)
    assert not index.find(NAME).not_searched_folders
    write(drive, {"list.csv": "Name,Salary\nTobias Renner,51230\n"})
    status, said = ask("request", NAME, "--erased", out)
    assert (status, "has changed" in said) == (1, True)

    index.scan(drive)
    status, said = ask("request", NAME, "--erased", out)
    assert (status, "Erased from 2 listed files" in said, "locked.docx" in said) == (0, True, True)
    assert "is not a package" in ask("request", NAME, "--erased", lists / "files.csv")[1]


def test_a_file_counts_as_erased_only_when_it_has_been_read_again(drive, settings):
    paths = [drive / name for name in ("edited.txt", "moved.txt", "locked.docx", "nickname.txt")]
    write(drive, {path.name: FILES["letter.txt"] for path in paths})
    index = Index(settings)
    index.scan(drive)
    write(drive, {"edited.txt": "Nobody.", "locked.docx": FILES["locked.docx"]})
    write(drive, {"nickname.txt": "Marijke is off again with her depression."})
    paths[1].rename(drive / "elsewhere.txt")
    assert remaining(index.check_erasure(NAME, paths)) == {(p.name, "NOT_SCANNED") for p in paths}

    index.scan(drive)
    erasure = index.check_erasure(NAME, paths)
    assert [Path(path).name for path in erasure.erased] == ["edited.txt", "moved.txt"]
    assert remaining(erasure) == {
        ("elsewhere.txt", "NOT_LISTED"),
        ("locked.docx", "UNREAD"),
        ("nickname.txt", "WEAKER"),
    }


def test_a_request_is_answered_and_checked_on_a_share(smb_share, settings, tmp_path):
    smb_share.write("list #1.csv", FILES["list.csv"])
    index = Index(settings.model_copy(update={"ocr": False}))
    index.scan(smb_share.root)
    [file] = index.request(NAME, tmp_path / "answer").files
    assert file.copy.read_text("utf-8") == f"Name\tSalary\n{NAME}\t43875\n"
    assert remaining(index.check_erasure(NAME, file.path)) == {("list #1.csv", "FOUND")}
