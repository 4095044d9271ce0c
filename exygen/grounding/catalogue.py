"""What the model route looks up about a graph: which terms exist, and what they are called."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from ...kg.errors import QueryError
from ...kg.names.matches import Names
from ...kg.profile.partitions import UNTYPED, Profile
from ...kg.rdf.local_names import is_opaque, readable_name
from ...kg.rdf.terms import RDF_TYPE, XSD, Iri, Literal, Term, write_term
from ...kg.sparql.editing import constants
from ...kg.sparql.prefixes import WELL_KNOWN, shorten
from ...kg.stores.graph import Graph
from ...kg.view.view import VIEW, View

PROBE_SECONDS = 5.0
MAX_TEXT = 80
_NUMERIC = re.compile(XSD + "(.*[iI]nteger|int|long|short|decimal|float|double)")
_TIME = re.compile(XSD + "(date.*|gYear.*)")


@dataclass(frozen=True)
class Catalogue:
    graph: Graph
    names: Names
    profile: Profile
    # The plain classes and properties that people think in, as paths through the graph's own.
    view: View

    @classmethod
    def of(cls, graph: Graph, names: Names, profile: Profile, view: View | None = None) -> Self:
        """The graph's own terms get the words that the view has found for them."""
        view = view or View.of(profile)
        own = {iri: it for iri, it in view.descriptions.items() if not iri.startswith(VIEW)}
        return cls(graph, names, replace(profile, descriptions=own), view)

    def pattern(self, iri: str) -> str:
        """What a term of the view stands for, in the graph's own terms."""
        is_class = iri in self.view.classes
        return self.view.sparql(iri, "?s", None if is_class else "?o")

    def underlying(self, iri: str) -> list[str]:
        """The term, or those of the graph that the view has derived it from."""
        if iri not in self.view.definitions:
            return [iri]
        terms = constants(f"{{ {self.pattern(iri)} }}", self.prefixes)
        return [term.value for _, term in terms if isinstance(term, Iri)]

    @cached_property
    def prefixes(self) -> dict[str, str]:
        """The one map for context and query, with one prefix for each namespace."""
        known = dict(self.profile.prefixes)
        for prefix, namespace in WELL_KNOWN.items():
            if namespace not in known.values():
                known.setdefault(prefix, namespace)
        return known

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        profile = self.profile
        return frozenset({RDF_TYPE, *profile.classes, *profile.properties, *profile.descriptions})

    def short(self, iri: str) -> str:
        return shorten(iri, self.prefixes)

    def written(self, term: Term) -> str:
        """For a prompt: on one line, and cut if it is a long text."""
        if isinstance(term, Iri):
            return self.short(term.value)
        value = term.value if len(term.value) <= MAX_TEXT else term.value[:MAX_TEXT] + "…"
        text = write_term(Literal(value, None, term.language))
        return f"{text}^^{self.short(term.datatype)}" if term.datatype else text

    def explained(self, iri: str) -> str:
        """The prefixed name, with the label if the name tells nothing."""
        telling = is_opaque(iri) and (label := self.label(iri)) != readable_name(iri)
        return self.short(iri) + (f" {quoted(label)}" if telling else "")

    def label(self, iri: str, language: str = "en") -> str:
        if iri not in self.vocabulary and iri not in self.view.descriptions:
            return self.names.labels([iri], language)[iri]
        labels = self.view.descriptions[iri].labels if iri in self.view.descriptions else []
        ranked = sorted(labels, key=lambda it: (it.language != language, it.language != "en"))
        return ranked[0].value if ranked else readable_name(iri)

    def labels(self, iris: Iterable[str], language: str) -> dict[str, str]:
        iris = set(iris)
        things = (
            self.names.labels(iris - self.vocabulary, language) if iris - self.vocabulary else {}
        )
        return things | {iri: self.label(iri, language) for iri in iris & self.vocabulary}

    def subclasses(self, name: str) -> list[str]:
        """Those with members, at any depth, the largest first."""
        found, pending = set[str](), [name]
        while pending:
            new = self._children.get(pending.pop(), set()) - found
            found |= new
            pending += new
        return self.narrowest(found - {name})[::-1]

    @cached_property
    def _children(self) -> dict[str, set[str]]:
        children: dict[str, set[str]] = {}
        for iri, described in self.profile.descriptions.items():
            for parent in described.parents:
                children.setdefault(parent, set()).add(iri)
        return children

    def classes_of(self, iri: str) -> frozenset[str]:
        return self.names.entity(iri).classes or frozenset({UNTYPED})

    def narrowest(self, classes: Iterable[str]) -> list[str]:
        known = self.profile.classes
        return sorted(known.keys() & set(classes), key=lambda iri: (known[iri].entities, iri))

    def is_scope(self, term: Term) -> bool:
        """The only country of a graph narrows nothing down."""
        kinds = self.names.entity(term.value).classes if isinstance(term, Iri) else ()
        return any(map(self.is_scope_class, kinds))

    def is_scope_class(self, name: str) -> bool:
        partition = self.profile.classes.get(name)
        return partition is not None and partition.entities == 1 and _is_hub(name, self.profile)

    def is_numeric(self, predicate: str) -> bool:
        partition = self.profile.properties.get(predicate)
        return partition is not None and any(map(_NUMERIC.fullmatch, partition.datatypes))

    def is_time(self, predicate: str) -> bool:
        partition = self.profile.properties.get(predicate)
        return partition is not None and any(map(_TIME.fullmatch, partition.datatypes))

    def rows(self, query: str, seconds: float = PROBE_SECONDS) -> list[tuple[Term | None, ...]]:
        """Of a query that Lexygen wrote."""
        return self.graph.query(query, trusted=True, timeout=seconds).rows()

    def holds(self, pattern: str) -> bool:
        """Whether a graph pattern matches. A probe that fails proves nothing, so it does."""
        try:
            result = self.graph.query(f"ASK {{ {pattern} }}", trusted=True, timeout=PROBE_SECONDS)
        except QueryError:
            return True
        return bool(result.boolean)

    def has(self, term: Term) -> bool:
        if isinstance(term, Iri) and term.value in self.vocabulary:
            return True
        node = write_term(term)
        if isinstance(term, Literal):
            return self.holds(f"?s ?p {node}")
        return self.holds(f"{{ {node} ?p ?o }} UNION {{ ?s ?p {node} }} UNION {{ ?s {node} ?o }}")


def _is_hub(name: str, profile: Profile) -> bool:
    """Whether every member of some larger class points to the class."""
    return any(
        use.object_classes.get(name, 0) >= partition.entities > 1
        for partition in profile.classes.values()
        for use in partition.properties.values()
    )


def quoted(text: str, most: int = MAX_TEXT) -> str:
    """Text from a graph or a user, as data: short, on one line and in quotes."""
    line = " ".join(text.split())
    return json.dumps(line if len(line) <= most else line[:most] + "…", ensure_ascii=False)
