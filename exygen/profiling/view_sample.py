"""A connected part of a large endpoint, from which its view is derived."""

from collections.abc import Iterator
from contextlib import suppress

from ...kg.errors import EndpointError, QueryError
from ...kg.names.live import IN_OUR_LANGUAGES
from ...kg.profile.partitions import UNTYPED, Profile
from ...kg.profile.standard_terms import ALTERNATIVE_LABELS, label_properties, text_properties
from ...kg.rdf.terms import OWL, RDF_TYPE, RDFS, is_valid_iri
from ...kg.stores.fetching import Row, all_rows, rows_about, written
from ...kg.stores.graph import Graph
from ...kg.view.view import View, is_builtin
from ...kg.view.vocabulary import code_lists

_CLASSES = 40
_MEMBERS = 25
_HOPS = 3
_ROWS = 9000
_WIKIBASE, _QB = "http://wikiba.se/ontology#", "http://purl.org/linked-data/cube#"
_AXIOMS = (
    *(OWL + name for name in ("inverseOf", "equivalentProperty", "equivalentClass")),
    RDFS + "subPropertyOf",
    *(_WIKIBASE + name for name in ("directClaim", "propertyType")),
    *(_QB + name for name in ("measure", "dimension", "attribute")),
)
_KINDS = (OWL + "SymmetricProperty", OWL + "TransitiveProperty", _QB + "MeasureProperty")


def view_sample(graph: Graph, profile: Profile) -> list[Row]:
    """Axioms, some members of each class with what they lead to, and the labels of it all.

    A slow store gives what it can.
    """
    rows: list[Row] = []
    for number, query in enumerate(_queries(profile)):
        try:
            found = graph.query(f"{query} LIMIT {_ROWS}", trusted=True).bindings
        except EndpointError:
            raise
        except QueryError:
            continue
        # The label of a blank node holds within one result only.
        for cell in (cell for row in found for cell in row.values() if cell["type"] == "bnode"):
            cell["value"] += f"-{number}"
        rows += found
    described = {row["s"]["value"] for row in rows if row["p"]["value"] == RDF_TYPE}
    iris = {cell["value"] for row in rows for cell in row.values() if cell["type"] == "uri"}
    wanted = [RDF_TYPE, *label_properties(profile), *ALTERNATIVE_LABELS]
    axiomatic = {row["s"]["value"] for row in rows if row["p"]["value"] in _AXIOMS}
    with suppress(QueryError):
        rows += rows_about(graph, (iris - described) | axiomatic, wanted, IN_OUR_LANGUAGES)
    return rows


def names_in_view(graph: Graph, view: View, sample: list[Row], limit: int) -> list[Row]:
    """Names that no label holds: the members of code lists, and the texts of derived properties."""
    rows = [row for row in sample if code_lists().match(row["o"]["value"])]
    with suppress(QueryError):
        for iri in view.definitions.keys() & text_properties(view):
            pattern = view.sparql(iri, "?s", "?o", short=False)
            select = f"SELECT ?s ({written([iri])} AS ?p) ?o {{ {pattern} }}"
            rows += all_rows(graph, select, max(0, limit - len(rows)))
    return rows


def _queries(profile: Profile) -> Iterator[str]:
    for iri in _AXIOMS:
        if iri in profile.properties:
            yield f"SELECT ?s ({written([iri])} AS ?p) ?o {{ ?s {written([iri])} ?o }}"
    for iri in _KINDS:
        if iri in profile.classes:
            kind, is_a = written([iri]), written([RDF_TYPE])
            yield f"SELECT ?s ({is_a} AS ?p) ({kind} AS ?o) {{ ?s a {kind} }}"
    classes = [c for c in profile.classes if c != UNTYPED and is_valid_iri(c)]
    classes.sort(key=lambda iri: (is_builtin(iri), -profile.classes[iri].entities))
    for iri in classes[:_CLASSES]:
        members = f"{{ SELECT ?n0 {{ ?n0 a {written([iri])} }} LIMIT {_MEMBERS} }}"
        branches = []
        for hops in range(_HOPS):
            way = " ".join(f"?n{n} ?via{n} ?n{n + 1} ." for n in range(hops))
            triple = f"?n{hops} ?p ?o FILTER({IN_OUR_LANGUAGES})"
            branches.append(
                f"{{ SELECT DISTINCT (?n{hops} AS ?s) ?p ?o {{ {members} {way} {triple} }}"
                f" LIMIT {_ROWS // _HOPS} }}"
            )
        yield f"SELECT ?s ?p ?o {{ {' UNION '.join(branches)} }}"
