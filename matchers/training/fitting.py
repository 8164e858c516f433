"""The one training loop, which resumes from its checkpoint."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from rich.console import Console
from rich.progress import track
from torch import Tensor, nn

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
WARM_UP_SHARE = 0.04
CHECKPOINT_SECONDS = 60


@dataclass(frozen=True)
class Course:
    title: str
    steps: int
    batch_words: int
    learning_rate: float
    weight_decay: float = 0.05


def fit(
    module: nn.Module,
    loss: Callable[[Generator], Tensor],
    course: Course,
    checkpoint: Path | None = None,
) -> None:
    """Lower the loss, which draws a batch of its own at each call."""
    torch.set_flush_denormal(True)  # unlikely tags underflow, and such numbers are slow
    optimiser = torch.optim.AdamW(module.parameters(), weight_decay=course.weight_decay, fused=True)
    done, saved_at = 0, time.monotonic()
    if checkpoint and checkpoint.exists():
        done, weights, moments = torch.load(checkpoint, DEVICE)
        module.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    module.train()
    for step in track(
        range(done + 1, course.steps + 1), course.title, console=Console(stderr=True)
    ):
        torch.manual_seed(step)
        progress = (step - 0.5) / course.steps
        pace = min(progress / WARM_UP_SHARE, 1 - progress)
        optimiser.param_groups[0]["lr"] = course.learning_rate * pace
        optimiser.zero_grad()
        torch.autograd.backward(loss(np.random.default_rng(step)))
        nn.utils.clip_grad_norm_(module.parameters(), 1.0)
        optimiser.step()
        is_due = step == course.steps or time.monotonic() - saved_at > CHECKPOINT_SECONDS
        if checkpoint and is_due:
            unfinished = checkpoint.with_suffix(".part")
            torch.save((step, module.state_dict(), optimiser.state_dict()), unfinished)
            unfinished.replace(checkpoint)
            saved_at = time.monotonic()
    module.eval()
