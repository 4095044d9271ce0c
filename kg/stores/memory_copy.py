"""A small store is copied into memory, where its queries run several times as fast."""

import time
from collections.abc import Callable, Iterator
from itertools import islice

from pyoxigraph import DefaultGraph, NamedNode, Quad, Store

# A copy takes about 400 bytes for each.
_MOST_QUADS = 200_000
_QUADS_AT_ONCE = 250
# The processor time that queries must have taken before a copy is worth starting.
_WORTH_A_COPY = 0.03


class CopiedStore:
    """The copy is made between queries, and gives rows in the order that the disk does."""

    def __init__(self, on_disk: Store) -> None:
        self.current = on_disk
        self._steps = self._copying(on_disk)
        self._spent = 0.0

    def go_on(self, last_query_seconds: float, is_idle: Callable[[], bool]) -> None:
        """Copy for as long as the last query took, and then until the next one comes."""
        self._spent += last_query_seconds
        if self._spent > _WORTH_A_COPY:
            until = time.process_time() + last_query_seconds
            for _ in self._steps:
                if time.process_time() > until and not is_idle():
                    break

    def _copying(self, on_disk: Store) -> Iterator[None]:
        predicates, size = set[NamedNode](), 0
        for batch in _batches(iter(on_disk)):
            predicates.update(quad.predicate for quad in batch)
            if (size := size + len(batch)) > _MOST_QUADS:
                return
            yield
        copy = Store()
        for graph in (DefaultGraph(), *on_disk.named_graphs()):
            copy.add_graph(graph)
        for predicate in sorted(predicates, key=str):
            quads: list[Quad] = []
            for batch in _batches(on_disk.quads_for_pattern(None, predicate, None)):
                quads += batch
                yield
            # In memory, the quad that was added last is found first.
            for batch in _batches(reversed(quads)):
                copy.extend(batch)
                yield
        self.current = copy


def _batches(quads: Iterator[Quad]) -> Iterator[list[Quad]]:
    return iter(lambda: list(islice(quads, _QUADS_AT_ONCE)), [])
