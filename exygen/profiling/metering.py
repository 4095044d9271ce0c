"""Counting the queries of a task, and holding it to a time budget."""

import math
import time

from ...kg.errors import QueryError
from ...kg.graph import ROW_LIMIT, Graph, Result


class OutOfTimeError(QueryError):
    """The budget is spent."""


class MeteredGraph:
    """`timeout` caps one query; without a budget the graph's own limit holds."""

    def __init__(
        self, graph: Graph, budget: float = math.inf, timeout: float | None = None
    ) -> None:
        self._graph = graph
        self._timeout = timeout
        self._start = time.monotonic()
        self._budget = budget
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
    ) -> Result:
        left = self._budget - self.seconds
        if left <= 0:
            raise OutOfTimeError(f"The time budget of {self._budget:g} s is spent.")
        self.queries += 1
        timeout = timeout or self._timeout
        return self._graph.query(
            sparql, trusted=trusted, row_limit=row_limit, timeout=timeout and min(timeout, left)
        )

    def close(self) -> None:
        """The graph is its owner's to close."""
