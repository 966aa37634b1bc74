"""Progress on standard error, for work that takes more than a moment."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def track(items: Iterable[T], description: str, *, total: int | None = None, shown: bool = True) -> Iterable[T]:
    """Yield `items` behind a progress bar, which a log file gets only twice a minute."""
    interval = 0.2 if sys.stderr.isatty() else 30
    return tqdm(
        items, description, total, leave=False, mininterval=interval, maxinterval=60, delay=1, disable=not shown
    )


def report(message: str) -> None:
    """A line that does not run into a progress bar."""
    (tqdm.write if sys.stderr.isatty() else print)(message, file=sys.stderr)
