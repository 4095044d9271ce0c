"""The results of slow queries, for a store that never changes.

The same rivals are probed in turn after turn, and the same suggestions in each language.
"""

import json
import re
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from cachetools import LRUCache

from .graph import Result

_CHARACTERS = 2_000_000
_MOST_ROWS = 250
_SLOW_SECONDS = 0.015
_CHANGING = re.compile(r"\b(?:NOW|RAND|UUID|STRUUID|BNODE|SERVICE)\b", re.IGNORECASE)


class _Kept(NamedTuple):
    row_limit: int
    result: Result
    size: int


class CostlyResults:
    def __init__(self) -> None:
        self._kept: LRUCache[str, _Kept] = LRUCache(_CHARACTERS, lambda kept: kept.size)
        self._lock = threading.Lock()

    def get(self, sparql: str, row_limit: int, run: Callable[[], Result]) -> Result:
        with self._lock:
            kept = self._kept.get(sparql)
        if kept and (kept.row_limit == row_limit or kept.result.is_whole_within(row_limit)):
            return kept.result
        started = time.monotonic()
        result = run()
        is_slow = time.monotonic() - started > _SLOW_SECONDS
        if is_slow and len(result.bindings) <= _MOST_ROWS and not _CHANGING.search(sparql):
            size = len(sparql) + len(json.dumps(result.json))
            with self._lock:
                if size <= _CHARACTERS:
                    self._kept[sparql] = _Kept(row_limit, result, size)
        return result
