"""One stage of training: seeded, shown, recorded by epoch, and resumed after an interruption."""

import hashlib
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from medcap_core.files import replacing
from medcap_core.models.config import Schedule
from medcap_core.models.record import Epoch
from medcap_core.progress import report, track
from medcap_core.training.run import Run


@dataclass(frozen=True)
class Outcome:
    """Sums over a batch, and the number of images or words that they are over."""

    loss: Tensor
    correct: float
    count: int


@dataclass(frozen=True, kw_only=True)
class Stage:
    name: str
    module: nn.Module
    schedule: Schedule
    examples: int
    train: Callable[[Tensor, int], Outcome]
    """From example numbers, and the epochs left after this one."""
    valid_examples: int
    validate: Callable[[Tensor], Outcome]
    lengths: Tensor | None = None
    """If given, examples of like length share a batch."""
    slow: Sequence[nn.Parameter] = ()
    """Pretrained weights, which learn at a fraction of the rate."""


_SLOW_RATE = 0.1
_WARM_UP = 0.1


def fit(stage: Stage, run: Run, *, key: object) -> list[Epoch]:
    """Train `stage.module`, from the last finished epoch. `key` must hold all else that the result depends on."""
    identity = repr((key, stage.name, stage.schedule, run.seed, run.precision))
    state_file = run.cache / f"{hashlib.sha256(identity.encode()).hexdigest()[:24]}.pt"
    module, schedule = stage.module.to(run.device), stage.schedule
    slow = set(stage.slow)
    groups = [{"params": [p for p in module.parameters() if p not in slow]}, {"params": list(stage.slow)}]
    optimiser = torch.optim.AdamW(groups, weight_decay=schedule.weight_decay, fused=True)
    history: list[Epoch] = []
    if state_file.exists():
        saved: dict[str, Any] = torch.load(state_file, map_location=run.device, weights_only=True)
        module.load_state_dict(saved["module"])
        optimiser.load_state_dict(saved["optimiser"])
        history = [Epoch(**epoch) for epoch in saved["history"]]
    run.wait_for_all()
    for epoch in range(len(history), schedule.epochs):
        loss, accuracy = _train_epoch(stage, run, optimiser, epoch)
        valid_loss, valid_accuracy = _validate(stage, run)
        history.append(Epoch(loss=loss, accuracy=accuracy, valid_loss=valid_loss, valid_accuracy=valid_accuracy))
        if run.leads:
            report(f"{stage.name}, epoch {epoch + 1}/{schedule.epochs}: {history[-1].summary()}")
            state = {"module": module.state_dict(), "optimiser": optimiser.state_dict()}
            with replacing(state_file) as partial:
                torch.save(state | {"history": [e.model_dump() for e in history]}, partial)
    module.eval()
    return history


def _train_epoch(stage: Stage, run: Run, optimiser: torch.optim.Optimizer, epoch: int) -> tuple[float, float]:
    schedule = stage.schedule
    torch.manual_seed(run.seed * 100_003 + epoch)
    batches = _batches(stage)
    torch.manual_seed(int(torch.randint(2**31, ())) + run.rank)
    stage.module.train()
    sums = torch.zeros(3)
    for number, batch in enumerate(track(batches, f"{stage.name}, epoch {epoch + 1}", shown=run.leads)):
        rate = schedule.learning_rate * _rate_factor((epoch + (number + 0.5) / len(batches)) / schedule.epochs)
        for group, factor in zip(optimiser.param_groups, (1, _SLOW_RATE), strict=True):
            group["lr"] = rate * factor
        optimiser.zero_grad()
        step = torch.zeros(3)
        if len(share := batch[run.rank :: run.processes]):
            with run.arithmetic():
                outcome = stage.train(share, schedule.epochs - 1 - epoch)
            outcome.loss.backward()
            step = torch.tensor([outcome.loss.item(), outcome.correct, outcome.count])
        for parameter in stage.module.parameters():
            if parameter.grad is None:
                parameter.grad = torch.zeros_like(parameter)
        gradients = [p.grad for p in stage.module.parameters() if p.grad is not None]
        run.add_up([step, *gradients])
        torch._foreach_div_(gradients, step[2].item())
        nn.utils.clip_grad_norm_(stage.module.parameters(), 1.0)
        optimiser.step()
        sums += step
    return (sums[0] / sums[2]).item(), (sums[1] / sums[2]).item()


def _batches(stage: Stage) -> list[Tensor]:
    size = stage.schedule.batch_size
    order = torch.randperm(stage.examples)
    if stage.lengths is not None:
        order = torch.cat([pool[stage.lengths[pool].argsort(stable=True)] for pool in order.split(size * 4)])
    batches = order.split(size)
    return [batches[i] for i in torch.randperm(len(batches))]


def _rate_factor(progress: float) -> float:
    if progress < _WARM_UP:
        return progress / _WARM_UP
    return (1 + math.cos(math.pi * (progress - _WARM_UP) / (1 - _WARM_UP))) / 2


@torch.no_grad()
def _validate(stage: Stage, run: Run) -> tuple[float, float]:
    stage.module.eval()
    with run.arithmetic():
        outcomes = [stage.validate(batch) for batch in torch.arange(stage.valid_examples).split(32)]
    count = sum(outcome.count for outcome in outcomes)
    return sum(outcome.loss.item() for outcome in outcomes) / count, sum(o.correct for o in outcomes) / count
