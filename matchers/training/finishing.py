"""The last steps to a shipped model: calibrate it, take names out and fit its first stage."""

from pathlib import Path

from matchers.training import corpora
from matchers.training.anonymity.bilstm import BiLstmMemory
from matchers.training.anonymity.names import LEEWAY, identifying
from matchers.training.batches import Batches
from matchers.training.first_stage import FirstStageLessons
from matchers.training.lessons import Lessons
from matchers.training.model import Model


def finish(model: Model, batches: Batches, data: Path, work: Path, out: Path) -> None:
    """Write a trained model to `out`. `batches` are those that it was trained on."""
    Lessons(model, Batches(corpora.calibration_parts(data))).calibrate()
    model.save(calibrated := work / "calibrated")
    # Once shipped it is the leak test's judge of names, so it judges its own vocabulary here.
    save_without_names(calibrated, out, LEEWAY)
    FirstStageLessons(Model.load(out), batches).add_first_stage(out)


def save_without_names(model: Path, out: Path, leeway: float) -> None:
    memory = BiLstmMemory(model)
    memory.save_without(identifying(memory.entries(), (), leeway, judge=model), out)
