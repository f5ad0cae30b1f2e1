"""How an extractor is stopped."""

import time
from collections.abc import Iterator
from contextlib import contextmanager


class CutShortError(Exception):
    """An extractor met a limit. The argument is a key of `LIMITS`."""


class Clock:
    def __init__(self, limit: float) -> None:
        self.limit, self._start = limit, time.perf_counter()

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._start

    @property
    def expired(self) -> bool:
        return self.seconds >= self.limit

    def check(self) -> None:
        if self.expired:
            raise CutShortError("time")

    @contextmanager
    def paused(self) -> Iterator[None]:
        """While the caller holds a record, or a library is imported, which outlasts most extractions."""
        seconds = self.seconds
        yield
        self._start = time.perf_counter() - seconds
