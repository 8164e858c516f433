"""Holds the manual to the code. Its Python and SQL run in test_api.py and test_query.py."""

import doctest
import json
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import typer
from markdown_it import MarkdownIt

from scanner import Settings, find_entities, load_settings
from scanner.cli import app

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]

on_each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def examples(page, language):
    return [each.content for each in tokens(page) if each.type == "fence" and each.info == language]


def links(page):
    """Give the file and anchor of each link and picture within the repository."""
    inline = (child for token in tokens(page) for child in token.children or ())
    targets = filter(None, (each.attrs.get("href") or each.attrs.get("src") for each in inline))
    parts = (target.partition("#") for target in targets if "://" not in target)
    return [((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in parts]


def anchors(page):
    parsed = tokens(page)
    titles = (
        parsed[at + 1].content for at, each in enumerate(parsed) if each.type == "heading_open"
    )
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@on_each_page
def test_links_lead_to_a_file_and_a_heading(page):
    broken = [
        (file, anchor)
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    assert set(PAGES[1:]) - {file for file, _ in links(PAGES[0])} == set()


def test_the_modules_that_the_manual_runs_exist():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    modules = set(re.findall(r"python -m ((?:benchmarks|dbs|matchers)[\w.]+)", manual))
    assert len(modules) > 10
    assert [each for each in modules if not (ROOT / f"{each.replace('.', '/')}.py").exists()] == []


def test_the_shell_examples_use_commands_and_options_that_exist():
    commands = typer.main.get_command(app).commands
    script = "".join(example for page in PAGES for example in examples(page, "sh"))
    lines = re.findall(r"^drivesift (.*)", script.replace("\\\n", " "), re.MULTILINE)
    assert len(lines) > 20
    for line in lines:
        name, *arguments = shlex.split(line, comments=True)
        group = getattr(commands[name], "commands", None)
        command = group[arguments[0]] if group else commands[name]
        known = {option for it in command.params for option in it.opts + it.secondary_opts}
        assert {each for each in arguments if each.startswith("--")} <= known, line


def test_the_tutorial_prints_what_it_shows(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "own.toml").write_text("db = 'index.db'\nkey_file = 'key'\nworkers = 1\n")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    session = "".join(examples(DOCS / "tutorial.md", "console"))
    steps = [step.split("\n", 1) for step in session.split("$ drivesift ")[1:]]
    assert len(steps) > 5
    for line, shown in steps:
        command = [sys.executable, "-m", "scanner", *shlex.split(line), "--settings", "own.toml"]
        printed = subprocess.check_output(command, cwd=tmp_path, encoding="utf-8", timeout=120)
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert doctest.OutputChecker().check_output(shown, printed, flags), printed
    assert "Dear Ms <PERSON-1>" in (tmp_path / "copies/written_warning.txt").read_text("utf-8")


def test_the_examples_of_settings_are_valid_and_every_key_is_in_the_manual():
    tables = [tomllib.loads(example) for page in PAGES for example in examples(page, "toml")]
    used = {key for table in tables for key in Settings(**table).model_fields_set}
    manual = "".join(page.read_text("utf-8") for page in DOCS.glob("*.md"))
    assert [key for key in Settings.model_fields.keys() - used if f"`{key}`" not in manual] == []


def test_the_examples_of_lists_patterns_and_matchers_find_their_values(tmp_path):
    _, *tables = examples(DOCS / "settings.md", "toml")
    (tmp_path / "settings.toml").write_text("".join(tables), "utf-8")
    (tmp_path / "staff.csv").write_text("First name,Surname\nOona,Quill\nPerry,Tarn\n")
    text = "Oona Quill took door pass B-2041 to North Yard 12. Write to help@example.com."
    found = find_entities(text, load_settings(tmp_path / "settings.toml"))
    assert {(each.kind, each.text) for each in found} == {
        ("staff", "Oona Quill"),
        ("badge", "B-2041"),
        ("loading_bay", "North Yard 12"),
    }


def test_the_examples_of_labels_mark_what_they_say(tmp_path):
    [program], [line] = (examples(DOCS / "models.md", each) for each in ("python", "json"))
    (tmp_path / "functions.py").write_text(program)
    depot = runpy.run_path(tmp_path / "functions.py")["depot"]
    assert list(depot("It is at depot Elm.")) == [(15, 18, "LOCATION")]
    document = json.loads(line)
    [span], [entity] = document["spans"], find_entities(document["text"])
    assert span == {"start": entity.start, "end": entity.end, "label": entity.label}
