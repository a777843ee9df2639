"""The training loop, the same for every network."""

import logging
import time
from collections import Counter
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.utils import send_to_device
from torch.utils.data import DataLoader

from chartdata.errors import ModelError
from chartdata.models import store
from chartdata.models.device import best_dtype, choose_device
from chartdata.training import checkpoint
from chartdata.training.optimiser import optimisers
from chartdata.training.recipe import Recipe
from chartdata.training.task import Task

log = logging.getLogger(__name__)
WARM_UP, DECAY = 0.02, 0.6  # shares of the budget
REPORT_SECONDS = 60


def spent(recipe: Recipe, at: checkpoint.Progress) -> float:
    """The share of the budget that is used up, by steps or by time."""
    return max(at.step / recipe.steps if recipe.steps else 0, at.seconds / 60 / recipe.minutes if recipe.minutes else 0)


def rate(share: float) -> float:
    return min(0.05 + share / WARM_UP, 1, (1 - share) / DECAY)


def fit(task: Task[Any], lessons: Any, recipe: Recipe, out: Path, device: str = "auto") -> checkpoint.Progress:
    """Trains until the budget is spent, from the checkpoint in `out` if there is one."""
    target = choose_device(device)
    precision = "bf16" if best_dtype(target, overflows_float16=True) == torch.bfloat16 else "no"
    accelerator = Accelerator(mixed_precision=precision, cpu=target.type == "cpu")
    network = task.network
    task.train().to(accelerator.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    for name in recipe.frozen:
        network.get_submodule(name).requires_grad_(False).eval()
    steppers = optimisers(task, recipe.learning_rate, recipe.weight_decay)
    saved = out / checkpoint.NAME
    at = checkpoint.restore(saved, network, steppers) if saved.exists() else checkpoint.Progress()
    model = accelerator.prepare(task)
    ranks = accelerator.num_processes
    numbers = range(at.step * ranks + accelerator.process_index, 2**40, ranks)
    batches = iter(DataLoader(lessons, batch_size=None, sampler=numbers, num_workers=recipe.workers))

    def save() -> None:
        if not all(tensor.isfinite().all() for tensor in network.state_dict().values()):
            raise ModelError(f"training diverged by step {at.step}; {out} keeps the last good checkpoint, if any")
        if accelerator.is_main_process:
            checkpoint.write(saved, network, steppers, at)
            store.write(network, out)

    totals: Counter[str] = Counter()
    began = time.monotonic() - at.seconds
    saved_at = reported_at = at.seconds
    while (share := spent(recipe, at)) < 1:
        losses = model(send_to_device(next(batches), accelerator.device))
        accelerator.backward(sum(losses.values()))
        sound = torch.nn.utils.clip_grad_norm_(model.parameters(), 5.0).isfinite()
        for stepper in steppers:
            stepper.param_groups[0]["lr"] = recipe.learning_rate * rate(share)
            if sound:
                stepper.step()
            stepper.zero_grad()
        # Every process must agree on the time, or one would stop and leave the others waiting.
        clock = torch.tensor(time.monotonic() - began, device=accelerator.device)
        at.step, at.seconds = at.step + 1, accelerator.reduce(clock, "mean").item()
        totals.update({name: loss.item() for name, loss in losses.items()}, steps=1)
        if at.seconds - reported_at > REPORT_SECONDS or spent(recipe, at) >= 1:
            steps = totals.pop("steps")
            means = ", ".join(f"{name} {total / steps:.3f}" for name, total in totals.items())
            log.info("step %d, %.1f min: %s", at.step, at.seconds / 60, means)
            totals, reported_at = Counter(), at.seconds
        if at.seconds - saved_at > recipe.checkpoint_minutes * 60:
            save()
            saved_at = at.seconds
    save()
    return at
