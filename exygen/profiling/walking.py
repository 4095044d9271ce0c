"""EXYGEN's sampling: parallel walks, pruned by the novelty of predicates."""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterable, Mapping

import numpy as np
from pyoxigraph import NamedNode, Triple

from ...kg.embedder import Embedder
from ...kg.rdf.local_names import readable_name
from ...kg.rdf.terms import RDF_TYPE, is_valid_iri
from ...kg.stores.fetching import all_rows, as_triples, degrees, in_parallel, union_rows, written
from ...kg.stores.graph import Graph

# A hub's edges are read up to this many in each direction.
EDGE_LIMIT = 450
FRONTIER_LIMIT = 1000
_OFFSET_LIMIT = 20_000
_EMBEDDED_LIMIT = 300
_DESCRIPTION_LENGTH = 600

# From a hop's neighbours, most novel first, those to walk on from.
Choice = Callable[[list[str]], list[str]]


def start_nodes(
    graph: Graph, sizes: Mapping[str, int], count: int, draw: random.Random
) -> list[str]:
    """Subjects of triples drawn at random; `sizes` has the triples of each predicate."""
    if not sizes:
        rows = list(all_rows(graph, "SELECT ?s { ?s ?p ?o }", 900))
    else:
        selects = [
            f"SELECT ?s {{ ?s {written([iri])} ?x }}"
            f" LIMIT 1 OFFSET {draw.randrange(min(sizes[iri], _OFFSET_LIMIT))}"
            for iri in draw.choices(list(sizes), list(sizes.values()), k=2 * count)
        ]
        rows = union_rows(graph, selects, 1)
    iris = {row["s"]["value"] for row in rows if row["s"]["type"] == "uri"}
    nodes = sorted(filter(is_valid_iri, iris))
    return draw.sample(nodes, min(count, len(nodes)))


def edges(graph: Graph, nodes: list[str]) -> list[list[Triple]]:
    """For each node the triples around it, in an order that does not depend on the store."""

    def around(iri: str) -> list[Triple]:
        node = written([iri])
        selects = [
            f"SELECT ({node} AS ?s) ?p ?o {{ {node} ?p ?o }} LIMIT {EDGE_LIMIT}",
            f"SELECT ?s ?p ({node} AS ?o) {{ ?s ?p {node} }} LIMIT {EDGE_LIMIT}",
        ]
        return sorted(as_triples(union_rows(graph, selects, EDGE_LIMIT)), key=str)

    return in_parallel(around, nodes)


def by_novelty(
    triples: Iterable[Triple], seen: Counter[str], visited: set[str], draw: random.Random
) -> list[str]:
    """The new neighbours, those behind the rarest predicates first."""
    novelty: dict[str, float] = {}
    for triple in triples:
        # A class is a neighbour of all its members, and leads nowhere in particular.
        if (predicate := triple.predicate.value) != RDF_TYPE:
            for end in (triple.subject, triple.object):
                if isinstance(end, NamedNode) and end.value not in visited:
                    novelty[end.value] = max(novelty.get(end.value, 0), 1 / (1 + seen[predicate]))
    nodes = list(novelty)
    draw.shuffle(nodes)
    return sorted(nodes, key=lambda node: -novelty[node])


def pruned(nodes: list[str], keep: float) -> list[str]:
    return nodes[: math.ceil(keep * len(nodes))]


def by_degree(graph: Graph, count: int, with_lowest: bool) -> Choice:
    def choose(nodes: list[str]) -> list[str]:
        degree = degrees(graph, nodes)
        ranked = sorted(nodes, key=lambda node: -degree[node])
        return ranked[:count] + (ranked[count:][-count:] if with_lowest else [])

    return choose


def by_dissimilarity(graph: Graph, embedder: Embedder, threshold: float) -> Choice:
    """Keeps a node if it is unlike every node kept so far."""
    kept: list[list[float]] = []

    def choose(nodes: list[str]) -> list[str]:
        nodes = nodes[:_EMBEDDED_LIMIT]
        vectors = embedder.embed([_in_words(around) for around in edges(graph, nodes)])
        chosen = []
        for node, vector in zip(nodes, vectors, strict=True):
            if not kept or np.dot(kept, vector).max() < threshold:
                kept.append(vector)
                chosen.append(node)
        return chosen

    return choose


def _in_words(triples: list[Triple]) -> str:
    """A node's attributes and neighbours, one for each predicate."""
    objects = {triple.predicate.value: triple.object for triple in reversed(triples)}
    return "; ".join(
        f"{readable_name(predicate)}: "
        + (readable_name(term.value) if isinstance(term, NamedNode) else getattr(term, "value", ""))
        for predicate, term in objects.items()
    )[:_DESCRIPTION_LENGTH]
