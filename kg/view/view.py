"""The view of one graph: its profile, with the terms that were derived and those they replace."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, fields
from typing import Any, NamedTuple

from ..profile.partitions import UNTYPED, Profile
from ..rdf.terms import OWL, RDF, RDF_TYPE, RDFS, SKOS, local_name
from .definitions import (
    Definition,
    Route,
    Routes,
    along,
    backwards,
    definition_from_json,
    joined,
    routes_from_json,
)
from .patterns import PatternWriter, PlainSpeller

VIEW = "urn:lexygen:view:"
# After a property's IRI: its values as the graph has them, and not as they are compared.
AS_STORED = "#as-stored"
_DEEPEST = 20
_BY_TERM = ("classes", "properties", "descriptions", "samples")


class Shortcut(NamedTuple):
    """Words for a path of the view. Unlike a derived property, it leaves its nodes open to
    conditions, as in "the population in 1990"."""

    # The term whose description holds the words.
    name: str
    # Each a property, and whether it is taken backwards.
    steps: tuple[tuple[str, bool], ...]


class Qualification(NamedTuple):
    """The statements that say more about a property's links, such as a membership's type."""

    to_subject: Routes
    to_object: Routes
    qualifiers: tuple[str, ...]
    # If statements are dated: the two steps from subject to object through one, and the
    # qualifiers for its time, its start and its end, each of which may be empty.
    steps: tuple[tuple[str, bool], ...] = ()
    times: tuple[str, ...] = ()

    @classmethod
    def from_json(cls, data: list[Any]) -> "Qualification":
        start, end, qualifiers, steps, times = data
        routes = routes_from_json(start), routes_from_json(end)
        return cls(*routes, tuple(qualifiers), tuple(map(tuple, steps)), tuple(times))


@dataclass
class View(Profile):
    # Derived terms, and terms of the graph that mean more here than their own triples.
    definitions: dict[str, Definition] = field(default_factory=dict)
    # For a property whose values are made comparable: the routes to them as the graph has them.
    as_stored: dict[str, Routes] = field(default_factory=dict)
    # For a property whose values are IRIs of years: the year of each. Empty for a sampled graph.
    years: dict[str, dict[str, int]] = field(default_factory=dict)
    shortcuts: list[Shortcut] = field(default_factory=list)
    # Terms of the graph that derived ones replace.
    plumbing: set[str] = field(default_factory=set)
    # Terms that are about the data and not its subject. They answer only when named.
    bookkeeping: set[str] = field(default_factory=set)
    # Properties that repeat what others say. They too answer only when named.
    redundant: set[str] = field(default_factory=set)
    # For a property whose values are categories: the property that leads to a broader one.
    broader: dict[str, str] = field(default_factory=dict)
    # The steps that lead up a hierarchy: each a property, and whether it is taken backwards.
    upward: list[tuple[str, bool]] = field(default_factory=list)
    # Properties that lead from a collection to what is in it.
    listing: set[str] = field(default_factory=set)
    # Properties whose effect is passed on, as air is from a fan through a duct to a room.
    chained: set[str] = field(default_factory=set)
    # The properties that say what a term means, the best first.
    defining: list[str] = field(default_factory=list)
    # Properties that hold both ways, though the graph may describe only one of the two things.
    mutual: set[str] = field(default_factory=set)
    # Properties that hold along their chains as well.
    transitive: set[str] = field(default_factory=set)
    # The measures of observations, each with its dimensions.
    measures: dict[str, list[str]] = field(default_factory=dict)
    # For a measure: dimensions that say the same, as a sensor and its station do.
    parallel: dict[str, list[str]] = field(default_factory=dict)
    # The measures that may be added up, as amounts may and rates may not.
    additive: set[str] = field(default_factory=set)
    # The measures of order lines, which are added up over any time.
    sales: set[str] = field(default_factory=set)
    # For a measure and a dimension: the values that are totals of others, and the total of all.
    totals: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    grand_totals: dict[str, dict[str, str]] = field(default_factory=dict)
    # For a measure and a dimension: the few values outside its hierarchy, mostly aggregates.
    unplaced: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    qualifications: dict[str, Qualification] = field(default_factory=dict)
    # Properties whose values are codes, which a question may give though they are numbers.
    codes: set[str] = field(default_factory=set)
    # The property that leads from a class to its parent, if the graph itself states any.
    superclass: str = ""
    # Whether the graph itself states every parent of a class, so that a query can follow them.
    states_hierarchy: bool = False
    # Classes whose members have nothing to be called by.
    nameless: set[str] = field(default_factory=set)
    # What was found, each with the terms that came of it.
    idioms: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def of(cls, profile: Profile) -> "View":
        """The profile as a view. One that is no view yet gets no derived terms."""
        if isinstance(profile, View):
            return profile
        return cls(**{each.name: getattr(profile, each.name) for each in fields(Profile)})

    def is_shown(self, iri: str) -> bool:
        """Whether the term is part of what the graph is about."""
        hidden = iri in self.plumbing or iri in self.bookkeeping or iri in self.redundant
        return not (hidden or is_builtin(iri))

    def main_classes(self) -> list[str]:
        """The classes that a visitor would ask about; those that the graph says most of first."""

        def weight(iri: str) -> float:
            used = self.classes[iri].properties
            links = sum(p.triples**0.25 for prop, p in used.items() if self.is_shown(prop))
            # Nodes with no names, such as memberships, mostly join the things that have them.
            is_minor = iri in self.nameless and self.additive.isdisjoint(used)
            class_ = self.classes[iri]
            # Beside a museum's objects, its artists say more than its sculptures do.
            is_minor |= iri in self.definitions and any(
                shared == class_.entities < self.classes[other].entities and self.is_shown(other)
                for other, shared in class_.overlaps.items()
                if other in self.classes and "w3.org/" not in other
            )
            # So do a thesaurus's places and people, beside the concepts that they all are.
            own = (n for c, n in class_.overlaps.items() if c not in self.definitions)
            is_minor |= iri == SKOS + "Concept" and 2 * sum(own) > class_.entities
            return float(links + self.classes[iri].entities ** 0.25) * (0.4 if is_minor else 1)

        shown = (iri for iri, class_ in self.classes.items() if class_.entities)
        main: dict[str, int] = {}
        for iri in sorted(
            filter(self.is_shown, shown), key=lambda iri: (-weight(iri), "w3.org/" in iri, iri)
        ):
            class_ = self.classes[iri]
            # Of two classes with the same members, one will do.
            twins = (c for c, n in class_.overlaps.items() if c in main and n == class_.entities)
            name = local_name(iri)
            if not any(main[c] == class_.entities or local_name(c) == name for c in twins):
                main[iri] = class_.entities
        return list(main)

    def routes(self, prop: str) -> Routes:
        if prop.endswith(AS_STORED):
            return self.as_stored[prop.removesuffix(AS_STORED)]
        definition = self.definitions.get(prop)
        return definition.routes if definition and not definition.is_class else (along(prop),)

    def along(self, steps: Iterable[tuple[str, bool]]) -> Routes:
        """The routes for properties in sequence, each of which may be taken backwards."""
        routes: Routes = (Route(()),)
        for prop, inverse in steps:
            routes = joined(routes, backwards(self.routes(prop)) if inverse else self.routes(prop))
        return routes

    def can_repeat(self, prop: str) -> bool:
        """False if the property's chains are too long to write out."""
        return prop not in self.definitions or self.definitions[prop].depth <= _DEEPEST

    def membership(self, iri: str) -> Definition:
        definition = self.definitions.get(iri)
        if definition and definition.is_class:
            return definition
        return Definition((along(RDF_TYPE),), True, iri)

    def sparql(
        self, iri: str, start: str, end: str | None = None, *, short: bool = True, stem: str = ""
    ) -> str:
        """The pattern for a property or, with no `end`, for a class. `short` uses the prefixes.

        Its own variables start with `stem`, which must differ between the patterns of one query.
        """
        stem = stem or (f"{start[1:]}_via" if start.startswith("?") else "via")
        writer = PatternWriter(PlainSpeller(self.prefixes if short else {}, stem))
        if end is None:
            lines = writer.member(self.membership(iri), start)
        else:
            lines = writer.link(self.routes(iri), start, end)
        return " ".join(map(str.strip, lines))

    def changes_to_json(self, profile: Profile) -> str:
        """What the view adds to the graph's own profile."""
        changed = Profile(prefixes=self.prefixes)
        for name in _BY_TERM:
            own = getattr(profile, name)
            items = getattr(self, name).items()
            setattr(changed, name, {iri: it for iri, it in items if it != own.get(iri)})
        added = {
            each.name: getattr(self, each.name) for each in fields(self)[len(fields(Profile)) :]
        }
        return f"{changed.to_json()}\n{json.dumps(added, default=_plain)}\n"

    @classmethod
    def with_changes(cls, profile: Profile, text: str) -> "View":
        first, second = text.splitlines()
        view, changed, added = cls.of(profile), Profile.from_json(first), json.loads(second)
        for name in (*_BY_TERM, "prefixes"):
            setattr(view, name, getattr(profile, name) | getattr(changed, name))
        vars(view).update(added)
        view.definitions = {i: definition_from_json(d) for i, d in added["definitions"].items()}
        view.as_stored = {i: routes_from_json(d) for i, d in added["as_stored"].items()}
        view.shortcuts = [
            Shortcut(name, tuple(map(tuple, steps))) for name, steps in added["shortcuts"]
        ]
        view.upward = list(map(tuple, added["upward"]))
        view.qualifications = {
            iri: Qualification.from_json(data) for iri, data in added["qualifications"].items()
        }
        for name in (each.name for each in fields(cls) if each.default_factory is set):
            setattr(view, name, set(added[name]))
        return view


def is_builtin(iri: str) -> bool:
    """Whether the term describes the vocabulary, and not what the graph is about."""
    return iri == UNTYPED or iri.startswith((RDF, RDFS, OWL))


def _plain(value: Any) -> Any:
    return sorted(value) if isinstance(value, set) else asdict(value)
