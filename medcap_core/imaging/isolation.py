"""Running native decoders in a child process, so that a file which crashes or hangs one harms nothing else.

multiprocessing is no use here: it re-runs the main script in the child, and one crash fails a whole pool.
"""

import atexit
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, TypeVar, cast

from medcap_core.errors import ImageError
from medcap_core.paths import child_environment

T = TypeVar("T")

TIMEOUT_SECONDS = 120
_MEMORY_BYTES = 4 * 2**30
_DAMAGED = "This file's pixel data is damaged or cut short, and cannot be decoded."

_idle: queue.LifoQueue[subprocess.Popen[bytes]] = queue.LifoQueue()
_slots = threading.Semaphore(min(4, os.cpu_count() or 1))


def isolated(function: Callable[..., T], *arguments: Any) -> T:
    """The result of a module-level `function`. Any failure is an ImageError; data travels by pipe alone."""
    with _slots:
        worker = _take_worker()
        requests, replies = cast(IO[bytes], worker.stdin), cast(IO[bytes], worker.stdout)
        watchdog = threading.Timer(TIMEOUT_SECONDS, worker.kill)
        watchdog.start()
        try:
            pickle.dump((function, arguments), requests, pickle.HIGHEST_PROTOCOL)
            requests.flush()
            reply = pickle.load(replies)
        except (OSError, EOFError, pickle.UnpicklingError):
            _stop(worker)
            raise ImageError(_DAMAGED) from None
        finally:
            watchdog.cancel()
        _idle.put(worker)
    if isinstance(reply, ImageError):
        raise reply
    return cast(T, reply)


def _take_worker() -> subprocess.Popen[bytes]:
    with suppress(queue.Empty):
        while (worker := _idle.get_nowait()).poll() is not None:
            _stop(worker)
        return worker
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=child_environment() | {"OPENBLAS_NUM_THREADS": "1"},
    )


def _stop(worker: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), worker:
        worker.kill()


@atexit.register
def _stop_all() -> None:
    while not _idle.empty():
        _stop(_idle.get())


def _answer(requests: IO[bytes], replies: IO[bytes]) -> None:
    function, arguments = pickle.load(requests)
    try:
        reply = function(*arguments)
    except ImageError as error:
        reply = error
    except Exception:  # Decoders raise anything, and their messages may quote the file.
        reply = ImageError(_DAMAGED)
    pickle.dump(reply, replies, pickle.HIGHEST_PROTOCOL)
    replies.flush()


def _serve() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core dump would put the image on disk.
        with suppress(ValueError):  # A lower limit is already in force.
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not reach the reply pipe.
    with suppress(EOFError):
        while True:
            _answer(sys.stdin.buffer, replies)


if __name__ == "__main__":
    _serve()
