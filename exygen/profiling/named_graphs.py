"""Which of an endpoint's named graphs to query, and which to profile."""

import random
import re
from dataclasses import dataclass, field

from ...kg.errors import EndpointError, QueryError, QueryTimeoutError
from ...kg.stores.fetching import every_row
from ...kg.stores.remote import OXIGRAPH_UNION, Backend, RemoteGraph

LARGEST = 10
# Every request names them all.
_QUERIED_LIMIT = 500
_PROBE_SECONDS = 10
# SPARQL has no name for a store's default graph, or for the union of its named ones. Jena has.
_JENA_DEFAULT, _JENA_UNION = "urn:x-arq:DefaultGraph", "urn:x-arq:UnionGraph"
_SYSTEM = re.compile(
    r"""^http://www\.openlinksw\.com/ | ^http://www\.w3\.org/(ns/ldp|2002/07/owl)\#$
    | ^https?://(localuriqaserver|localhost(:\d+)?)/(sparql|DAV)
    | ^urn:(core:services|activitystreams)
    | ^(b3s\w*|virtrdf-label|facets)$ | /\.well-known/""",
    re.VERBOSE,
)


@dataclass
class Dataset:
    """The graphs that make up the default graph of queries. With none, it is the store's own."""

    queried: list[str] = field(default_factory=list)
    profiled: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def find_dataset(graph: RemoteGraph) -> Dataset:
    """All the endpoint's data, as if it were a file: its default graph and its named graphs."""
    if graph.endpoint.default_graphs:
        return Dataset()
    # Virtuoso's default graph is the union of all, its own configuration included.
    is_virtuoso = graph.backend is Backend.VIRTUOSO
    has_default = not is_virtuoso and _holds_triples(graph)
    if has_default and not _hides_named_graphs(graph):
        return Dataset()
    sizes = _sizes(graph)
    if sizes == {}:
        return Dataset()
    named = list(sizes or ())
    can_list = 0 < len(named) <= _QUERIED_LIMIT
    if not has_default and can_list:
        return _partly_profiled(named, [], named)
    if graph.backend is Backend.OXIGRAPH:
        return Dataset([OXIGRAPH_UNION], [OXIGRAPH_UNION])
    if not is_virtuoso and _knows_jenas_names(graph):
        default = [_JENA_DEFAULT] * has_default
        return _partly_profiled(default + (named if can_list else [_JENA_UNION]), default, named)
    if is_virtuoso:
        return _partly_profiled([], [], named)
    return _larger_part(graph, named, sum((sizes or {}).values()))


def _partly_profiled(queried: list[str], default: list[str], named: list[str]) -> Dataset:
    chosen = choose_graphs(named)
    if len(chosen) == len(named):
        return Dataset(queried, queried)
    warning = f"The profile covers {len(chosen)} of the endpoint's {len(named):,} named graphs."
    return Dataset(queried, default + chosen, [warning])


def _larger_part(graph: RemoteGraph, named: list[str], named_triples: int) -> Dataset:
    """For a store that cannot be asked for all its graphs at once."""
    [[count]] = graph.query("SELECT (COUNT(*) AS ?n) { ?s ?p ?o }", trusted=True).rows()
    in_default = int(count.value) if count else 0
    if in_default >= named_triples:
        dataset, left_out = Dataset(), "its named graphs"
    else:
        listed = named[:_QUERIED_LIMIT]
        dataset = _partly_profiled(listed, [], listed)
        parts = ["its default graph"] * bool(in_default)
        parts += [f"all but its {len(listed)} largest named graphs"] * (listed != named)
        left_out = " and ".join(parts)
    dataset.warnings.append(
        f"The endpoint cannot be asked for all its graphs at once, so answers leave out {left_out}."
        " Choose with the setting default_graphs, or make the store's default graph the union."
    )
    return dataset


def _holds_triples(graph: RemoteGraph) -> bool:
    return bool(graph.query("ASK { ?s ?p ?o }", trusted=True).boolean)


def _hides_named_graphs(graph: RemoteGraph) -> bool:
    """Whether a named graph has a triple that the default graph lacks.

    The search is long only where there is none, and fails only in stores without named graphs.
    """
    data = '?s ?p ?o } FILTER(!CONTAINS(STR(?g), "/.well-known/"))'
    hidden = f"ASK {{ GRAPH ?g {{ {data} FILTER NOT EXISTS {{ ?s ?p ?o }} }}"
    try:
        return bool(graph.query(hidden, trusted=True, timeout=_PROBE_SECONDS).boolean)
    except EndpointError:
        raise
    except QueryError:
        return False


def _knows_jenas_names(graph: RemoteGraph) -> bool:
    """A store that ignores the parameter finds triples under any name."""
    try:
        return _holds_triples(graph.within([_JENA_UNION])) and not _holds_triples(
            graph.within(["urn:lexygen:no-such-graph"])
        )
    except QueryError:
        return False


def _sizes(graph: RemoteGraph) -> dict[str, int] | None:
    """The triples of each named graph with data, largest first. None if counting times out."""
    select = "SELECT ?g (COUNT(*) AS ?n) { GRAPH ?g { ?s ?p ?o } } GROUP BY ?g"
    try:
        rows = every_row(graph, select, "?g")
    except QueryTimeoutError:
        return None
    sizes = {row["g"]["value"]: int(row["n"]["value"]) for row in rows if "g" in row}
    data = (iri for iri in sizes if not _SYSTEM.search(iri))
    return {iri: sizes[iri] for iri in sorted(data, key=lambda iri: (-sizes[iri], iri))}


def choose_graphs(largest_first: list[str], k: int = LARGEST, seed: int = 0) -> list[str]:
    """The k largest, and k more drawn from the rest."""
    tail = largest_first[k:]
    return largest_first[:k] + random.Random(seed).sample(tail, min(k, len(tail)))
