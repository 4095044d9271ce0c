"""The short paths between two types, for links that a question leaves vague."""

import re
from collections.abc import Iterator
from functools import lru_cache
from heapq import nsmallest
from itertools import islice, pairwise
from operator import itemgetter
from typing import NamedTuple

from ...kg.profile.partitions import ClassPartition
from ...kg.profile.standard_terms import LABELS
from ...kg.rdf.terms import SKOS, local_name
from ..meaning.paths import NO_PATH, Path, Step, either, inverse
from .sorts import Schema, Sorts

_STEP_COST = 0.4
_SPARSE_COST = 0.33
# Two things that point to the same third, such as its country, are hardly linked by that.
_SIBLING_COST = 1.3
_CO_OCCURRENCE_COST = 0.25
_MAX_STEPS = 4
_BRANCHING = (400, 24, 12, 0)
_KEPT = 40
_MOSTLY, _FEW = 1.3, 0.01
# Beside a count or a bound, this is the number that a node stands for.
_HELD_VALUE = re.compile("value$|amount$", re.IGNORECASE)


class Route(NamedTuple):
    cost: float
    path: Path


def _usual_labels(class_: ClassPartition) -> list[str]:
    used = ((prop, class_.properties.get(prop)) for prop in LABELS)
    return [prop for prop, it in used if it and it.distinct_subjects >= _FEW * class_.entities]


