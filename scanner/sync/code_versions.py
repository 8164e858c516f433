"""Works out versions of the code that reads, so that an upgrade reads again only what it affects.

There is one version for each reader, and one for the code that every file goes through. Each is
a hash of the modules that the code imports and of their data files. Comments, docstrings and
layout do not count. A file that no list below names counts for every file on the drive.
"""

import ast
import fnmatch
import hashlib
import json
import os
import re
import tomllib
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from importlib.util import resolve_name
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from extractors import NO_READER, PICTURE_READER
from scanner.settings import APPLICATION

ROOT = Path(__file__).parents[2]
PACKAGES = ("extractors", "matchers", "dbs", "scanner")
ENTRY = "scanner/reading/"
READING_FOLDERS = (ENTRY, "extractors/", "matchers/", "dbs/lexicons/")
# A module among these still counts if code that reads imports it.
UNUSED_IN_SCANS = (
    *("extractors/rewriting/*", "*/names.json", "*/writing.toml"),  # for `redact`
    *("dbs/lexicons/references.py", "*/languages/*/references.toml"),  # for `request`
    *("matchers/people/gender_and_case.py", "matchers/people/honorifics.py"),
    *("matchers/people/ordinary_words.py", "matchers/people/user_names.py"),
    *("dbs/lexicons/local.py", "extractors/sql/literals.py", "extractors/sql/code.py"),
    *("matchers/training/*", "matchers/corpus.py", "matchers/tuning.py"),  # for training
    "extractors/pictures/screen_training.py",
    *("*/weights.pt", "*/grammar/*", "*/blanks.txt", "*/corpora.toml", "*/languages/*/cues.toml"),
    *("dbs/lexicons/build*.py", "dbs/lexicons/sources.py"),  # these count through the built tries
    *("dbs/lexicons/foreign.toml", "*/languages/*/keywords.toml"),
)
# Code that reads imports these, but they only bring it a file and carry its results away.
PLUMBING = (
    *("scanner/sources/*", "scanner/workers/*", "dbs/index/*", "dbs/private_files/*"),
    *("scanner/__init__.py", "scanner/settings.py"),
)
FORMAT_READER = re.compile(r"extractors/formats/((?!_)\w+)\.py")
PICTURES = "extractors/pictures/reading.py"
# A new reader adds a row to these tables. That concerns only the files that no reader took, and
# those that a reader of a whole family of formats took for want of a better one.
FORMAT_TABLES = (
    "extractors/identity/known.py",
    "extractors/identity/unread.py",
    "extractors/extras.py",
)
CATCH_ALL_READERS = (NO_READER, "text", "xml", "zip", "ole")
DIGITS = 16

_MODULE_NAME = re.compile(rf"(?:{'|'.join(PACKAGES)})(?:\.\w+)*")
_is_unused = re.compile("|".join(map(fnmatch.translate, UNUSED_IN_SCANS))).match
_is_plumbing = re.compile("|".join(map(fnmatch.translate, PLUMBING))).match


class CodeVersions(NamedTuple):
    common: str  # of detection, and of the extraction that all formats share
    readers: dict[str, str]  # by the names that `Extraction.readers` has


class _Outline(NamedTuple):
    digest: str
    imports: list[str]


def code_versions(root: Path = ROOT) -> CodeVersions:
    """`root` is the folder that holds the packages."""
    code = _Code(root)
    formats = {found[1]: found[0] for found in map(FORMAT_READER.fullmatch, code.files) if found}
    starts = {name: [file] for name, file in formats.items()}
    starts |= {PICTURE_READER: [PICTURES], NO_READER: []}
    for name in CATCH_ALL_READERS:
        starts[name] += FORMAT_TABLES
    apart = {PICTURES, *FORMAT_TABLES}
    reading = {f for f in code.files if f.startswith(READING_FOLDERS) and not _is_unused(f)}
    common = code.used_by((file for file in reading if file.startswith(ENTRY)), apart)
    of_reader = {name: code.used_by(files, common) for name, files in starts.items()}
    common |= code.used_by(reading.difference(common, *of_reader.values()), apart | common)
    readers = {name: code.digest(files) for name, files in of_reader.items()}
    readers[NO_READER] = _digest([readers[NO_READER], *sorted(formats)])
    # A scan reads no grammar, but it does ask which languages have one.
    grammars = {file.partition("/grammar/")[0] for file in code.files if "/grammar/" in file}
    versions = CodeVersions(_digest([code.digest(common), *sorted(grammars)]), readers)
    code.save_outlines()
    return versions


