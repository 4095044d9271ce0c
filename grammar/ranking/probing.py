"""Running rival readings, to learn which find something and which agree."""

import re
from zlib import crc32

from ...kg.errors import QueryError
from ...kg.names.matches import Names
from ...kg.stores.graph import Graph, Result
from .model import Finding

_ROWS = 200
# Of processor time on the embedded store. An endpoint gets the first, by the clock, for any probe.
_SECONDS, _RIVAL_SECONDS = 5.0, 0.5
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


class Prober:
    """Lives for one message.

    A query that fails or runs out of time is never taken for an empty one. So a slow store can
    turn an answer into a question back, but not into another answer.
    """

    def __init__(self, graph: Graph, names: Names) -> None:
        self._graph, self._names = graph, names
        self._found: dict[str, Finding] = {}
        self._failed_within = 0.0

    def probe(self, sparql: str, *, counts: bool = False, is_rival: bool = False) -> Finding:
        """With `counts`, a lone 0 is nothing. A mere rival is not waited for long."""
        if sparql not in self._found:
            seconds = _RIVAL_SECONDS if is_rival else _SECONDS
            self._found[sparql] = self._run(sparql, counts, seconds)
        return self._found[sparql]

    def _run(self, sparql: str, counts: bool, seconds: float) -> Finding:
        # After one failure, the user is not made to wait for each rival's in turn.
        if seconds <= self._failed_within:
            return Finding(failed=True)
        try:
            result = self._graph.query(
                sparql, trusted=True, row_limit=_ROWS, timeout=_SECONDS, work=seconds
            )
        except QueryError:
            self._failed_within = seconds
            return Finding(failed=True)
        return self.finding(result, counts=counts)

    def finding(self, result: Result, *, counts: bool = False) -> Finding:
        if result.boolean is not None:
            digest = frozenset([int(result.boolean)])
            return Finding(not result.boolean, 1, digest, digest)
        rows = [row for row in result.bindings if row]
        if result.cut or len(rows) > _ROWS:
            return Finding(rows=_ROWS + 1)
        cells = [cell for row in rows for cell in row.values()]
        # One reading may select a thing, and another its name.
        labels = self._names.labels({c["value"] for c in cells if c["type"] == "uri"}, "en")
        columns = [
            sorted({labels.get(value := row[name]["value"], value) for row in rows if name in row})
            for name in result.variables
        ]
        is_zero = counts and all(cell["value"] in ("0", "0.0") for cell in cells)
        # One reading may ask for a day, and another for its year.
        years = [sorted({day[:4] for day in it}) for it in columns if all(map(_DAY.match, it))]
        digests = _digests(columns)
        return Finding(not rows or is_zero, len(rows), digests, digests | _digests(years))


def _digests(columns: list[list[str]]) -> frozenset[int]:
    return frozenset(crc32(repr(column).encode()) for column in columns)
