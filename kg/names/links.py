"""The properties around one entity."""

from ..rdf.terms import Iri, write_term
from ..stores.graph import Graph
from .matches import Links


def fetch_links(graph: Graph, iri: str) -> Links:
    node = write_term(Iri(iri))
    result = graph.query(
        f"SELECT ?out ?in {{ {{ SELECT DISTINCT ?out {{ {node} ?out ?o }} }}"
        f" UNION {{ SELECT DISTINCT ?in {{ ?s ?in {node} }} }} }}",
        trusted=True,
    )
    outgoing, incoming = (
        frozenset(row[name]["value"] for row in result.bindings if name in row)
        for name in ("out", "in")
    )
    return Links(outgoing, incoming)
