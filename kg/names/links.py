"""The properties around one entity."""

from collections.abc import Iterator

from ..rdf.terms import Iri, write_term
from ..stores.graph import Graph
from ..view.definitions import Route
from ..view.patterns import PatternWriter, PlainSpeller
from ..view.view import View
from .blank_nodes import blank_pattern, is_blank
from .matches import Links

_Step = tuple[str, bool]


def fetch_links(graph: Graph, view: View, iri: str) -> Links:
    node, found = write_term(Iri(iri)), ""
    if is_blank(iri):
        node, found = (
            "?node",
            " ".join(blank_pattern(iri, "?node", view, PlainSpeller(stem="name"))),
        )
    result = graph.query(
        f"SELECT ?out ?in {{ {{ SELECT DISTINCT ?out {{ {found} {node} ?out ?o }} }}"
        f" UNION {{ SELECT DISTINCT ?in {{ {found} ?s ?in {node} }} }} }}",
        trusted=True,
    )
    steps = {(cell["value"], name == "in") for row in result.bindings for name, cell in row.items()}
    steps.update(list(_derived(graph, view, node, found, steps)))
    # What is in a narrower category is in this one too.
    steps.update([(prop, True) for prop, up in view.broader.items() if (up, True) in steps])
    return Links(*(frozenset(p for p, inverse in steps if inverse is way) for way in (False, True)))


def _derived(graph: Graph, view: View, node: str, found: str, own: set[_Step]) -> Iterator[_Step]:
    """The view's properties that the node has. A route of several hops must be tried."""
    writer, tests = PatternWriter(PlainSpeller()), []
    for prop, definition in view.definitions.items():
        for inverse in () if definition.is_class else (False, True):
            routes = [
                route.reversed() if inverse else Route(route.hops)
                for route in definition.routes
                if not (inverse and route.formula)
            ]
            routes = [route for route in routes if _may_start(route, own)]
            if any(len(route.hops) == 1 and not route.hops[0].conditions for route in routes):
                yield prop, inverse
            elif routes:
                pattern = " ".join(writer.link(tuple(routes), node, "?end"))
                step = f"({write_term(Iri(prop))} AS ?p) ({int(inverse)} AS ?inverse)"
                tests.append(f"{{ SELECT {step} {{ {found} {pattern} }} LIMIT 1 }}")
    if tests:
        result = graph.query(f"SELECT ?p ?inverse {{ {' UNION '.join(tests)} }}", trusted=True)
        yield from ((row["p"]["value"], row["inverse"]["value"] == "1") for row in result.bindings)


def _may_start(route: Route, own: set[_Step]) -> bool:
    for hop in route.hops:
        if (hop.property, hop.inverse) in own or (
            hop.both_ways and (hop.property, not hop.inverse) in own
        ):
            return True
        if hop.property and not hop.repeated:
            break
    return False
