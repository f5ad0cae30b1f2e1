"""A process that runs one job at a time, a record on each request.

Jobs run outside the server so that they cannot hold its GIL, and can be killed. Both ends of the pipe
are this package, which is why pickles may cross it.
"""

import contextlib
import logging
import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from typing import Any, BinaryIO, Literal, NamedTuple

from nfa_relu.errors import InputError


class Reply(NamedTuple):
    kind: Literal["record", "done", "failed"]
    value: Any = None


class Worker:
    """The server's end."""

    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", "from nfa_relu.ui.worker import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"OMP_NUM_THREADS": "1", "PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # Ctrl+C is for the server; this ends when its input closes
        )

    def ask(self, new_job: bytes | None) -> tuple[Reply, int]:
        """The first record of a pickled call, or the next of the current one, with its size in bytes."""
        assert self.process.stdin and self.process.stdout
        try:
            pickle.dump(new_job, self.process.stdin)
            self.process.stdin.flush()
            answer = pickle.load(self.process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.close()
            return Reply("failed", "The process that ran this job was stopped. Start it again."), 0
        return pickle.loads(answer), len(answer)

    def close(self) -> None:
        with contextlib.suppress(OSError), self.process:
            self.process.kill()


def serve() -> None:
    """The worker's end."""
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a library's print must not land among the replies
    if hasattr(os, "nice"):
        os.nice(5)  # pages answer first
    import nfa_relu.training.masked  # noqa: F401  (loads torch before the first job waits for it)

    with contextlib.suppress(EOFError, BrokenPipeError):
        _answer(sys.stdin.buffer, replies)


def _answer(requests: BinaryIO, replies: BinaryIO) -> None:
    answers: Iterator[bytes] = iter(())
    while True:
        if new_job := pickle.load(requests):
            answers = _run(new_job)
        pickle.dump(next(answers), replies)
        replies.flush()


def _run(job: bytes) -> Iterator[bytes]:
    try:
        function, args, kwargs = pickle.loads(job)
        for record in function(*args, **kwargs):
            yield pickle.dumps(Reply("record", record))
        last = Reply("done")
    except InputError as error:
        last = Reply("failed", str(error))
    except Exception as error:
        logging.getLogger(__name__).exception("A job failed")
        last = Reply("failed", f"The job failed ({type(error).__name__}); the server's log has the details.")
    yield pickle.dumps(last)
