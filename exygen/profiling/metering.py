"""Counting the queries of a task, and holding it to a time budget."""

import math
import threading
import time
from itertools import count

from ...kg.errors import QueryError
from ...kg.stores.graph import ROW_LIMIT, Graph, Result
from ...kg.support.progress import progress


class OutOfTimeError(QueryError):
    """The budget is spent."""


class MeteredGraph:
    """`timeout` caps one query; without it the graph's own limit holds. A `task` shows progress."""

    def __init__(
        self, graph: Graph, budget: float = math.inf, timeout: float | None = None, task: str = ""
    ) -> None:
        self._graph = graph
        self._timeout = timeout
        self._start = time.monotonic()
        self._budget = budget
        self._counter = iter(progress(count(1), task, "queries") if task else count(1))
        self._lock = threading.Lock()
        self.queries = 0

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._start

    def query(
        self,
        sparql: str,
        *,
        trusted: bool = False,
        row_limit: int = ROW_LIMIT,
        timeout: float | None = None,
        work: float | None = None,
    ) -> Result:
        left = self._budget - self.seconds
        if left <= 0:
            raise OutOfTimeError(f"The time budget of {self._budget:g} s is spent.")
        with self._lock:
            self.queries = next(self._counter)
        timeout = timeout or self._timeout
        return self._graph.query(
            sparql, trusted=trusted, row_limit=row_limit, timeout=timeout and min(timeout, left)
        )

    def close(self) -> None:
        """The graph is its owner's to close."""
