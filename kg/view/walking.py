"""Following routes through a graph in memory."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyoxigraph as ox

from ..rdf.terms import OWL, RDF_TYPE, Iri, Term
from ..rdf.triple_table import Numbers, TripleTable, distinct, stored_literal
from .definitions import (
    IN_LANGUAGE,
    IS_IRI,
    IS_ONE_OF,
    IS_REPRESENTATIVE,
    STARTS_WITH,
    Condition,
    Hop,
    Route,
)

_SHIFT = 32
_DEEPEST = 200
# A closure or a join with more pairs than this is not worked out.
PAIR_LIMIT = 5_000_000


class TooManyPairsError(Exception):
    pass


class Pairs(NamedTuple):
    """Links between terms by their numbers, sorted by start, and each once."""

    starts: Numbers
    ends: Numbers

    @classmethod
    def of(cls, starts: Numbers, ends: Numbers) -> "Pairs":
        keys = distinct(starts << _SHIFT | ends)
        return cls(keys >> _SHIFT, keys & (1 << _SHIFT) - 1)

    @property
    def size(self) -> int:
        return len(self.starts)

    @property
    def keys(self) -> Numbers:
        return self.starts << _SHIFT | self.ends

    def turned(self) -> "Pairs":
        return Pairs.of(self.ends, self.starts)

    def kept(self, mask: np.ndarray) -> "Pairs":
        return Pairs(self.starts[mask], self.ends[mask])

    def from_(self, nodes: Numbers) -> "Pairs":
        return self.kept(np.isin(self.starts, nodes))

    def then(self, other: "Pairs") -> "Pairs":
        first = np.searchsorted(other.starts, self.ends)
        sizes = np.searchsorted(other.starts, self.ends, "right") - first
        if sizes.sum() > PAIR_LIMIT:
            raise TooManyPairsError
        rows = np.repeat(np.arange(self.size), sizes)
        within = np.arange(len(rows)) - (np.cumsum(sizes) - sizes)[rows]
        return Pairs.of(self.starts[rows], other.ends[first[rows] + within])

    def then_any(self, step: "Pairs") -> tuple["Pairs", int]:
        """On along `step` any number of times, and the most steps that this took."""
        found, fresh, depth = self, self, 0
        while depth < _DEEPEST:
            further = fresh.then(step)
            fresh = further.kept(~np.isin(further.keys, found.keys, assume_unique=True))
            if not fresh.size:
                break
            found, depth = merged([found, fresh]), depth + 1
            if found.size > PAIR_LIMIT:
                raise TooManyPairsError
        return found, depth

    def longest_chain(self) -> int:
        """The most steps that one node needs to reach another."""
        try:
            return self.then_any(self)[1] + 1
        except TooManyPairsError:
            return _DEEPEST


NO_PAIRS = Pairs(np.zeros(0, np.int64), np.zeros(0, np.int64))


def merged(parts: Iterable[Pairs]) -> Pairs:
    filled = [part for part in parts if part.size]
    if len(filled) < 2:
        return filled[0] if filled else NO_PAIRS
    return Pairs.of(*(np.concatenate(side) for side in zip(*filled, strict=True)))


class Walker:
    def __init__(self, table: TripleTable) -> None:
        self._table = table
        self._steps: dict[tuple[str, bool, bool], Pairs] = {}

    def pairs(self, routes: Iterable[Route]) -> Pairs:
        """A route's formula is not applied."""
        return merged(map(self._follow, routes))

    def _follow(self, route: Route) -> Pairs:
        found: Pairs | None = None
        for at, hop in enumerate(route.hops):
            if found is None and (hop.repeated or not hop.property):
                nodes = self._possible_starts(route.hops[at:])
                found = Pairs(nodes, nodes)
            if hop.property:
                step = self._step(hop)
                if found is None:
                    found = step
                else:
                    found = found.then_any(step)[0] if hop.repeated else found.then(step)
            assert found is not None
            for condition in hop.conditions:
                found = found.kept(self._meets(found.ends, condition))
            if not found.size:
                break
        return found or NO_PAIRS

    def _possible_starts(self, hops: tuple[Hop, ...]) -> Numbers:
        """Enough nodes to start from, for a route whose first hop may stay in place."""
        nodes = [NO_PAIRS.starts]
        for hop in hops:
            if hop.property:
                nodes.append(self._step(hop).starts)
                if not hop.repeated:
                    break
            nodes += [self._table.of(c.property)[0] for c in hop.conditions if not c.negated]
        return distinct(np.concatenate(nodes))

    def _step(self, hop: Hop) -> Pairs:
        key = hop.property, hop.inverse, hop.both_ways
        if key not in self._steps:
            forward = Pairs(*self._table.of(hop.property))
            if hop.both_ways:
                self._steps[key] = merged([forward, forward.turned()])
            else:
                self._steps[key] = forward.turned() if hop.inverse else forward
        return self._steps[key]

    def _meets(self, nodes: Numbers, condition: Condition) -> np.ndarray:
        terms = self._table.terms
        if condition.property == IS_IRI:
            return np.array([type(terms[n]) is ox.NamedNode for n in nodes.tolist()], bool)
        if condition.property == STARTS_WITH:
            start = condition.values[0].value
            return np.array([terms[n].value.startswith(start) for n in nodes.tolist()], bool)
        if condition.property == IS_ONE_OF:
            return np.isin(nodes, [*map(self._number, condition.values)], invert=condition.negated)
        if condition.property == IN_LANGUAGE:
            tags = (getattr(terms[n], "language", None) or "" for n in nodes.tolist())
            return np.array([it.split("-")[0] == condition.values[0].value for it in tags], bool)
        if condition.property == IS_REPRESENTATIVE:
            return ~np.isin(nodes, self.aliases.starts)
        subjects, objects = self._table.of(condition.property)
        if condition.values:
            subjects = subjects[np.isin(objects, list(map(self._number, condition.values)))]
        return np.isin(nodes, subjects, invert=condition.negated)

    def _number(self, term: Term) -> int:
        number = self._table.number(term.value if isinstance(term, Iri) else stored_literal(term))
        return -1 if number is None else number

    @cached_property
    def aliases(self) -> Pairs:
        """From each typed node to the typed nodes with an earlier IRI that are the same."""
        same = self._step(Hop(OWL + "sameAs", both_ways=True))
        typed, iris = self._table.of(RDF_TYPE)[0], self._table.iris
        found = same.from_(typed).then_any(same)[0]
        found = found.kept(np.isin(found.ends, typed))
        rows = zip(found.starts.tolist(), found.ends.tolist(), strict=True)
        earlier = [a in iris and b in iris and iris[b] < iris[a] for a, b in rows]
        return found.kept(np.array(earlier, bool))