class _Code:
    """The packages' files. Parsing them takes a second, so their outlines are cached on disk."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self.files = set(_list_files(root))
        self._data: defaultdict[str, list[str]] = defaultdict(list)  # by their package's module
        for file in self.files:
            if not file.endswith(".py") and not _is_unused(file):
                self._data[next(self._packages_of(file))].append(file)
        self._cache = user_cache_path(APPLICATION, False) / "outlines.json"
        self._salt = hashlib.sha256(Path(__file__).read_bytes())  # as this code makes the outlines
        self._cached: dict[str, _Outline] = {}
        with suppress(OSError, ValueError):
            self._cached = {k: _Outline(*v) for k, v in json.loads(self._cache.read_bytes())}
        self._outlines: dict[str, _Outline] = {}
        self._to_cache: dict[str, _Outline] = {}

    def used_by(self, starts: Iterable[str], stops: Container[str]) -> set[str]:
        """Give these files and all that they can use, without going into any of the `stops`."""
        found, waiting = set[str](), list(starts)
        while waiting:
            file = waiting.pop()
            if file in self.files and not (file in found or file in stops or _is_plumbing(file)):
                found.add(file)
                waiting += [*self._outline(file).imports, *self._packages_of(file)]
                waiting += self._data[file]
        return found

    def digest(self, files: Iterable[str]) -> str:
        return _digest(f"{file} {self._outline(file).digest}" for file in sorted(files))

    def save_outlines(self) -> None:
        if self._to_cache.keys() - self._cached.keys():
            with suppress(OSError):  # a service may have no folder that it can write
                self._cache.parent.mkdir(parents=True, exist_ok=True)
                self._cache.write_text(json.dumps(list(self._to_cache.items())))

    def _packages_of(self, file: str) -> Iterator[str]:
        """Give the modules of the packages around a file, from the inside outwards."""
        while file := file.rpartition("/")[0]:
            if (module := f"{file}/__init__.py") in self.files:
                yield module

    def _outline(self, file: str) -> _Outline:
        if file not in self._outlines:
            content = (self._root / file).read_bytes()
            key = _digest([file, self._salt.hexdigest(), hashlib.sha256(content).hexdigest()])
            outline = self._cached.get(key) or _outline(file, content)
            self._outlines[file] = self._to_cache[key] = outline
        return self._outlines[file]


def _list_files(root: Path) -> Iterator[str]:
    for package in PACKAGES:
        for folder, _, names in os.walk(root / package):
            if not folder.endswith("__pycache__"):
                prefix = Path(folder).relative_to(root).as_posix()
                yield from (f"{prefix}/{name}" for name in names if not name.startswith("."))


def _outline(file: str, content: bytes) -> _Outline:
    if file.endswith(".toml"):
        return _Outline(_digest([repr(tomllib.loads(content.decode()))]), [])
    if not file.endswith(".py"):
        return _Outline(hashlib.sha256(content).hexdigest(), [])
    tree = ast.parse(content)
    modules = _imported(tree, package=file.rpartition("/")[0].replace("/", "."))
    paths = {module.replace(".", "/") for module in modules if _MODULE_NAME.fullmatch(module)}
    imports = [path + ending for path in sorted(paths) for ending in (".py", "/__init__.py")]
    return _Outline(_digest([repr(_without_prose(tree))]), imports)


def _imported(tree: ast.Module, package: str) -> Iterator[str]:
    """Give whatever may name a module, wherever it stands. A string may, for `import_module`."""
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(module, names, level):
                base = resolve_name("." * level + (module or ""), package)
                yield from (base, *(f"{base}.{alias.name}" for alias in names))
            case ast.Constant(str(text)):
                yield text


def _without_prose(node: object) -> object:
    """Give a syntax tree as lists, without docstrings or the empty fields of a newer Python.

    >>> _without_prose(ast.parse("'Sum.'\\nx = (1) # one")) == _without_prose(ast.parse("x=1"))
    True
    """
    match node:
        case ast.Constant(value):
            return ascii(value)
        case ast.AST():
            fields = ((name, _without_prose(value)) for name, value in ast.iter_fields(node))
            return [type(node).__name__, *(field for field in fields if field[1] not in (None, []))]
        case list():
            return [_without_prose(each) for each in node if not _is_docstring(each)]
    return node


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _digest(texts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()[:DIGITS]
