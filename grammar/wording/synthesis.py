"""Questions with their queries, made from a graph alone, for a language model to learn from."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from ...kg.errors import QueryError
from ...kg.pairs.loading import Pair
from ...kg.stores.graph import Graph, Result
from ..compiler.query import compile_meaning
from ..meaning.nodes import Function
from ..meaning.questions import Meaning, Whether
from ..schema.sorts import Schema
from .sampling import Drawer

_QUERY_SECONDS = 1.0
# A slow store gives fewer pairs, and does not hold up the start.
_SECONDS_A_PAIR = 0.03
_LEAST_SECONDS = 10.0
_DRAWS_A_PAIR = 12


def has_answer(graph: Graph, meaning: Meaning, sparql: str, seconds: float) -> bool:
    try:
        result = graph.query(sparql, trusted=True, row_limit=1, timeout=seconds)
    except QueryError:
        return False
    return isinstance(meaning, Whether) or _is_something(meaning, result)


def _is_something(meaning: Meaning, result: Result) -> bool:
    cells = [cell["value"] for row in result.bindings for cell in row.values()]
    counts = any(column.function is Function.COUNT for column in meaning.columns)
    return bool(cells) and not (counts and cells == ["0"])


def answerable(
    graph: Graph, schema: Schema, drawer: Drawer, count: int
) -> Iterator[tuple[Meaning, str]]:
    """Up to `count` different meanings that return something, with their queries."""
    deadline = time.monotonic() + max(_LEAST_SECONDS, _SECONDS_A_PAIR * count)
    seen: set[Meaning] = set()
    for meaning in islice(drawer.meanings(), _DRAWS_A_PAIR * (count + 20)):
        if count <= 0 or time.monotonic() > deadline:
            return
        if meaning is None or meaning in seen:
            continue
        seen.add(meaning)
        sparql = compile_meaning(meaning, schema)
        if has_answer(graph, meaning, sparql, _QUERY_SECONDS):
            count -= 1
            yield meaning, sparql


def worded(
    found: Sequence[tuple[Meaning, str]],
    count: int,
    languages: Sequence[str],
    paraphrase: Callable[[Meaning, str], str],
) -> list[Pair]:
    """The languages take turns. A meaning comes again in another only if there are too few."""
    pairs: dict[str, Pair] = {}
    for lap in range(len(languages)):
        for position, (meaning, sparql) in enumerate(found):
            if len(pairs) >= count:
                return list(pairs.values())
            language = languages[(position + lap) % len(languages)]
            question = paraphrase(meaning, language)
            pairs.setdefault(question, Pair(question, sparql, language, synthetic=True))
    return list(pairs.values())
