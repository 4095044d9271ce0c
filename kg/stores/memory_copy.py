"""A small store is copied into memory, where probes run several times as fast."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice

from pyoxigraph import DefaultGraph, NamedNode, Quad, Store

# A copy takes about 400 bytes for each.
_MOST_QUADS = 200_000
# In memory, a look-up passes all of a subject's quads. A join on the values of a subject that has
# thousands is then slower than on disk. This bounds the sum of the subjects' sizes squared.
_MOST_STEPS = 10_000_000
_QUADS_AT_ONCE = 250
# A copy takes up to some seconds, which a few quick probes are not worth.
_COPYING_A_PROBED_SECOND = 3


class CopiedStore:
    """The copy is made between queries.

    Where a pattern names its predicate, it gives rows in the order that the disk does.
    """

    def __init__(self, on_disk: Store) -> None:
        self.on_disk = self.quickest = on_disk
        self._steps = self._copying(on_disk)
        self._credit = 0.0

    def go_on(self, probed_seconds: float, is_idle: Callable[[], bool]) -> None:
        """Copy until the next query comes, or the time that probes have earned is spent."""
        until = time.process_time() + self._credit + _COPYING_A_PROBED_SECOND * probed_seconds
        while time.process_time() < until and is_idle() and next(self._steps, False):
            pass
        self._credit = until - time.process_time()

    def _copying(self, on_disk: Store) -> Iterator[bool]:
        predicates, subjects, size = set[NamedNode](), Counter[object](), 0
        for batch in _batches(iter(on_disk)):
            predicates.update(quad.predicate for quad in batch)
            subjects.update(quad.subject for quad in batch)
            if (size := size + len(batch)) > _MOST_QUADS:
                return
            yield True
        if sum(count**2 for count in subjects.values()) > _MOST_STEPS:
            return
        copy = Store()
        for graph in (DefaultGraph(), *on_disk.named_graphs()):
            copy.add_graph(graph)
        for predicate in sorted(predicates, key=str):
            quads: list[Quad] = []
            for batch in _batches(on_disk.quads_for_pattern(None, predicate, None)):
                quads += batch
                yield True
            # In memory, the quad that was added last is found first.
            for batch in _batches(reversed(quads)):
                copy.bulk_extend(batch)
                yield True
        self.quickest = copy


def _batches(quads: Iterator[Quad]) -> Iterator[list[Quad]]:
    return iter(lambda: list(islice(quads, _QUADS_AT_ONCE)), [])
