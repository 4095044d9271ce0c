"""Sparing Python's cycle collector the searches that find nothing."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# New objects between two searches. Python's own 700 makes them a fifth of a turn's time.
THRESHOLD = 50_000


class _Patience:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._usual = 0

    @contextmanager
    def __call__(self) -> Iterator[None]:
        """The program's own threshold is back once no thread is in here."""
        with self._lock:
            if not self._users:
                self._usual = gc.get_threshold()[0]
                gc.set_threshold(self._usual and max(self._usual, THRESHOLD))
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    gc.set_threshold(self._usual)


collecting_seldom = _Patience()
