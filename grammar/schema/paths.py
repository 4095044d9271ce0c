"""The short paths between two types, for links that a question leaves vague."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ...kg.vocabulary import LABELS
from ..meaning import Path, Relation, Step
from .sorts import Schema, Sorts, is_builtin

_STEP_COST = 0.4
_SPARSE_COST = 0.33
# Two things that point to the same third, such as its country, are hardly linked by that.
_SIBLING_COST = 1.3
_CO_OCCURRENCE_COST = 0.25
_MAX_STEPS = 4
_BRANCHING = (400, 24, 12, 8)
_KEPT = 40


class Route(NamedTuple):
    cost: float
    path: Path


class _Move(NamedTuple):
    cost: float
    step: Step
    reached: Sorts


class Paths:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self.junctions = self._junctions()
        self.between = lru_cache(20_000)(self._between)
        self.held_number = lru_cache(20_000)(self._held_number)
        self._moves = lru_cache(20_000)(self._find_moves)

    def is_single_valued(self, relation: Relation) -> bool:
        """Whether the counts prove that a thing reaches one other at most."""
        return all(self._is_functional(step) for path in relation for step in path)

    def is_named(self, sorts: Sorts) -> bool:
        """Whether things of these sorts have names of their own."""
        return bool(self.naming(sorts))

    def naming(self, sorts: Sorts) -> Relation:
        classes = self._schema.profile.classes
        present = (
            classes[c] for c in self._schema.terms(sorts & self._schema.nodes) if c in classes
        )
        naming = (
            p for c in present for p in c.naming or [p for p in LABELS if p in c.properties][:1]
        )
        return tuple(dict.fromkeys((Step(p),) for p in naming))

    def _held_number(self, sorts: Sorts) -> Relation:
        """The one number of nodes that only wrap it, such as a price with its currency."""
        if not sorts or sorts & ~self._schema.nodes:
            return ()
        own = [move for move in self._moves(sorts) if not move.step.inverse]
        numbers = [move.step for move in own if move.reached & self._schema.numbers]
        wraps = len(own) <= 3 and not any(move.reached & self._schema.nodes for move in own)
        owned = any(self._is_functional(m.step) for m in self._moves(sorts) if m.step.inverse)
        return ((numbers[0],),) if len(numbers) == 1 and wraps and owned else ()

    def quantities(self, sorts: Sorts) -> list[Step]:
        return [m.step for m in self._moves(sorts) if m.reached & self._schema.numbers]

    def _is_functional(self, step: Step) -> bool:
        used = self._schema.profile.properties.get(step.property)
        starts = used and (used.distinct_objects if step.inverse else used.distinct_subjects)
        return used is not None and starts == used.triples

    def _between(self, start: Sorts, goal: Sorts) -> tuple[Route, ...]:
        """The cheapest paths first. The search goes one step past the shortest."""
        found: list[Route] = []
        frontier: list[tuple[float, Path, Sorts, Sorts]] = [(0.0, (), start, start)]
        # A link that few of the goal's members have, such as being a capital, is a special one.
        arrivals = {m.step.reversed(): m.cost - _STEP_COST for m in self._moves(goal)}
        for depth in range(_MAX_STEPS):
            best = min(found).cost if found else float("inf")
            longer = []
            for cost, path, here, visited in frontier:
                if cost > best:
                    continue
                for rank, move in enumerate(self._onward(path, here)):
                    total = cost + move.cost + self._turn_cost(path, move.step, here)
                    extended = (*path, move.step)
                    if move.reached & goal and move.step in arrivals:
                        found.append(Route(total + arrivals[move.step], extended))
                    elif rank < _BRANCHING[depth] and (new := move.reached & ~visited):
                        if new := new & self._schema.nodes & ~self._schema.untyped:
                            longer.append((total, extended, new, visited | new))
            frontier = sorted(longer)[: _BRANCHING[1] * 2]
        return tuple(sorted(found)[:_KEPT])

    def _onward(self, path: Path, here: Sorts) -> Iterator[_Move]:
        back = path[-1].reversed() if path else None
        return (move for move in self._moves(here) if move.step != back)

    def _turn_cost(self, path: Path, step: Step, here: Sorts) -> float:
        if not path or path[-1].inverse == step.inverse:
            return 0.0
        if step.inverse:
            return 0.0 if self._is_functional(step) else _SIBLING_COST
        if not here & ~self.junctions:
            return -_STEP_COST
        return (
            _CO_OCCURRENCE_COST if self._schema.follow(((step,),), here) & self._schema.nodes else 0
        )

    def _find_moves(self, start: Sorts) -> list[_Move]:
        moves = []
        for step, targets in self._schema.edges.items():
            sources = sum(sort for sort in targets if sort & start)
            if sources and not is_builtin(step.property):
                cost = _STEP_COST + _SPARSE_COST * (1 - self._coverage(step, sources, start))
                moves.append(_Move(cost, step, self._schema.follow(((step,),), sources)))
        return sorted(moves)

    def _coverage(self, step: Step, sources: Sorts, start: Sorts) -> float:
        """Roughly, the share of the start's members that can take the step."""
        schema = self._schema
        if not sources & schema.nodes:
            return 1.0
        whole = max(1, *(schema.size(iri) for iri in schema.terms(start & schema.nodes)))
        if step.inverse:
            return min(1.0, schema.profile.properties[step.property].distinct_objects / whole) * 0.9
        partitions = (schema.profile.classes[iri] for iri in schema.terms(sources))
        return min(
            1.0, max(p.properties[step.property].distinct_subjects for p in partitions) / whole
        )

    def _junctions(self) -> Sorts:
        """Classes that only reify a relation: no name, and two or more links to other things."""
        sorts = 0
        for iri, partition in self._schema.profile.classes.items():
            own = [used for prop, used in partition.properties.items() if not is_builtin(prop)]
            links = sum(bool(used.object_classes) for used in own)
            if links >= 2 and len(own) <= 2 * links + 1 and not partition.naming:
                sorts |= self._schema.sort_of(iri)
        return sorts
