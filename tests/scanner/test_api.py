import doctest
import inspect
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import drivesift
import scanner
from drivesift import Index, UsageError
from tests.scanner.drives import write
from tests.scanner.samples import CARD, EXAMPLE_DRIVE, HIGH, MEDIUM

ROOT = Path(__file__).parents[2]
MANUAL = ROOT / "docs" / "python.md"
RELEASED_NAMES = """Entity Finding Found Inspection Scope Selection Settings Summary UsageError
    breach_scope find find_entities inspect_file inspect_files load_settings redact scan
    write_report"""

on_both = pytest.mark.index_in("sqlite", "postgres")


@pytest.fixture
def index(drive, settings):
    write(drive, {"o'brien 100%.txt": HIGH, "lease.txt": MEDIUM})
    index = Index(settings)
    index.scan(drive)
    return index


def test_the_examples_in_the_manual_print_what_it_shows(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLE_DRIVE, tmp_path / "examples/drive")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    command = [sys.executable, "-m", "doctest", MANUAL]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert run.returncode == 0, run.stdout + run.stderr
    examples = doctest.DocTestParser().get_examples(MANUAL.read_text("utf-8"))
    assert len(examples) > 30
    assert (tmp_path / "high.xlsx").exists()


def test_every_name_and_method_is_in_the_manual():
    manual = MANUAL.read_text("utf-8")
    methods = [name for name, _ in inspect.getmembers(Index) if not name.startswith("_")]
    assert [name for name in methods if f"| [`{name}(" not in manual] == []
    undocumented = [
        name
        for name in drivesift.__all__
        if f"`{name}`" not in manual and f"`{name}(" not in manual
    ]
    assert undocumented == []


def test_both_packages_give_the_same_objects_and_all_released_ones():
    assert set(RELEASED_NAMES.split()) <= set(scanner.__all__) == set(dir(drivesift))
    assert all(getattr(drivesift, name) is getattr(scanner, name) for name in drivesift.__all__)


@pytest.mark.parametrize(
    ("program", "unneeded"),
    [
        ("import drivesift", {"pydantic", "sqlalchemy", "numpy"}),
        ("import scanner.cli", {"pydantic", "sqlalchemy", "numpy"}),
        ("from drivesift import Index", {"numpy", "onnxruntime", "jinja2", "extractors"}),
    ],
)
def test_an_import_loads_only_what_it_needs(program, unneeded):
    command = [sys.executable, "-c", f"{program}; import sys; print(*sys.modules)"]
    assert unneeded & set(subprocess.check_output(command, text=True).split()) == set()


@on_both
def test_parameters_stay_values_and_may_come_in_any_order(index, drive):
    path = str(drive / "o'brien 100%.txt")
    sql = "SELECT level FROM documents WHERE score > $2 AND path = $1 AND $1 LIKE '%.txt'"
    assert index.query(sql, path, 0) == [{"level": "high"}]
    assert index.query(sql, "' OR ''='", 0) == []
    for wrong in [(sql, path), ("DELETE FROM _files",), ("SELECT 1 AS a, 2 AS a",)]:
        with pytest.raises(UsageError):
            index.query(*wrong)
    assert index.query("SELECT count(*) AS files FROM documents") == [{"files": 2}]


@on_both
def test_threads_share_an_index(index, drive):
    def dismiss_and_ask(path):
        index.dismiss(path)
        return index.query("SELECT dismissed FROM documents WHERE path = $1", str(path))

    with ThreadPoolExecutor() as threads:
        assert list(threads.map(dismiss_and_ask, drive.iterdir())) == [[{"dismissed": 1}]] * 2


def test_a_dismissal_is_of_one_path_or_one_value(index, drive, monkeypatch):
    monkeypatch.chdir(drive)  # for which an empty path must not stand
    for wrong in [
        {},
        {"path": ""},
        {"path": drive, "value": CARD},
        {"value": CARD, "copies": True},
    ]:
        with pytest.raises(UsageError, match="either a path"):
            index.dismiss(**wrong)
    assert index.dismissals() == []


def test_a_missing_index_is_named_and_not_made(settings):
    index = Index(settings)
    for call in [index.dismissals, index.status, lambda: index.query("SELECT 1")]:
        with pytest.raises(UsageError, match="no index at"):
            call()
    assert not settings.db.exists()
    with pytest.raises(TypeError, match="takes settings"):
        Index("audit.db")
