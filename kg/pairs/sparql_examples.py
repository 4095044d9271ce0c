"""Questions and queries as RDF, in the vocabulary of SIB's sparql-examples."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping

from .question_record import Record

_PATTERN = """
  { ?example sh:select ?query } UNION { ?example sh:ask ?query }
  UNION { ?example sh:construct ?query } UNION { ?example spex:describe ?query }
  ?example rdfs:comment ?comment .
"""
_MARKUP = re.compile(r"</?[A-Za-z][^<>]*>")


def examples_query(named_graph: str | None = None) -> str:
    pattern = f"GRAPH {named_graph} {{ {_PATTERN} }}" if named_graph else _PATTERN
    return f"""PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX sh: <http://www.w3.org/ns/shacl#>
PREFIX spex: <https://purl.expasy.org/sparql-examples/ontology#>
SELECT ?example ?query ?comment (LANG(?comment) AS ?language) (DATATYPE(?comment) AS ?datatype)
WHERE {{ {pattern} }} ORDER BY ?example ?comment"""


def records_in_turtle(text: str) -> Iterator[Record]:
    """Raises SyntaxError."""
    import pyoxigraph

    store = pyoxigraph.Store()
    store.load(text, pyoxigraph.RdfFormat.TURTLE, base_iri="urn:example:")
    solutions = store.query(examples_query())
    assert isinstance(solutions, pyoxigraph.QuerySolutions)
    names = [variable.value for variable in solutions.variables]
    return records_of([{name: row[name].value for name in names if row[name]} for row in solutions])


def records_of(rows: Iterable[Mapping[str, str]]) -> Iterator[Record]:
    """From the rows of `examples_query`."""
    for row in rows:
        question = row["comment"]
        if row.get("datatype", "").endswith("#HTML"):
            question = html.unescape(_MARKUP.sub("", question))
        language = row.get("language", "").lower().partition("-")[0] or None
        name = f"{row['example']}-{language}" if language else row["example"]
        yield Record(name, " ".join(question.split()), language, row["query"].strip())
