import pytest


@pytest.mark.parametrize("arguments", [("query", "SELECT 'Řež 契約'"), ("scan", "Řež 契約")])
def test_results_and_errors_are_utf_8_whatever_the_code_page(
    arguments, drivesift, ask, drive, monkeypatch
):
    ask("scan", drive, "--no-ocr")
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    done = drivesift(*arguments)
    assert "Řež 契約" in done.stdout + done.stderr
