"""So many requests a minute for each name, in one process."""

import math
import threading
import time
from collections import Counter

_WINDOW_SECONDS = 60


class RateLimit:
    def __init__(self, per_minute: int) -> None:
        self.per_minute = per_minute
        self._counts: Counter[str] = Counter()
        self._window_end = 0.0
        self._lock = threading.Lock()

    def wait_for(self, name: str) -> int:
        """Count a request. The seconds until `name` may ask again, or 0 if this one may pass."""
        with self._lock:
            if (moment := time.monotonic()) >= self._window_end:
                self._counts.clear()
                self._window_end = moment + _WINDOW_SECONDS
            self._counts[name] += 1
            return (
                math.ceil(self._window_end - moment) if self._counts[name] > self.per_minute else 0
            )
