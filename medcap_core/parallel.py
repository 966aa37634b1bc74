"""Working through many images, two at a time."""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager

import torch

_AT_ONCE = 2
"""Beam search keeps only one core busy, so another image is encoded meanwhile. More would wait for Python's lock."""


@contextmanager
def image_pool() -> Iterator[Executor]:
    """Threads that share out the cores. Load the model inside this, so that its networks take only their share."""
    cores = torch.get_num_threads()
    torch.set_num_threads(max(1, cores // _AT_ONCE))
    pool = ThreadPoolExecutor(min(_AT_ONCE, cores))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)  # Ctrl+C must not wait for the rest of a folder.
        torch.set_num_threads(cores)
