"""The properties around one entity."""

from .graph import Graph
from .names import Links
from .terms import Iri, write_term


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
