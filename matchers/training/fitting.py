"""The training loop, which resumes from its checkpoint."""

from pathlib import Path

import numpy as np
import torch
from rich.progress import track

from matchers.training.batches import Batches
from matchers.training.network import Network

LEARNING_RATE = 3e-3
WEIGHT_DECAY = 0.05
WARM_UP_STEPS = 100
CHECKPOINT_STEPS = 1000


def fit(batches: Batches, steps: int, checkpoint: Path) -> Network:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)  # unlikely tags underflow, and such numbers are slow
    network = Network()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    done = 0
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint)
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    for step in track(range(done + 1, steps + 1), "Training"):
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(
            step / WARM_UP_STEPS, 1 - step / steps
        )
        batch = batches.draw(np.random.default_rng(step))
        vectors = torch.embedding(network.encoder(**batch.features), batch.numbers)
        optimiser.zero_grad()
        torch.autograd.backward(network.loss(network.context(vectors, batch.spaces), batch.allowed))
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        if step % CHECKPOINT_STEPS == 0:
            unfinished = checkpoint.with_suffix(".part")
            torch.save((step, network.state_dict(), optimiser.state_dict()), unfinished)
            unfinished.replace(checkpoint)
    return network
