"""So many requests a minute for each name, in one process."""

import math
import threading
import time
from itertools import count

from cachetools import TTLCache

_WINDOW_SECONDS = 60


class RateLimit:
    """A name's minute starts with its first request."""

    def __init__(self, per_minute: int) -> None:
        self.per_minute = per_minute
        self._windows: TTLCache[str, tuple[float, count[int]]] = TTLCache(math.inf, _WINDOW_SECONDS)
        self._lock = threading.Lock()

    def wait_for(self, name: str) -> int:
        """Count a request. The seconds until `name` may ask again, or 0 if this one may pass."""
        with self._lock:
            moment = time.monotonic()
            end, requests = self._windows.setdefault(name, (moment + _WINDOW_SECONDS, count(1)))
            return max(1, math.ceil(end - moment)) if next(requests) > self.per_minute else 0
