"""Going straight to the predicates and classes that a sample still lacks."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from pyoxigraph import NamedNode, Triple

from ...kg.errors import QueryTimeoutError
from ...kg.rdf.terms import RDF_TYPE, is_valid_iri
from ...kg.stores.fetching import all_rows, as_triples, rows_about, union_rows, written
from ...kg.stores.graph import Graph

PREDICATES = "?s ?x ?o"
CLASSES = "?s a ?x FILTER(isIRI(?x))"
TERM_LIMIT = 3000
_PROBE_ROWS = 500
# Each probe lists all terms found so far.
_PROBED_LIMIT = 1000
_TRIPLES_A_MEMBER = 10


def with_predicates(graph: Graph, predicates: Sequence[str]) -> list[Triple]:
    selects = [
        f"SELECT ?s ({iri} AS ?p) ?o {{ ?s {iri} ?o }} LIMIT 1"
        for iri in (written([predicate]) for predicate in predicates)
    ]
    return list(as_triples(union_rows(graph, selects, 1)))


def with_classes(graph: Graph, classes: Sequence[str], count: int = 1) -> list[Triple]:
    selects = [
        f"SELECT ?s (<{RDF_TYPE}> AS ?p) ({iri} AS ?o) {{ ?s a {iri} }} LIMIT {count}"
        for iri in (written([class_]) for class_ in classes)
    ]
    return list(as_triples(union_rows(graph, selects, count)))


def members(graph: Graph, classes: Sequence[str], count: int) -> list[Triple]:
    """What is said of some members of each class.

    In two steps, because Virtuoso scans the whole graph to join with a limited subquery.
    """
    typing = with_classes(graph, classes, count)
    named = {t.subject.value for t in typing if isinstance(t.subject, NamedNode)}
    of_blanks = {str(t.object) for t in typing if not isinstance(t.subject, NamedNode)}
    rows = count * _TRIPLES_A_MEMBER
    selects = [
        f"SELECT ?s ?p ?o {{ ?s a {iri} ; ?p ?o }} LIMIT {rows}" for iri in sorted(of_blanks)
    ]
    found = list(as_triples([*rows_about(graph, named), *union_rows(graph, selects, rows)]))
    # The limit may have cut a blank member off from its type.
    typed = {t.subject for t in typing + found if t.predicate.value == RDF_TYPE}
    return typing + [triple for triple in found if triple.subject in typed]


def main_terms(graph: Graph, pattern: str) -> list[str]:
    """The values of ?x in the pattern; of very many, the most used."""
    select = f"SELECT ?x (COUNT(*) AS ?n) {{ {pattern} }} GROUP BY ?x ORDER BY DESC(?n) ?x"
    with suppress(QueryTimeoutError):
        return list(
            filter(is_valid_iri, (row["x"]["value"] for row in all_rows(graph, select, TERM_LIMIT)))
        )
    return list(_probed(graph, pattern))


def _probed(graph: Graph, pattern: str) -> Iterator[str]:
    """For a store too large to count its terms: ask for unseen ones while it answers."""
    seen: list[str] = []
    with suppress(QueryTimeoutError, ValueError):
        while len(seen) < _PROBED_LIMIT:
            unseen = f"FILTER(?x NOT IN ({written(seen, ', ')}))" if seen else ""
            rows = all_rows(graph, f"SELECT ?x {{ {pattern} {unseen} }}", _PROBE_ROWS)
            if not (
                new := sorted({NamedNode(row["x"]["value"]).value for row in rows} - set(seen))
            ):
                return
            seen += new
            yield from new
