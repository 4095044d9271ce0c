"""Types for pruning. A sort is a class, or the literal values of one property.

A phrase's type is the set of sorts that its members may have, held as the bits of an integer.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from ...kg.profile.partitions import UNTYPED, Profile
from ...kg.rdf.terms import RDF_TYPE
from ...kg.view.view import View
from ...kg.view.view import is_builtin as is_builtin
from ...kg.view.vocabulary import has_role
from ..meaning.nodes import IsA, Where
from ..meaning.paths import Check, Path, Repeat, Step, inverse
from .hierarchy import Hierarchy
from .values import ValueKind, ValueType, value_type

Sorts = int
_CACHE_SIZE = 50_000
_SPRAWLING_PROPERTIES = 300
_LEAST_MIXED_PROPERTIES = 10
_LARGE_CLASS = 20_000
_OUTNUMBERED = 20
# Published data has slips: a few members lack their wider class, or have a term of another's.
_NEARLY_ALL, _STRAY_SHARE, _MOST_STRAYS = 0.9, 0.005, 5


def _has_gaps_in_types(view: View) -> bool:
    """Whether many properties lead to things of some class, and to things of none as well."""
    links = [
        used for iri, used in view.properties.items() if used.object_classes and view.is_shown(iri)
    ]
    mixed = sum(0.1 < used.object_classes.get(UNTYPED, 0) / used.triples < 1 for used in links)
    return mixed >= max(_LEAST_MIXED_PROPERTIES, 0.1 * len(links))


def _are_strays(some: int, whole: int) -> bool:
    return some <= min(_MOST_STRAYS, _STRAY_SHARE * whole)


class Schema:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile = View.of(profile)
        self.is_shown = profile.is_shown
        # As in an encyclopedia: so many properties that some path joins any two types.
        self.is_sprawling = sum(map(profile.is_shown, profile.properties)) > _SPRAWLING_PROPERTIES
        # Whether a thing with no class may well be of one, as in a part of an encyclopedia.
        self.has_gaps_in_types = _has_gaps_in_types(profile)
        hierarchy = Hierarchy(profile)
        self.descendants = hierarchy.descendants
        # Only where the types are complete is "none" the answer for a class with no members.
        is_complete = not (self.has_gaps_in_types or profile.sampled)
        self.empty_classes = hierarchy.empty_classes() if is_complete else []
        classes = sorted({UNTYPED, *profile.classes, *self.empty_classes})
        valued = sorted(p for p, used in profile.properties.items() if used.datatypes)
        self._terms = classes + valued
        self._class_bit = {iri: 1 << i for i, iri in enumerate(classes)}
        self._value_bit = {iri: 1 << i for i, iri in enumerate(valued, len(classes))}
        self.value_types: dict[str, ValueType] = {p: value_type(profile, p) for p in valued}
        for prop in profile.codes & self.value_types.keys():
            # As numbers, the codes "1971.10" and "1971.1" would be one.
            if not self.value_types[prop].is_numeric:
                self.value_types[prop] = replace(self.value_types[prop], kind=ValueKind.TEXT)
        self.untyped = self._class_bit[UNTYPED]
        self.nodes = (1 << len(classes)) - 1
        self.anything = (1 << len(self._terms)) - 1
        # A graph with no numbers still has counts, which get a sort that stands for no term.
        self.numbers = self._of_kind(ValueKind.NUMBER) or 1 << len(self._terms)
        self.years = self._of_kind(ValueKind.YEAR)
        self.dates = self._of_kind(ValueKind.DATE)
        self.texts = self._of_kind(ValueKind.TEXT)
        self.times = self.years | self.dates
        self.durations = self._of_kind(ValueKind.DURATION)
        self.flags = self._of_kind(ValueKind.BOOLEAN)
        self.ordered = self.numbers | self.times | self.durations
        self.edges = self._edges()
        self.sources = {step: sum(targets) for step, targets in self.edges.items()}
        self.upward = [step for step in map(Step._make, profile.upward) if step in self.edges]
        shown = filter(self.is_shown, profile.properties if profile.chained else ())
        self.to_parts = [
            Step(prop, has_role(prop, "part_of"))
            for prop in shown
            if has_role(prop, "part_of") or has_role(prop, "has_part")
        ]
        self.is_stray = lru_cache(_CACHE_SIZE)(self._is_stray)
        self.is_outnumbered = lru_cache(_CACHE_SIZE)(self._is_outnumbered)
        self.follow = lru_cache(_CACHE_SIZE)(self._follow)
        self.domain = lru_cache(_CACHE_SIZE)(self._domain)
        self.members = lru_cache(_CACHE_SIZE)(self._members)
        self.of_entity = lru_cache(_CACHE_SIZE)(self._of_entity)
        self.stated_classes = lru_cache(_CACHE_SIZE)(self._stated_classes)

    def values_of(self, prop: str) -> Sorts:
        return self._value_bit.get(prop, 0)

    def sort_of(self, iri: str) -> Sorts:
        return self._class_bit.get(iri, 0)

    def terms(self, sorts: Sorts) -> Iterator[str]:
        """The classes and properties that the sorts stand for."""
        sorts &= self.anything
        while sorts:
            lowest = sorts & -sorts
            yield self._terms[lowest.bit_length() - 1]
            sorts ^= lowest

    def range(self, relation: Path) -> Sorts:
        return self.follow(relation, self.anything)

    def members_of_any(self, classes: Iterable[str]) -> Sorts:
        sorts = 0
        for iri in classes:
            sorts |= self.members(iri)
        return sorts

    def size(self, iri: str) -> int:
        partition = self.profile.classes.get(iri)
        return partition.entities if partition else 0

    def includes(self, outer: str, inner: str) -> bool:
        """Whether the data states `outer` for every member of `inner`."""
        partition = self.profile.classes.get(inner)
        return partition is not None and partition.overlaps.get(outer, 0) >= partition.entities > 0

    def owns(self, iri: str, step: Step) -> bool:
        """Whether the class is large, and the counts prove that only its members take the step."""
        return self.outsiders(iri, step) == 0

    def outsiders(self, iri: str, step: Step) -> int | None:
        """How often the step is taken from outside a large class. None if the counts do not say."""
        partition, used = self.profile.classes.get(iri), self.profile.properties.get(step.property)
        if not (partition and used) or self.profile.sampled or partition.entities < _LARGE_CLASS:
            return None
        if step.inverse:
            return used.triples - used.object_classes.get(iri, 0)
        own = partition.properties.get(step.property)
        return used.triples - own.triples if own else None

    def _stated_classes(self, iri: str) -> tuple[str, ...]:
        """The class, and those of its subclasses whose members do not state it themselves."""
        below = [c for c in self.descendants(iri)[1:] if self.size(c) and not self.includes(iri, c)]
        return (iri, *sorted(below)) if self.size(iri) or not below else tuple(sorted(below))

    def _members(self, iri: str) -> Sorts:
        """A wider class is left out, or all its other subclasses would seem to fit too."""
        sorts = 0
        for member in self.descendants(iri):
            if (partition := self.profile.classes.get(member)) is None:
                continue
            sorts |= self.sort_of(member)
            for other, shared in partition.overlaps.items():
                if _are_strays(shared, min(partition.entities, self.size(other))):
                    continue
                # Where types are stated unevenly, few classes include another without exception.
                doubtful = self.has_gaps_in_types and not self.is_wider(member, other)
                if not doubtful and not self.is_wider(other, member):
                    sorts |= self.sort_of(other)
        return sorts or self.sort_of(iri) or (self.nodes if self.profile.sampled else 0)

    def _of_entity(self, classes: frozenset[str]) -> Sorts:
        sorts = 0
        classes -= self.profile.plumbing
        for iri in classes:
            if not any(self.is_wider(iri, other) for other in classes):
                sorts |= self.sort_of(iri)
        return sorts or self.untyped

    def is_wider(self, outer: str, inner: str) -> bool:
        partition = self.profile.classes.get(inner)
        shared = partition.overlaps.get(outer, 0) if partition else 0
        return self.size(outer) > self.size(inner) > 0 and shared >= _NEARLY_ALL * self.size(inner)

    def _is_stray(self, step: Step, sorts: Sorts) -> bool:
        """Whether so few of these things have the property that it is a slip in the data."""
        if step.inverse or self.profile.sampled:
            return False
        classes = (self.profile.classes[c] for c in self.terms(sorts & self.sources.get(step, 0)))
        return all(
            _are_strays(it.properties[step.property].distinct_subjects, it.entities)
            for it in classes
        ) and bool(sorts & self.sources.get(step, 0))

    def _is_outnumbered(self, step: Step, start: Sorts, end: Sorts) -> bool:
        """Whether such things are linked by another hierarchy, and by this one only by mistake."""
        if step.inverse:
            return self._is_outnumbered(step.reversed(), end, start)
        rivals = [other for other in self.upward if not other.inverse]
        if step not in rivals or len(rivals) < 2:
            return False
        links = {other: self._links(other.property, start, end) for other in rivals}
        return _OUTNUMBERED * links[step] < max(links.values())

    def _links(self, prop: str, start: Sorts, end: Sorts) -> int:
        sources = self.terms(start & self.sources[Step(prop)])
        used = (self.profile.classes[iri].properties[prop].object_classes for iri in sources)
        return max(
            (n for it in used for iri, n in it.items() if self.sort_of(iri) & end), default=0
        )

    def nests(self, step: Step) -> bool:
        """Whether the step leads up or down a hierarchy."""
        return step in self.upward or step.reversed() in self.upward

    def _follow(self, relation: Path, start: Sorts) -> Sorts:
        reached = 0
        for legs in relation.sequences:
            sorts = start
            for leg in legs:
                sorts = self.take(leg, sorts) if isinstance(leg, Step) else self._pass(leg, sorts)
            reached |= sorts
        return reached

    def _pass(self, leg: Repeat | Check, start: Sorts) -> Sorts:
        if isinstance(leg, Repeat):
            if not all(self.profile.can_repeat(step.property) for step in leg.path.steps):
                return 0
            reached = self.follow(leg.path, start)
            while more := self.follow(leg.path, reached) & ~reached:
                reached |= more
            return reached
        for condition in leg.things.conditions if isinstance(leg, Where) else ():
            if isinstance(condition, IsA):
                start = start & self.members_of_any(condition.classes) or start
        return start

    def _domain(self, relation: Path) -> Sorts:
        return self.range(inverse(relation))

    def take(self, step: Step, start: Sorts) -> Sorts:
        if step not in self.edges:
            unseen = self.nodes if step.inverse else self.anything
            return unseen if start and self.profile.sampled else 0
        sources = start & self.sources[step]
        if sources == self.sources[step]:
            return self.sources[step.reversed()]
        reached, targets = 0, self.edges[step]
        while sources:
            lowest = sources & -sources
            reached |= targets[lowest]
            sources ^= lowest
        return reached

    def _of_kind(self, kind: ValueKind) -> Sorts:
        return sum(bit for p, bit in self._value_bit.items() if self.value_types[p].kind is kind)

    def _is_measure(self, prop: str) -> bool:
        """A property of numbers or dates stays one, though a few of its values are stray IRIs."""
        used = self.profile.properties[prop]
        mostly = sum(used.datatypes.values()) > 0.8 * used.triples
        return mostly and bool(self.values_of(prop) & self.ordered)

    def _edges(self) -> dict[Step, dict[Sorts, Sorts]]:
        edges: dict[Step, dict[Sorts, Sorts]] = defaultdict(lambda: defaultdict(int))
        for iri, partition in self.profile.classes.items():
            subject = self._class_bit[iri]
            for prop, used in partition.properties.items():
                if prop == RDF_TYPE:
                    continue
                objects = [self.sort_of(c) or self.untyped for c in used.object_classes]
                if used.datatypes:
                    objects.append(self.values_of(prop))
                if self._is_measure(prop):
                    objects = [self.values_of(prop)]
                for sort in objects:
                    edges[Step(prop)][subject] |= sort
                    edges[Step(prop, True)][sort] |= subject
        return {step: dict(targets) for step, targets in edges.items()}
