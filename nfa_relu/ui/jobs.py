"""The current visitor's background jobs.

    jobs.start("train", train, nfa, seed=0)      # when a button is pressed
    job_panel.watch("train", draw)               # on every run of the page

The function is a module-level generator. It runs in a worker process, so its arguments and records must
pickle. A job belongs to the browser tab, and is found again after a refresh.
"""

import os
import threading
from collections.abc import Callable, Iterable
from typing import Any

from nfa_relu.ui import session
from nfa_relu.ui.job_queue import Job, JobQueue, Limits

__all__ = ["Job", "discard", "find", "queue", "start"]

DEFAULT_DEADLINE = 300

_lock = threading.Lock()
_queue: JobQueue | None = None


def queue() -> JobQueue:
    """The one queue. The first call starts the workers."""
    global _queue
    with _lock:
        workers = min(4, max(2, (os.cpu_count() or 2) // 2))
        _queue = _queue or JobQueue(session.is_present, Limits(workers=workers))
        return _queue


def start(
    slot: str,
    function: Callable[..., Iterable[Any]],
    /,
    *args: Any,
    deadline: float = DEFAULT_DEADLINE,
    **kwargs: Any,
) -> Job:
    """Queue `function(*args, **kwargs)` in place of the slot's earlier job. A full queue is an InputError."""
    job = Job(function, args, kwargs, deadline)
    queue().submit(session.current().owner, slot, job)
    return job


def find(slot: str) -> Job | None:
    return queue().find(session.current().owner, slot)


def discard(slot: str) -> None:
    queue().discard(session.current().owner, slot)
