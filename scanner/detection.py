"""Builds the detector that the settings describe, and tells when those settings have changed."""

import hashlib
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from matchers.labels import LABELS
from matchers.tagger.folder import SHIPPED_MODEL, WEIGHTS, ModelError
from scanner.errors import UsageError
from scanner.settings import Detection, Settings

if TYPE_CHECKING:  # the matchers are slow to import, and the version needs none of them
    from matchers.detector import Detector


def load_detector(settings: Settings, numbers: bool = False) -> "Detector":
    """Return the detector, which is reused while the settings and their files stay the same."""
    changed = change_times(settings)
    detector = _load(settings.model_dump_json(include=set(Detection.model_fields)), changed)
    _check_policy(settings, detector)
    if not numbers:
        return detector
    from matchers.declarations.codes import NUMBER

    return replace(detector, matchers=(*detector.matchers, NUMBER))


def change_times(settings: Detection) -> tuple[int, ...]:
    """Give when the user's model and lists last changed, after which they are loaded anew."""
    model = [] if settings.model == SHIPPED_MODEL else _model_files(settings)  # ours never changes
    named = [*model, *_list_files(settings)]
    return tuple(path.stat().st_mtime_ns for path in named if path.exists())


def check_detection(settings: Settings) -> None:
    """Raise if the user's model, matchers or rules are wrong. The defaults need no check."""
    stated = {*Detection.model_fields, "levels", "rules"}
    if settings.model_dump(include=stated) != Settings().model_dump(include=stated):
        load_detector(settings)


def detection_version(settings: Settings) -> str:
    """Give a hash of the detection settings, and of the model and lists that they name."""
    anywhere = {"model"} if settings.model.is_absolute() else set()  # a folder counts by its files
    stated = settings.model_dump_json(include=set(Detection.model_fields) - anywhere)
    version = hashlib.sha256(stated.encode())
    for path in [*_model_files(settings), *_list_files(settings)]:
        version.update(path.read_bytes())
    return version.hexdigest()


def _model_files(settings: Detection) -> list[Path]:
    model = sorted(settings.model.glob("*")) if settings.model.is_absolute() else []
    return [path for path in model if path.is_file() and path.name != WEIGHTS]


def _list_files(settings: Detection) -> list[Path]:
    return [each.file for each in [*settings.lists.values(), settings.allow] if each.file]


@lru_cache(maxsize=2)
def _load(stated: str, _changed: tuple[int, ...]) -> "Detector":
    from matchers.detector import Detector
    from matchers.tagger.loading import load_tagger
    from scanner.custom_matchers import all_matchers, allow_list

    settings = Detection.model_validate_json(stated)
    try:
        return Detector(
            load_tagger(settings.model), all_matchers(settings), allow_list(settings.allow)
        )
    except ModelError as error:
        raise UsageError(error) from None


def _check_policy(settings: Settings, detector: "Detector") -> None:
    """Refuse a level or rule for a label or kind that nothing finds, which must be a typo."""
    named = {f"levels.{name}": [name] for name in settings.levels}
    named |= {f"rules.{n}": [*rule.what, rule.beside] for n, rule in enumerate(settings.rules)}
    if not named:
        return
    labels = {*LABELS, *settings.own_labels()} - {"NUMBER"}
    kinds = {kind for each in detector.matchers for kind in (each.kind, *dict(each.finer_kinds))}
    for key, names in named.items():
        if unknown := set(names) - labels - kinds - {""}:
            allowed = ", ".join(sorted(labels | kinds - {""}))
            raise UsageError(f"{key}: no label or kind {min(unknown)!r}; there are {allowed}")
