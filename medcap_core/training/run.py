"""Where a training run computes: its device and, under torchrun, its fellow processes."""

import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, distributed

from medcap_core.models.config import ModelConfig
from medcap_core.models.device import best_device


@dataclass(frozen=True, kw_only=True)
class Run:
    cache: Path
    """Holds features and each stage's progress."""
    seed: int = 0
    precision: str = "float32"
    device: torch.device = torch.device("cpu")  # noqa: RUF009
    rank: int = 0
    processes: int = 1

    @property
    def leads(self) -> bool:
        """One process reports and saves."""
        return self.rank == 0

    def arithmetic(self) -> AbstractContextManager[object]:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.precision == "bfloat16")

    def add_up(self, tensors: Sequence[Tensor]) -> None:
        """Replace each tensor by its sum over the processes."""
        if self.processes > 1:
            flat = torch.cat([tensor.flatten().to(self.device) for tensor in tensors])
            distributed.all_reduce(flat)
            for tensor, total in zip(tensors, flat.split([t.numel() for t in tensors]), strict=True):
                tensor.copy_(total.view(tensor.shape))

    def wait_for_all(self) -> None:
        if self.processes > 1:
            distributed.barrier()


@contextmanager
def start_run(config: ModelConfig, cache: Path) -> Iterator[Run]:
    device = best_device()
    processes = int(os.environ.get("WORLD_SIZE", "1"))
    if processes > 1:
        if device.type == "cuda":
            device = torch.device("cuda", int(os.environ["LOCAL_RANK"]))
            torch.cuda.set_device(device)
        distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    cache.mkdir(parents=True, exist_ok=True)
    try:
        rank = distributed.get_rank() if processes > 1 else 0
        yield Run(
            cache=cache, seed=config.seed, precision=config.precision, device=device, rank=rank, processes=processes
        )
    finally:
        if processes > 1:
            distributed.destroy_process_group()
