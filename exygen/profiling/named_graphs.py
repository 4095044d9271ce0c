"""Which of an endpoint's named graphs to query, and which to profile."""

import random
import re

from ...kg.errors import QueryTimeoutError
from ...kg.stores.fetching import every_row
from ...kg.stores.remote import Backend, RemoteGraph

LARGEST = 10
# Every request names them all.
QUERIED_LIMIT = 500
_SYSTEM = re.compile(
    r"""^http://www\.openlinksw\.com/ | ^http://www\.w3\.org/(ns/ldp|2002/07/owl)\#$
    | ^https?://(localuriqaserver|localhost(:\d+)?)/(sparql|DAV)
    | ^urn:(core:services|activitystreams)
    | ^(b3s\w*|virtrdf-label|facets)$ | /\.well-known/""",
    re.VERBOSE,
)


def data_graphs(graph: RemoteGraph) -> list[str]:
    """The named graphs that hold the data, largest first. Empty if the default graph does."""
    if graph.endpoint.default_graphs:
        return []
    # Virtuoso's default graph is the union of all, its own configuration included.
    if (
        graph.backend is not Backend.VIRTUOSO
        and graph.query("ASK { ?s ?p ?o }", trusted=True).boolean
    ):
        return []
    select = "SELECT ?g (COUNT(*) AS ?n) { GRAPH ?g { ?s ?p ?o } } GROUP BY ?g"
    try:
        rows = every_row(graph, select, "?g")
    except QueryTimeoutError:
        return []
    sizes = {row["g"]["value"]: int(row["n"]["value"]) for row in rows}
    return sorted((iri for iri in sizes if not _SYSTEM.search(iri)), key=lambda g: (-sizes[g], g))


def choose_graphs(largest_first: list[str], k: int = LARGEST, seed: int = 0) -> list[str]:
    """The k largest, and k more drawn from the rest."""
    tail = largest_first[k:]
    return largest_first[:k] + random.Random(seed).sample(tail, min(k, len(tail)))
