"""RAR archives."""

from pathlib import Path
from random import Random

import pytest
import rars

from extractors import Status
from tests.extractors.reading import read
from tests.extractors.samples.rar import rar_file

MEMBERS = {f"notes/{number}.txt": f"Note {number}. ".encode() * 20 for number in range(5)}


@pytest.mark.parametrize("format", ["rar29", "rar50"])
@pytest.mark.parametrize("solid", [False, True])
def test_members_and_the_comment_are_read(
    monkeypatch: pytest.MonkeyPatch, format: str, solid: bool
) -> None:
    monkeypatch.setattr("extractors.formats.rar.BATCH_BYTES", 400)
    reading = read(rar_file(MEMBERS, format=format, solid=solid, comment=b"For Ilse"), "a")
    for name, data in MEMBERS.items():
        assert reading.place_of(data.decode()).members == (name,)
    assert (reading.parts["comments"], reading.gaps) == ("For Ilse\n", [])


@pytest.mark.parametrize(("hides_names", "members"), [(False, ("a.txt",)), (True, ())])
def test_a_password_is_named(hides_names: bool, members: tuple[str, ...]) -> None:
    data = rar_file({"a.txt": b"Hello"}, password="word", encrypt_headers=hides_names)
    assert read(data, "a.rar").unread == [(Status.ENCRYPTED, members)]


@pytest.mark.parametrize("solid", [False, True])
def test_damage_costs_no_earlier_member(solid: bool) -> None:
    noise = Random(0).randbytes(3000).hex().encode()
    data = bytearray(rar_file({"a.txt": b"Hello " * 50, "b.txt": noise}, solid=solid))
    data[-500] ^= 0xFF
    reading = read(bytes(data), "a.rar")
    assert ("Hello" in reading.text, reading.unread) == (True, [(Status.FAILED, ("b.txt",))])


def test_a_member_that_goes_on_in_another_volume_is_a_gap(tmp_path: Path) -> None:
    builder = rars.RarBuilder(store=True, volume_size=2048)
    builder.add_bytes(b"Hello " * 999, "a.txt")
    builder.write_volumes(tmp_path / "a.part1.rar")
    for volume in sorted(tmp_path.iterdir()):
        assert read(volume.read_bytes(), "a.rar").unread == [(Status.UNSUPPORTED, ("a.txt",))]


@pytest.mark.parametrize("solid", [False, True])
def test_a_link_is_no_damage(solid: bool) -> None:
    builder = rars.RarBuilder(solid=solid)
    builder.add_bytes(b"Olga Brandt", "a.txt")
    builder.add_unix_symlink("link", "a.txt")
    builder.add_bytes(b"Otto Lenz", "b.txt")
    reading = read(builder.to_bytes(), "a.rar")
    assert (reading.text, reading.gaps) == ("Olga Brandt\nOtto Lenz", [])
