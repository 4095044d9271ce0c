"""Queries that fetch many rows or triples from any graph, in pieces that stores accept."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from typing import Any, TypeVar

from pyoxigraph import Triple

from ..errors import QueryError
from ..rdf.cells import from_cell
from ..rdf.terms import Iri, is_valid_iri, write_term
from .graph import Graph

Row = dict[str, dict[str, str]]
BATCH = 200
PAGE = 50_000
_THREADS = 4
_In = TypeVar("_In")
_Out = TypeVar("_Out")


def written(iris: Iterable[str], separator: str = " ") -> str:
    return separator.join(write_term(Iri(iri)) for iri in iris)


def batches(items: Iterable[_In], size: int = BATCH) -> list[list[_In]]:
    listed = list(items)
    return [listed[start : start + size] for start in range(0, len(listed), size)]


def in_parallel(work: Callable[[_In], _Out], items: Sequence[_In]) -> list[_Out]:
    if len(items) < 2:
        return [work(item) for item in items]
    pool = ThreadPoolExecutor(_THREADS)
    try:
        futures = [pool.submit(copy_context().run, work, item) for item in items]
        return [future.result() for future in futures]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def all_rows(graph: Graph, select: str, limit: int = 10**7) -> Iterator[Row]:
    """Up to `limit` rows, in pages if the store cuts them. Ignoring OFFSET is an error.

    Nothing is sorted, so this is cheap on any graph, but the pages may overlap and miss rows.
    """
    offset, previous = 0, None
    while offset < limit:
        size = min(PAGE, limit - offset)
        page = f"{select} LIMIT {size}" + (f" OFFSET {offset}" if offset else "")
        result = graph.query(page, trusted=True, row_limit=size)
        rows = result.bindings
        if rows == previous:
            raise QueryError("The endpoint sent the same page of rows twice.")
        yield from rows
        if not rows or (len(rows) < size and not result.cut):
            return
        offset, previous = offset + len(rows), rows


def every_row(graph: Graph, select: str, keys: str) -> list[Row]:
    """The whole result of a query whose rows differ in the variables `keys`, or QueryError.

    With several threads to a query, Virtuoso gives groups in another order each time.
    """
    result = graph.query(select, trusted=True, row_limit=PAGE)
    if not result.cut:
        return result.bindings
    # In a subquery, because Virtuoso refuses ORDER BY beside a limit past 10,000.
    rows = list(all_rows(graph, f"SELECT * {{ {{ {select} ORDER BY {keys} }} }}"))
    # The pages hold as many rows as the result, so one that is missed shows as another repeated.
    if len(set(map(repr, rows))) < len(rows):
        raise QueryError("The endpoint cuts results, and its pages of them overlap.")
    return rows


def as_triples(rows: Iterable[Row]) -> Iterator[Triple]:
    """From the columns s, p and o. Triples with an invalid IRI are left out."""
    for row in rows:
        with suppress(ValueError, TypeError):
            terms: list[Any] = [from_cell(row[name]) for name in "spo"]
            yield Triple(*terms)


def rows_about(
    graph: Graph, iris: Iterable[str], predicates: Sequence[str] = (), condition: str = "true"
) -> list[Row]:
    """The triples of these subjects with these predicates, or with any."""
    among = f"FILTER(?p IN ({written(predicates, ', ')}))" if predicates else ""

    def fetch(batch: list[str]) -> list[Row]:
        return list(
            all_rows(
                graph,
                f"SELECT ?s ?p ?o {{ VALUES ?s {{ {written(batch)} }} ?s ?p ?o"
                f" {among} FILTER({condition}) }}",
            )
        )

    parts = batches(sorted(filter(is_valid_iri, iris)))
    return [row for rows in in_parallel(fetch, parts) for row in rows]


def union_rows(graph: Graph, selects: Sequence[str], rows_each: int) -> list[Row]:
    """The rows of many small queries on s, p and o, several to a request."""

    def fetch(batch: list[str]) -> list[Row]:
        union = " UNION ".join(f"{{ {select} }}" for select in batch)
        return list(all_rows(graph, f"SELECT ?s ?p ?o {{ {union} }}"))

    parts = batches(selects, max(1, min(40, 900 // rows_each)))
    return [row for rows in in_parallel(fetch, parts) for row in rows]


def degrees(graph: Graph, iris: Iterable[str]) -> Counter[str]:
    """For each IRI, the triples that it is the subject or the object of."""

    def fetch(batch: list[str]) -> list[Row]:
        # In each branch, or Oxigraph scans the whole graph before it joins.
        nodes = f"VALUES ?n {{ {written(batch)} }}"
        pattern = f"{{ {nodes} ?n ?p ?o }} UNION {{ {nodes} ?s ?p ?n }}"
        return every_row(graph, f"SELECT ?n (COUNT(*) AS ?k) {{ {pattern} }} GROUP BY ?n", "?n")

    found = in_parallel(fetch, batches(sorted(filter(is_valid_iri, iris))))
    return Counter({row["n"]["value"]: int(row["k"]["value"]) for rows in found for row in rows})
