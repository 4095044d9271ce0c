"""How a term of the view is defined in the graph's own terms."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..rdf.terms import Iri, Literal, Term

# As the property of a test: the node is an IRI, or the first by IRI of those that are the same.
IS_IRI, IS_REPRESENTATIVE = "iri", "representative"
# As the property of a test: the text starts with the test's one value.
STARTS_WITH = "starts with"
# As the property of a test: the node itself is one of the test's values.
IS_ONE_OF = "one of"
# As the property of a test: the text is in the language whose tag is the test's one value.
IN_LANGUAGE = "in language"


class Condition(NamedTuple):
    """A node has one of `values` for the property, or any value if none is given."""

    property: str
    values: tuple[Term, ...] = ()
    negated: bool = False


class Hop(NamedTuple):
    """One step, with conditions on the node that it reaches. With no property it stays in place."""

    property: str = ""
    inverse: bool = False
    conditions: tuple[Condition, ...] = ()
    # Any number of times, or not at all.
    repeated: bool = False
    both_ways: bool = False


class Route(NamedTuple):
    hops: tuple[Hop, ...]
    # A SPARQL expression that gives the value: {0} is the node reached, and {1} the value that
    # the last condition without values of its own found; {2} that of the one before it.
    formula: str = ""

    def then(self, other: "Route") -> "Route":
        return Route(self.hops + other.hops, other.formula)

    def where(self, *conditions: Condition) -> "Route":
        """With conditions on the node at its end."""
        *before, last = self.hops or (Hop(),)
        return Route((*before, last._replace(conditions=last.conditions + conditions)))

    def reversed(self) -> "Route":
        hops = [Hop(conditions=self.hops[-1].conditions)]
        earlier = [(), *(hop.conditions for hop in self.hops[:-1])]
        for hop, conditions in zip(self.hops[::-1], earlier[::-1], strict=True):
            inverse = bool(hop.property) and not hop.inverse
            hops.append(hop._replace(inverse=inverse, conditions=conditions))
        return Route(tuple(hop for hop in hops if hop != Hop()))


Routes = tuple[Route, ...]


class Definition(NamedTuple):
    """A property leads along any of the routes. A class's members can take one of them."""

    routes: Routes
    is_class: bool = False
    # For a class: where the routes must end.
    value: str | None = None
    # For a property between like things: how many steps its longest chain has.
    depth: int = 1


def along(*properties: str) -> Route:
    return Route(tuple(map(Hop, properties)))


def joined(first: Routes, second: Routes) -> Routes:
    return tuple(start.then(end) for start in first for end in second)


def backwards(routes: Routes) -> Routes:
    return tuple(route.reversed() for route in routes)


def having(prop: str, *iris: str, negated: bool = False) -> Condition:
    return Condition(prop, tuple(map(Iri, iris)), negated)


def definition_from_json(data: Sequence[Any]) -> Definition:
    return Definition(routes_from_json(data[0]), *data[1:])


def routes_from_json(data: Sequence[Any]) -> Routes:
    return tuple(Route(tuple(map(_hop, hops)), formula) for hops, formula in data)


def _hop(data: Sequence[Any]) -> Hop:
    prop, inverse, conditions, repeated, both_ways = data
    read = tuple(
        Condition(tested, tuple(Iri(**v) if len(v) == 1 else Literal(**v) for v in values), negated)
        for tested, values, negated in conditions
    )
    return Hop(prop, inverse, read, repeated, both_ways)
