import pytest

from scanner import Index, UsageError, scan
from tests.scanner.drives import forking
from tests.scanner.samples import CARD, HIGH, MEDIUM, NONE

pytestmark = pytest.mark.index_in("sqlite", "postgres")


@pytest.fixture(autouse=True)
def scanned(drive, settings):
    (drive / "hr").mkdir()
    (drive / "hr/lease.txt").write_text(MEDIUM)
    (drive / "order.txt").write_text(HIGH)
    scan(drive, settings)


@pytest.mark.index_in("sqlite")
def test_a_value_is_dismissed_however_it_is_written_without_reading_and_for_new_files(
    drive, settings, sql, levels
):
    (drive / "order.txt").rename(drive / "moved.txt")
    Index(settings).dismiss(value=CARD.replace(" ", "-"), note="a test card")
    assert sql(
        "SELECT level, level_before_dismissal FROM documents WHERE path LIKE '%order.txt'"
    ) == [("low", "high")]
    scan(drive, settings)
    assert levels() == {"lease.txt": "medium", "moved.txt": "low"}
    assert CARD[:9].encode() not in settings.db.read_bytes()


def test_a_value_can_be_named_by_its_fingerprint_and_the_dismissal_undone(settings, sql, levels):
    [(fingerprint,)] = sql("SELECT fingerprint FROM findings WHERE label = 'CARD'")
    dismissal, files, _ = Index(settings).dismiss(value=fingerprint)
    assert (dismissal.subject, files, levels()["order.txt"]) == ("***6467", 1, "low")
    assert Index(settings).dismissals() == [dismissal]
    Index(settings).undo_dismissal(dismissal.id)
    assert (levels()["order.txt"], Index(settings).dismissals()) == ("high", [])


@pytest.mark.parametrize("dismissed", ["hr", "hr/lease.txt"])
def test_a_path_stays_dismissed_through_moves_and_edits_until_it_gains_a_finding(
    drive, settings, levels, dismissed
):
    Index(settings).dismiss(drive / dismissed)
    assert levels() == {"lease.txt": "none", "order.txt": "high"}
    lease = (drive / "hr").rename(drive / "people") / "lease.txt"
    for text, level in [(None, "none"), (MEDIUM + NONE, "none"), (MEDIUM + HIGH, "high")]:
        if text:
            lease.write_text(text)
        scan(drive, settings)
        assert levels()["lease.txt"] == level


def test_undoing_reaches_a_file_that_has_moved(drive, settings, levels):
    dismissal, *_ = Index(settings).dismiss(drive / "order.txt")
    (drive / "order.txt").rename(drive / "moved.txt")
    scan(drive, settings)
    Index(settings).undo_dismissal(dismissal.id)
    assert levels()["moved.txt"] == "high"


def test_a_new_file_with_a_new_finding_in_a_dismissed_folder_is_flagged(drive, settings, levels):
    Index(settings).dismiss(drive / "hr")
    (drive / "hr/new.txt").write_text(HIGH)
    scan(drive, settings)
    assert levels() == {"lease.txt": "none", "new.txt": "high", "order.txt": "high"}


def test_what_the_index_does_not_hold_cannot_be_dismissed(drive, settings):
    with pytest.raises(UsageError, match="no finding"):
        Index(settings).dismiss(value="4111 1111 1111 1111")
    with pytest.raises(UsageError, match="elsewhere"):
        Index(settings).dismiss(drive / "elsewhere")
    with pytest.raises(UsageError, match="no dismissal 7"):
        Index(settings).undo_dismissal(7)


@forking
def test_a_file_with_too_many_values_to_list_comes_back_at_any_change(
    drive, settings, levels, sql, monkeypatch
):
    monkeypatch.setattr("scanner.reading.facts.MOST_VALUES_OF_A_CATEGORY", 100)
    mails = "".join(f"anna.berg{number}@acme.example\n" for number in range(150))
    (drive / "big.txt").write_text(mails)
    scan(drive, settings)
    assert sql("SELECT status FROM documents WHERE reason LIKE '%are listed'") == [("scanned",)]
    Index(settings).dismiss(drive / "big.txt")
    assert levels()["big.txt"] == "none"
    (drive / "big.txt").write_text(mails + "anna.new@acme.example\n")
    scan(drive, settings)
    assert levels()["big.txt"] == "low"
