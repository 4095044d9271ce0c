"""A query as the checks see it: its triple patterns, and what it selects."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Any

from ...kg.rdf.terms import Iri, Literal, Term
from ...kg.sparql.editing import constants, split_prologue
from ...kg.sparql.guard import parse_query
from ...kg.sparql.tokens import Kind, Token
from ..repair.dialect import projection

# A variable is its name, with the question mark.
Node = str | Term


@dataclass(frozen=True)
class Place:
    """Where a pattern stands. Those whose `scope` begins with another's are matched with it."""

    scope: tuple[int, ...] = ()
    optional: bool = False
    # The variables that a subquery shares with its surroundings, and the mark of all its others.
    shared: frozenset[str] | None = None
    mark: str = ""


@dataclass(frozen=True)
class Pattern:
    subject: Node
    # None for a variable, or for a path that is no plain sequence of steps.
    predicate: str | None
    object: Node
    place: Place

    @property
    def variables(self) -> set[str]:
        return {node for node in (self.subject, self.object) if isinstance(node, str)}


@dataclass
class Outline:
    sparql: str
    form: str
    patterns: list[Pattern] = field(default_factory=list)

    @cached_property
    def tokens(self) -> list[Token]:
        return split_prologue(self.sparql)[1]

    @cached_property
    def keys(self) -> list[str]:
        return [token.key for token in self.tokens]

    @cached_property
    def terms(self) -> set[Term]:
        return {term for _, term in constants(self.sparql)}

    @cached_property
    def selected(self) -> list[str]:
        """The variables that the result is made from."""
        if self.form != "SELECT":
            return []
        items = list(projection(self.tokens, self.keys.index("SELECT")))
        return [
            self.tokens[at].text
            for start, end in items
            for at in range(start, end + 1)
            if self.tokens[at].kind is Kind.VARIABLE and self.keys[at - 1] != "AS"
        ]

    def uses(self, *keys: str) -> bool:
        return not set(keys).isdisjoint(self.keys)

    def matched_with(self, scope: tuple[int, ...]) -> list[Pattern]:
        return [p for p in self.patterns if scope[: len(p.place.scope)] == p.place.scope]


def outline_of(sparql: str) -> Outline:
    """Raises QueryError if the query does not parse, or does more than read."""
    algebra = parse_query(sparql).algebra
    reader = _Reader()
    root = algebra.p
    while root is not None and root.name in ("Slice", "Distinct", "Reduced", "Project"):
        root = root.p
    patterns = list(reader.patterns(root, Place()))
    return Outline(sparql, algebra.name.removesuffix("Query").upper(), patterns)


class _Reader:
    """Walks rdflib's algebra."""

    def __init__(self) -> None:
        self._numbers = count()

    def patterns(self, node: Any, place: Place) -> Iterator[Pattern]:
        if isinstance(node, list):
            for item in node:
                yield from self.patterns(item, place)
        elif getattr(node, "name", None) == "BGP":
            for subject, path, target in node.triples:
                yield from self._steps(_node(subject, place), path, _node(target, place), place)
        elif isinstance(node, Mapping) and hasattr(node, "name"):
            for child, inner in self._children(node, place):
                yield from self.patterns(child, inner)

    def _children(self, node: Any, place: Place) -> list[tuple[Any, Place]]:
        match node.name:
            case "Union":
                return [(node.p1, self._within(place)), (node.p2, self._within(place))]
            case "Minus":
                return [(node.p1, place), (node.p2, self._within(place))]
            case "LeftJoin":
                return [(node.p1, place), (node.p2, replace(self._within(place), optional=True))]
            case "Builtin_EXISTS" | "Builtin_NOTEXISTS":
                # Only the attribute is translated; the item of that name is still syntax.
                return [(node.graph, self._within(place))]
            case "Project":
                shared = frozenset(f"?{variable}" for variable in node.PV)
                shared &= shared if place.shared is None else place.shared
                return [(node.p, replace(place, shared=shared, mark=f"'{next(self._numbers)}"))]
            case "ServiceGraphPattern":
                return []
        return [(child, place) for child in dict.values(node)]

    def _within(self, place: Place) -> Place:
        return replace(place, scope=(*place.scope, next(self._numbers)))

    def _steps(self, start: Node, path: Any, end: Node, place: Place) -> Iterator[Pattern]:
        from rdflib import URIRef, paths

        if isinstance(path, paths.InvPath):
            yield from self._steps(end, path.arg, start, place)
        elif isinstance(path, paths.SequencePath):
            nodes = [start, *(f"?_{next(self._numbers)}" for _ in path.args[1:]), end]
            for step, one, other in zip(path.args, nodes, nodes[1:], strict=False):
                yield from self._steps(one, step, other, place)
        else:
            yield Pattern(start, str(path) if isinstance(path, URIRef) else None, end, place)


def _node(term: Any, place: Place) -> Node:
    import rdflib

    if isinstance(term, rdflib.URIRef):
        return Iri(str(term))
    if isinstance(term, rdflib.Literal):
        return Literal(str(term), term.datatype and str(term.datatype), term.language)
    name = f"?{term}"
    return name if place.shared is None or name in place.shared else name + place.mark
