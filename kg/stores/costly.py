"""The results of slow queries, for a store that never changes.

The same rivals are probed in turn after turn, and the same suggestions in each language.
"""

import json
import re
import threading
from typing import NamedTuple

from cachetools import LRUCache

from .graph import Result

_CHARACTERS = 2_000_000
_MOST_ROWS = 250
_SLOW_SECONDS = 0.01
# What may differ the next time, or an escape that could spell it.
_CHANGING = re.compile(r"(?:NOW|RAND|UUID|BNODE)\s*[(#]|SERVICE|\\u", re.IGNORECASE)


class _Kept(NamedTuple):
    row_limit: int
    result: Result
    size: int


class CostlyResults:
    def __init__(self) -> None:
        self._kept: LRUCache[str, _Kept] = LRUCache(_CHARACTERS, lambda kept: kept.size)
        self._lock = threading.Lock()

    def get(self, sparql: str, row_limit: int) -> Result | None:
        with self._lock:
            kept = self._kept.get(sparql)
        fits = kept and (kept.row_limit == row_limit or kept.result.is_whole_within(row_limit))
        return kept.result if kept and fits else None

    def offer(self, sparql: str, row_limit: int, result: Result, work: float) -> None:
        """`work` is the processor time that the query took."""
        if work < _SLOW_SECONDS or len(result.bindings) > _MOST_ROWS or _CHANGING.search(sparql):
            return
        if (size := len(sparql) + len(json.dumps(result.json))) <= _CHARACTERS:
            with self._lock:
                self._kept[sparql] = _Kept(row_limit, result, size)
