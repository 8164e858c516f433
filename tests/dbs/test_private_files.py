"""These hold on every system: `.ci/wine` runs them on Windows Python too."""

import os

import pytest

from dbs import private_files
from tests.permissions import is_private, unwritable


def test_a_file_is_private_from_the_start(open_folder):
    with open(open_folder / "klíč", "xb", opener=private_files.open_private):
        assert is_private(open_folder / "klíč")
    (open_folder / "usual").touch()
    assert not is_private(open_folder / "usual")


def test_a_private_file_is_written_byte_for_byte_and_appended_to(open_folder):
    for line in (b"one\n", b"two\n"):
        flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT
        descriptor = private_files.open_private(open_folder / "log", flags)
        os.write(descriptor, line)
        os.close(descriptor)
    assert (open_folder / "log").read_bytes() == b"one\ntwo\n"


def test_a_file_that_exists_is_never_taken_for_a_new_one(open_folder):
    (path := open_folder / "taken").write_bytes(b"kept")
    with pytest.raises(FileExistsError, match="taken"):
        private_files.create_file(path)
    private_files.create_file(path, exist_ok=True)
    assert path.read_bytes() == b"kept"


def test_a_file_that_exists_can_be_made_private(open_folder):
    (path := open_folder / "usual").touch()
    private_files.make_private(path)
    assert is_private(path)


def test_only_a_new_folder_is_made_private(open_folder):
    private_files.ensure_folder(open_folder / "above/new")
    private_files.ensure_folder(open_folder)
    assert is_private(open_folder / "above/new")
    assert not is_private(open_folder)


def test_a_file_is_not_taken_for_a_folder(open_folder):
    (open_folder / "file").touch()
    with pytest.raises(FileExistsError):
        private_files.ensure_folder(open_folder / "file")


def test_temporary_files_and_folders_leave_nothing(open_folder):
    with private_files.temporary_folder(open_folder) as folder:
        assert is_private(folder)
        (folder / "left").touch()
    with private_files.temporary_file(open_folder) as file:
        file.write(b"a\nb")
        file.seek(0)
        assert file.read() == b"a\nb"
    assert not any(open_folder.iterdir())


@pytest.mark.parametrize("make", [private_files.temporary_file, private_files.temporary_folder])
def test_an_unwritable_folder_is_an_error_at_once(make, open_folder):
    with unwritable(open_folder) as folder, pytest.raises(PermissionError):
        make(folder)


@pytest.fixture
def open_folder(tmp_path):
    (folder := tmp_path / "Sdílené 共有").mkdir()
    return folder
