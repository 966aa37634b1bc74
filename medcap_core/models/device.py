"""The choice of processor."""

import os

import torch


def best_device() -> torch.device:
    """The one that MEDCAP_DEVICE names; else CUDA or Apple's MPS when present; else the CPU."""
    if name := os.environ.get("MEDCAP_DEVICE"):
        return torch.device(name)
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