class Paths:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self.junctions = self._junctions()
        self._takers = {
            s: self._find_takers(s) for s in schema.edges if schema.is_shown(s.property)
        }
        self._takers_in_order = sorted(self._takers.items())
        self.naming = lru_cache(20_000)(self._naming)
        self.typicality = lru_cache(50_000)(self._typicality)
        self.between = lru_cache(20_000)(self._between)
        self.held_number = lru_cache(20_000)(self._held_number)
        self._moves = lru_cache(20_000)(self._find_moves)
        self._arrivals = lru_cache(2_000)(self._find_arrivals)
        self._take = lru_cache(100_000)(schema.take)

    def is_single_valued(self, relation: Path) -> bool:
        """Whether the counts prove that a thing reaches one other at most."""
        return not relation.repeats and all(map(self._is_functional, relation.steps))

    def is_mostly_single(self, relation: Path) -> bool:
        """Whether few things reach more than one other."""
        for step in relation.steps:
            used = self._schema.profile.properties.get(step.property)
            starts = used and (used.distinct_objects if step.inverse else used.distinct_subjects)
            if not used or used.triples > _MOSTLY * (starts or 0):
                return False
        return not relation.repeats

    def is_one_to_one(self, relation: Path) -> bool:
        return self.is_single_valued(relation) and self.is_single_valued(inverse(relation))

    def is_named(self, sorts: Sorts) -> bool:
        """Whether things of these sorts have names of their own."""
        return bool(self.naming(sorts))

    def _naming(self, sorts: Sorts) -> Path:
        classes = self._schema.profile.classes
        present = (
            classes[c] for c in self._schema.terms(sorts & self._schema.nodes) if c in classes
        )
        naming = (p for c in present for p in c.naming or _usual_labels(c)[:1])
        return either(map(Path.along, naming))

    def _held_number(self, sorts: Sorts) -> Path:
        """The one number of nodes that only wrap it, such as a price with its currency."""
        if not sorts or sorts & ~self._schema.nodes:
            return NO_PATH
        schema = self._schema
        own = list(islice((step for step in self._steps(sorts) if not step.inverse), 5))
        if len(own) > 4 or any(schema.take(step, sorts) & schema.nodes for step in own):
            return NO_PATH
        numbers = [step for step in own if schema.values_of(step.property) & schema.numbers]
        if len(numbers) > 1:
            numbers = [step for step in numbers if _HELD_VALUE.search(local_name(step.property))]
        owned = any(self._is_functional(step) for step in self._steps(sorts) if step.inverse)
        return Path.of(numbers[0]) if len(numbers) == 1 and owned else NO_PATH

    def quantities(self, sorts: Sorts) -> list[Step]:
        schema = self._schema
        own = (step for step in self._steps(sorts) if not step.inverse)
        return [step for step in own if schema.values_of(step.property) & schema.numbers]

    def keys(self, sorts: Sorts) -> list[Step]:
        """The numbers that no two members share."""
        numbers = self.quantities(sorts)
        return [s for s in numbers if self._is_functional(s) and self._is_functional(s.reversed())]

    def _steps(self, start: Sorts) -> Iterator[Step]:
        return (step for step, (sources, _) in self._takers.items() if sources & start)

    def _typicality(self, step: Step, sorts: Sorts) -> float | None:
        """Of the typed things that take the step, about what share has one of these sorts."""
        schema = self._schema
        if step not in self._takers:
            return None
        counts = self._takers[step][1]
        if step.inverse:
            objects = schema.profile.properties[step.property].object_classes
            counts = [(count, schema.sort_of(iri)) for iri, count in objects.items()]
        typed = [(count, sort) for count, sort in counts if sort & ~schema.untyped]
        if not typed:
            return None
        return max((count for count, sort in typed if sort & sorts), default=0) / max(typed)[0]

    def _is_functional(self, step: Step) -> bool:
        used = self._schema.profile.properties.get(step.property)
        starts = used and (used.distinct_objects if step.inverse else used.distinct_subjects)
        return used is not None and starts == used.triples

    def _between(self, start: Sorts, goal: Sorts) -> tuple[Route, ...]:
        """The cheapest paths first. The search goes one step past the shortest."""
        found: list[tuple[float, tuple[Step, ...]]] = []
        typed = self._schema.nodes & ~self._schema.untyped
        frontier: list[tuple[float, tuple[Step, ...], Sorts, Sorts]] = [(0.0, (), start, start)]
        for depth in range(_MAX_STEPS):
            best = min(found)[0] if found else float("inf")
            longer = []
            for cost, path, here, visited in frontier:
                if cost > best:
                    continue
                moves, arriving = self._moves(here), self._arriving(here, goal)
                back = path[-1].reversed() if path else None
                for step, arrival in arriving.items():
                    if step != back:
                        total = cost + moves[step] + self._turn_cost(path, step, here)
                        found.append((total + arrival, (*path, step)))
                onward = (step for step in moves if step != back)
                for step in islice(onward, _BRANCHING[depth]):
                    if step not in arriving and (new := self._take(step, here) & ~visited & typed):
                        total = cost + moves[step] + self._turn_cost(path, step, here)
                        longer.append((total, (*path, step), new, visited | new))
            frontier = sorted(longer)[: _BRANCHING[1] * 2]
        cheapest = (route for route in nsmallest(_KEPT, found) if not self._widens(route[1]))
        return tuple(Route(cost, Path.of(*path)) for cost, path in cheapest)

    def _widens(self, path: tuple[Step, ...]) -> bool:
        """A broad category includes the narrower ones anyway, so no path need lead up to it."""
        broader = self._schema.profile.broader
        return any(
            broader.get(category.property) == upward.property and category.inverse == upward.inverse
            for pair in pairwise(path)
            for category, upward in [pair[::-1] if pair[0].inverse else pair]
        )

    def _find_arrivals(self, goal: Sorts) -> list[tuple[Step, Sorts, float]]:
        """Each step into the goal, the sorts that get there by it, and what more it costs."""
        # A link that few of the goal's members have, such as being a capital, is a special one.
        return [
            (step.reversed(), self._take(step, goal), cost - _STEP_COST)
            for step, cost in self._moves(goal).items()
        ]

    def _arriving(self, here: Sorts, goal: Sorts) -> dict[Step, float]:
        return {step: cost for step, sources, cost in self._arrivals(goal) if sources & here}

    def _turn_cost(self, path: tuple[Step, ...], step: Step, here: Sorts) -> float:
        if not path or path[-1].inverse == step.inverse:
            return 0.0
        if step.inverse:
            if self._is_functional(step):
                return 0.0
            # Sharing a concept of a thesaurus links nothing.
            return _SIBLING_COST * (1 + 3 * (here == self._schema.sort_of(SKOS + "Concept")))
        if not here & ~self.junctions:
            return -_STEP_COST
        to_nodes = self._take(step.reversed(), self._schema.nodes)
        return _CO_OCCURRENCE_COST if here & to_nodes else 0

    def _find_moves(self, start: Sorts) -> dict[Step, float]:
        """The cost of each step that can be taken, the cheapest first."""
        schema, moves = self._schema, []
        nodes = start & schema.nodes
        whole = max([1, *map(schema.size, schema.terms(nodes))])
        for step, (sources, takers) in self._takers_in_order:
            if sources & start:
                # Roughly, the share of the start's members that can take the step.
                count, sort = takers[0]
                if not sort & start:
                    count = next(count for count, sort in takers if sort & start)
                share = min(1.0, count / whole) * (0.9 if step.inverse else 1.0)
                cost = _STEP_COST + _SPARSE_COST * (1 - share if sources & nodes else 0)
                moves.append((step, cost))
        return dict(sorted(moves, key=itemgetter(1)))

    def _find_takers(self, step: Step) -> tuple[Sorts, list[tuple[int, Sorts]]]:
        """The sorts that can take the step, and how many members of each do, most first."""
        schema, profile = self._schema, self._schema.profile
        sources = schema.sources[step]
        if step.inverse:
            return sources, [(profile.properties[step.property].distinct_objects, sources)]
        counts = (
            (profile.classes[iri].properties[step.property].distinct_subjects, schema.sort_of(iri))
            for iri in schema.terms(sources)
        )
        return sources, sorted(counts, reverse=True)

    def _junctions(self) -> Sorts:
        """Classes that only reify a relation: no name, and two or more links to other things."""
        sorts = 0
        for iri, partition in self._schema.profile.classes.items():
            own = [
                used for prop, used in partition.properties.items() if self._schema.is_shown(prop)
            ]
            links = sum(
                bool(used.object_classes) and used.distinct_subjects >= 0.9 * partition.entities
                for used in own
            )
            if links >= 2 and len(own) <= 2 * links + 1 and not partition.naming:
                sorts |= self._schema.sort_of(iri)
        return sorts
