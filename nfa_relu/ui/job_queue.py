"""One bounded queue for every visitor's background work."""

import pickle
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from nfa_relu.errors import InputError
from nfa_relu.ui.worker import Worker

State = Literal["queued", "running", "paused", "done", "stopped", "failed"]


@dataclass(frozen=True)
class Limits:
    workers: int = 2
    waiting: int = 40
    job_bytes: int = 200_000_000
    kept_bytes: int = 1_000_000_000
    kept_jobs: int = 300
    stop_seconds: float = 2  # to reach the next record, before the worker is killed
    pause_seconds: float = 120  # while others wait for the worker
    absent_seconds: float = 45  # before a job is stopped; enough for a refresh
    kept_seconds: float = 900  # before an absent owner's results are dropped


@dataclass(eq=False)
class Job:
    """A call of a generator function. `records` grows as it runs, and stays when it ends, however it ends."""

    function: Callable[..., Iterable[Any]]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    deadline: float  # seconds of running time
    state: State = "queued"
    message: str = ""  # why it failed or was stopped
    records: list[Any] = field(default_factory=list)
    size: int = 0
    seconds: float = 0
    seen_at: float = field(default_factory=time.monotonic)
    paused_at: float | None = None
    stopped_at: float | None = None
    worker: Worker | None = None

    @property
    def active(self) -> bool:
        return self.state in ("queued", "running", "paused")

    def pause(self) -> None:
        self.paused_at = time.monotonic()

    def resume(self) -> None:
        self.paused_at = None

    def stop(self, message: str = "") -> None:
        if self.active and self.stopped_at is None:
            self.message, self.stopped_at = message, time.monotonic()


class JobQueue:
    """Each owner has one job in each named slot. `is_present(owner)` says who is still connected."""

    _TICK = 0.05

    def __init__(self, is_present: Callable[[str], bool], limits: Limits | None = None) -> None:
        self._is_present, self._limits = is_present, limits or Limits()
        self._jobs: dict[tuple[str, str], Job] = {}
        self._waiting: list[Job] = []
        self._running: set[Job] = set()
        self._changed = threading.Condition()
        self._closed = False
        for work in [self._work] * self._limits.workers + [self._keep_house]:
            threading.Thread(target=work, daemon=True).start()

    def submit(self, owner: str, slot: str, job: Job) -> None:
        with self._changed:
            earlier = self._jobs.get((owner, slot))
            if len(self._waiting) - (earlier in self._waiting) >= self._limits.waiting:
                raise InputError(
                    f"The server is busy: {len(self._waiting)} jobs are waiting. Try again soon."
                )
            self.discard(owner, slot)
            self._jobs[owner, slot] = job
            self._waiting.append(job)
            self._changed.notify()

    def find(self, owner: str, slot: str) -> Job | None:
        return self._jobs.get((owner, slot))

    def discard(self, owner: str, slot: str) -> None:
        with self._changed:
            if job := self._jobs.pop((owner, slot), None):
                job.stop()
                self._drop_stopped()

    def place_in_line(self, job: Job) -> int:
        """1 for the next to run; 0 when not waiting."""
        with self._changed:
            return self._waiting.index(job) + 1 if job in self._waiting else 0

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for job in self._running:
                job.stop()
            self._changed.notify_all()

    def _work(self) -> None:
        worker = Worker()
        while job := self._next_job():
            if worker.process.poll() is not None:
                worker.close()
                worker = Worker()
            job.worker = worker
            try:
                state = self._run(job, worker)
            except Exception as error:  # a call or a record that cannot be pickled must not end this thread
                state, job.message = "failed", f"The job could not be run ({type(error).__name__}: {error})."
            with self._changed:
                job.state, job.worker = state, None
                self._running.remove(job)
            if worker.process.poll() is not None:
                worker = Worker()
        worker.close()

    def _next_job(self) -> Job | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed)
            if self._closed:
                return None
            job = self._waiting.pop(0)
            self._running.add(job)
            return job

    def _run(self, job: Job, worker: Worker) -> State:
        call: bytes | None = pickle.dumps((job.function, job.args, job.kwargs))
        while job.stopped_at is None:
            job.state = "running" if job.paused_at is None else "paused"
            if job.state == "paused":
                time.sleep(self._TICK)
                continue
            (reply, size), call = worker.ask(call), None
            if reply.kind == "record":
                job.records.append(reply.value)
                job.size += size
                if job.size > self._limits.job_bytes:
                    job.stop("The job was stopped because its history outgrew the memory set aside for it.")
            elif job.stopped_at is None:
                job.message = reply.value or ""
                return reply.kind
        return "stopped"

    def _keep_house(self) -> None:
        before = time.monotonic()
        while not self._closed:
            time.sleep(4 * self._TICK)
            with self._changed:
                now = time.monotonic()
                for job in self._running:
                    self._enforce_limits(job, now, now - before)
                self._forget_the_absent(now)
                self._drop_stopped()
            before = now

    def _enforce_limits(self, job: Job, now: float, elapsed: float) -> None:
        job.seconds += elapsed * (job.state == "running")
        if job.seconds > job.deadline:
            job.stop(f"The job was stopped at its time limit of {job.deadline:g} s.")
        if job.paused_at and self._waiting and now - job.paused_at > self._limits.pause_seconds:
            job.stop("The paused job was stopped, because others were waiting for its place.")
        if job.stopped_at and job.worker and now - job.stopped_at > self._limits.stop_seconds:
            job.worker.process.kill()

    def _forget_the_absent(self, now: float) -> None:
        kept_bytes = 0
        for count, ((owner, slot), job) in enumerate(reversed(list(self._jobs.items()))):
            if self._is_present(owner):
                job.seen_at = now
            if now - job.seen_at > self._limits.absent_seconds:
                job.stop("The job was stopped because its page was closed.")
            kept_bytes += job.size
            crowded = kept_bytes > self._limits.kept_bytes or count >= self._limits.kept_jobs
            if not job.active and (crowded or now - job.seen_at > self._limits.kept_seconds):
                del self._jobs[owner, slot]

    def _drop_stopped(self) -> None:
        for job in [job for job in self._waiting if job.stopped_at is not None]:
            self._waiting.remove(job)
            job.state = "stopped"
