"""A view while it is derived: what the rules read, and what they add to."""

import re
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np
import pyoxigraph as ox

from ..profile.partitions import Description, Profile
from ..profile.standard_terms import label_properties
from ..rdf.local_names import is_opaque, readable_name
from ..rdf.terms import RDF_TYPE, Literal
from ..rdf.triple_table import Numbers, TripleTable, distinct, plain_literal
from ..support.folding import fold
from .definitions import Definition, Hop, Route, Routes, backwards, joined
from .view import VIEW, Shortcut, View, is_builtin
from .vocabulary import LOOSE, KnownTerms, Vocabulary, words_for
from .walking import Pairs, Walker, merged

# The share of cases in which a pattern must hold to count as the graph's way of saying something.
MOSTLY = 0.9
Convert = Callable[[Any], ox.Literal | None]


class Draft:
    def __init__(self, table: TripleTable, ontology: TripleTable, profile: Profile) -> None:
        self.table, self.ontology, self.profile = table, ontology, profile
        self.walker = Walker(table)
        self.known = KnownTerms([*profile.classes, *profile.properties, *table.pairs])
        self.view = View.of(profile)
        self.view.descriptions = dict(profile.descriptions)
        # The links of each defined property, and the members of each defined class.
        self.links: dict[str, Pairs] = {}
        self.members: dict[str, Numbers] = {}
        # Classes of the graph that say nothing of their members, such as wikibase:Item.
        self.void_classes: set[str] = set()
        # For a derived class: the class of the graph that says less of the same members.
        self.refines: dict[str, str] = {}
        # Values that formulas yield, numbered on from the table's terms.
        self.new_terms: dict[Any, int] = {}
        # For properties that only another's name refers to: what each stands for.
        self.synonyms: dict[str, Routes] = {}
        # The property that each path of a vocabulary's file has become, by a key as "org:role".
        self.paths: dict[str, str] = {}

    def shown_properties(self) -> list[str]:
        return [p for p in {**self.table.pairs, **self.links} if self.view.is_shown(p)]

    def link_properties(self) -> list[str]:
        """The shown properties that mostly lead to nodes."""
        return [p for p in self.shown_properties() if self._leads_to_nodes(p)]

    def _leads_to_nodes(self, prop: str) -> bool:
        return self.literal_share(self.pairs(prop).ends) < 0.5

    def literal_share(self, terms: Numbers) -> float:
        old = terms[terms < len(self.table.terms)]
        return 1 - float((self.table.datatypes[1][old] < 0).sum()) / max(1, len(terms))

    def pairs(self, prop: str) -> Pairs:
        return self.links[prop] if prop in self.links else Pairs(*self.table.of(prop))

    def routes(self, prop: str) -> Routes:
        return self.view.routes(prop)

    def with_role(self, role: str) -> list[str]:
        """The properties that have this role in a published vocabulary, and are in use."""
        return [p for p in self.known.with_role(role) if self.pairs(p).size]

    def share(self, nodes: Numbers, *properties: str) -> float:
        """How many of the nodes have one of the properties."""
        has_one = np.zeros(len(nodes), bool)
        for holders in (self.pairs(prop).starts for prop in properties):
            if len(holders):
                has_one |= holders.take(np.searchsorted(holders, nodes), mode="clip") == nodes
        return float(has_one.mean()) if len(nodes) else 0.0

    def instances(self, iri: str) -> Numbers:
        if iri in self.members:
            return self.members[iri]
        subjects, objects = self.table.of(RDF_TYPE)
        return np.compress(objects == self.table.number(iri), subjects)

    def classes_of(self, nodes: Numbers) -> dict[str, int]:
        """How many of the nodes each class of the graph has."""
        classes, counts = np.unique(self.pairs(RDF_TYPE).from_(nodes).ends, return_counts=True)
        iris = self.table.iris
        rows = zip(classes.tolist(), counts.tolist(), strict=True)
        return {iris[class_]: number for class_, number in rows if class_ in iris}

    def properties_of(self, nodes: Numbers) -> dict[str, float]:
        """The graph's own properties on these nodes, each with the share that has it."""
        candidates = {
            prop
            for iri in self.classes_of(nodes)
            if iri in self.profile.classes
            for prop in self.profile.classes[iri].properties
        }
        is_typed = self.share(nodes, RDF_TYPE) == 1
        among = np.zeros(len(self.table.terms), bool)
        among[nodes] = True
        found = {}
        for prop in sorted(candidates) if is_typed else self.table.pairs:
            subjects = self.table.of(prop)[0]
            if prop != RDF_TYPE and (holders := len(distinct(subjects[among[subjects]]))):
                found[prop] = holders / len(nodes)
        return found

    def statements(self, prop: str) -> list[tuple[str, str]]:
        """The links between IRIs that the graph or its ontology states."""
        found = (
            (table.iris[subject], value.value)
            for table in (self.table, self.ontology)
            for subject, value in table.values(prop)
            if subject in table.iris and type(value) is ox.NamedNode
        )
        return list(dict.fromkeys(found))

    @cached_property
    def label_properties(self) -> list[str]:
        return label_properties(self.profile)

    def labels(self, iri: str) -> list[Literal]:
        """A term's or a node's labels, its vocabulary's words, or else its local name."""
        if (known := self.view.descriptions.get(iri)) and known.labels:
            return known.labels + known.alternative_labels
        found = self.stated(iri, self.label_properties) + words_for(iri)
        return found or ([] if is_opaque(iri) else [Literal(spaced(readable_name(iri)))])

    def stated(self, iri: str, properties: Iterable[str]) -> list[Literal]:
        found: list[Literal] = []
        for table in (self.table, self.ontology):
            if (node := table.number(iri)) is None:
                continue
            for prop in properties:
                subjects, objects = self.pairs(prop) if table is self.table else table.of(prop)
                rows = slice(*np.searchsorted(subjects, [node, node + 1]))
                terms = (table.terms[number] for number in objects[rows].tolist())
                found += [plain_literal(term) for term in terms if type(term) is ox.Literal]
        return list(dict.fromkeys(found))

    def english(self, iri: str) -> str:
        return _in_english(self.labels(iri)).lower()

    def describe(self, iri: str) -> Description:
        """The term's description, free to be changed."""
        known = self.view.descriptions.get(iri)
        if known is None or known is self.profile.descriptions.get(iri):
            self.view.descriptions[iri] = deepcopy(known or Description())
        return self.view.descriptions[iri]

    def name(self, iri: str, words: Sequence[Literal], *, first: bool = True) -> None:
        """Give the term more words. The first of each language is its label."""
        description = self.describe(iri)
        loose = [replace(it, value=it.value[1:]) for it in words if it.value.startswith(LOOSE)]
        description.loose_labels += [it for it in loose if it not in description.loose_labels]
        words = [word for word in words if not word.value.startswith(LOOSE)]
        own = description.labels + description.alternative_labels
        ordered = dict.fromkeys([*words, *own] if first else [*own, *words])
        usual = {word.language: word for word in reversed(ordered)}
        description.labels = [word for word in ordered if usual[word.language] is word]
        description.alternative_labels = [w for w in ordered if usual[w.language] is not w]

    def note(self, idiom: str, *iris: str) -> None:
        known = self.view.idioms.setdefault(idiom, [])
        known += [iri for iri in iris if iri not in known]

    def define(self, iri: str, routes: Routes, idiom: str, convert: Convert | None = None) -> bool:
        """Define a property by those of the routes that lead anywhere; false if none does."""
        routes = self.passable(routes)
        pairs = self.walker.pairs(routes)
        if convert:
            pairs = self.converted(pairs, convert)
        if not pairs.size:
            return False
        self.links[iri] = pairs
        self.view.definitions[iri] = Definition(routes)
        self.note(idiom, iri)
        return True

    def extend(
        self, iri: str, routes: Routes, links: Pairs, idiom: str, *, is_new: bool = False
    ) -> None:
        """Add routes to a property, whose links are already worked out."""
        self.view.definitions[iri] = Definition((() if is_new else self.routes(iri)) + routes)
        self.links[iri] = merged([self.pairs(iri), links])
        self.note(idiom, iri)

    def passable(self, routes: Routes) -> Routes:
        return tuple(r for r in dict.fromkeys(routes) if self.walker.pairs([r]).size)

    def derive(
        self, words: Sequence[Literal], routes: Routes, idiom: str, convert: Convert | None = None
    ) -> str | None:
        """A new property, if it has words and any links."""
        iri = self.new_iri(words)
        if not words or not self.define(iri, routes, idiom, convert):
            return None
        self.name(iri, words)
        return iri

    def define_class(self, iri: str, routes: Routes, value: str | None, idiom: str) -> bool:
        pairs = self.walker.pairs(routes := self.passable(routes))
        members = distinct(
            pairs.starts[pairs.ends == self.table.number(value)] if value else pairs.starts
        )
        if len(members):
            self.members[iri] = members
            self.view.definitions[iri] = Definition(routes, True, value)
            self.note(idiom, iri)
        return bool(len(members))

    def derive_class(
        self, words: Sequence[Literal], routes: Routes, value: str | None, idiom: str
    ) -> str | None:
        iri = self.new_iri(words, is_class=True)
        if not words or not self.define_class(iri, routes, value, idiom):
            return None
        self.name(iri, words)
        return iri

    def shortcut(self, words: Sequence[Literal], *steps: tuple[str, bool]) -> str:
        iri = self.new_iri(words)
        self.name(iri, words)
        self.view.shortcuts.append(Shortcut(iri, steps))
        return iri

    def new_iri(self, words: Sequence[Literal], *, is_class: bool = False) -> str:
        plain = re.findall(r"[^\W_]+", re.sub(r"\(.*?\)", "", _in_english(words)).lower())[:5]
        plain = [part if part.isascii() else fold(part) for part in plain]
        parts = [part for part in plain if part.isascii()] or ["term"]
        stem = "".join(map(str.capitalize, parts)) if is_class else "_".join(parts)
        stem = VIEW + "_" * stem[0].isdigit() + stem
        names = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
        return next(name for name in names if name not in self.view.descriptions)

    def converted(self, pairs: Pairs, convert: Convert) -> Pairs:
        values, positions = np.unique(pairs.ends, return_inverse=True)
        made = (convert(self.table.terms[value]) for value in values.tolist())
        numbers = np.array([-1 if term is None else self.number(term) for term in made], np.int64)
        ends = numbers[positions]
        return Pairs.of(pairs.starts[ends >= 0], ends[ends >= 0])

    def number(self, term: ox.Literal | ox.NamedNode) -> int:
        known = self.table.number(term)
        if known is not None:
            return known
        return self.new_terms.setdefault(term, len(self.table.terms) + len(self.new_terms))

    def replace(self, prop: str) -> None:
        """Hide a property that derived ones stand in for, and the classes of its nodes."""
        self.view.plumbing.add(prop)
        self.hide_classes(distinct(self.pairs(prop).ends))

    def hide_classes(self, nodes: Numbers) -> None:
        for iri, number in self.classes_of(nodes).items():
            if number >= MOSTLY * len(self.instances(iri)) and not is_builtin(iri):
                self.view.plumbing.add(iri)

    def path(self, vocabulary: Vocabulary, text: str) -> Routes:
        """The routes for a path of a vocabulary's file, such as "P108i/P9*/^P14i"."""
        routes: Routes = (Route(()),)
        for step in text.split("/"):
            name = vocabulary.full(step.strip("^*"))
            iris = self.known.iris(name)
            found = tuple(r for iri in iris for r in self.routes(iri)) or self.synonyms.get(
                name, ()
            )
            if step.endswith("*"):
                found = tuple(Route((Hop(iri, repeated=True),)) for iri in iris) or (Route(()),)
            routes = joined(routes, backwards(found) if step.startswith("^") else found)
        return routes


def spaced(name: str) -> str:
    """ "period Of Time" for "periodOfTime"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)


def _in_english(words: Sequence[Literal]) -> str:
    english = [word for word in words if (word.language or "en").startswith("en")]
    return (english or words)[0].value if words else ""
