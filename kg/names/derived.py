"""What the view adds to some nodes of an endpoint: derived classes, and names on other nodes."""

from collections.abc import Iterable, Iterator, Sequence

from ..rdf.terms import RDF_TYPE, is_valid_iri
from ..stores.fetching import Row, all_rows, batches, written
from ..stores.graph import Graph
from ..view.patterns import PatternWriter, PlainSpeller
from ..view.view import View


def derived_rows(graph: Graph, view: View, iris: Iterable[str], names: Sequence[str]) -> list[Row]:
    """Rows of s, p and o, as if the graph stated them."""
    patterns = list(_patterns(view, names))
    rows: list[Row] = []
    for batch in batches(sorted(filter(is_valid_iri, iris))) if patterns else ():
        branches = (f"{{ VALUES ?s {{ {written(batch)} }} {pattern} }}" for pattern in patterns)
        rows += all_rows(graph, f"SELECT DISTINCT ?s ?p ?o {{ {' UNION '.join(branches)} }}")
    return [
        row for row in rows if row["p"]["value"] != RDF_TYPE or row["o"]["value"] in view.classes
    ]


def _patterns(view: View, names: Sequence[str]) -> Iterator[str]:
    writer, is_a = PatternWriter(PlainSpeller()), f"BIND({written([RDF_TYPE])} AS ?p)"
    classes = {iri: it for iri, it in view.definitions.items() if it.is_class}
    # The thousands of classes of a Wikibase share one route, which ends at the class.
    for routes in dict.fromkeys(it.routes for iri, it in classes.items() if it.value == iri):
        yield " ".join([*writer.link(routes, "?s", "?o"), is_a])
    for iri, definition in classes.items():
        if definition.value != iri:
            end = written([definition.value]) if definition.value else "?any"
            lines = writer.link(definition.routes, "?s", end)
            yield " ".join([*lines, is_a, f"BIND({written([iri])} AS ?o)"])
    for iri in view.definitions.keys() & names:
        yield " ".join(
            [*writer.link(view.routes(iri), "?s", "?o"), f"BIND({written([iri])} AS ?p)"]
        )
