"""The training loop: AdamW with a running mean of the weights, resumable from its checkpoint."""

import copy
import math
import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor

from network import Network, Weights

WARM_UP = 150
STEPS_BETWEEN_CHECKPOINTS = 200

# Relative to the size of a filter.
PRETRAINED_RATE, NEW_RATE, BIAS_RATE = 5e-3, 2e-2, 2e-3


def make_optimiser(network: Network) -> torch.optim.Optimizer:
    weights = [part for part in network.modules() if isinstance(part, Weights)]
    groups = [
        {"params": [part.unit for part in weights if part.pretrained], "peak": PRETRAINED_RATE},
        {"params": [part.unit for part in weights if not part.pretrained], "peak": NEW_RATE},
        {"params": [part.bias for part in weights], "peak": BIAS_RATE},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0, fused=True)


def fit(
    network: Network, loss_at: Callable[[int], Tensor], steps: int, checkpoint: Path
) -> Network:
    """Returns the running mean. `loss_at` seeds itself by the step, so that runs can resume."""
    optimiser, mean, first = make_optimiser(network), copy.deepcopy(network), 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        mean.load_state_dict(saved["mean"])
        optimiser.load_state_dict(saved["optimiser"])
        first = saved["step"]

    total = 0.0
    for step in range(first, steps):
        share = min((step + 1) / WARM_UP, 1) * (
            0.02 + 0.49 * (1 + math.cos(math.pi * step / steps))
        )
        for group in optimiser.param_groups:
            group["lr"] = group["peak"] * share
        loss = loss_at(step)
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimiser.step()
        total += loss.item()
        with torch.no_grad():
            for average, latest in zip(mean.parameters(), network.parameters()):
                average.lerp_(latest, max(0.004, 8 / (step + 8)))

        if (step + 1) % STEPS_BETWEEN_CHECKPOINTS == 0 or step + 1 == steps:
            state = {"network": network.state_dict(), "mean": mean.state_dict(), "step": step + 1}
            torch.save(
                state | {"optimiser": optimiser.state_dict()}, checkpoint.with_suffix(".partial")
            )
            checkpoint.with_suffix(".partial").replace(checkpoint)
            recent = total / STEPS_BETWEEN_CHECKPOINTS
            print(f"{time.strftime('%X')} step {step + 1}/{steps}: loss {recent:.4f}", flush=True)
            total = 0.0
    return mean
