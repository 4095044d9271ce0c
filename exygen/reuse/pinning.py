"""Sparing a store the search for a name that a query only filters for.

Oxigraph joins a whole group with its OPTIONAL parts before it applies FILTER(STR(?x) = "name").
VALUES with the literals that pass the filter gives the same rows, up to a hundred times sooner.
"""

from collections.abc import Iterator

from ...kg.errors import QueryError
from ...kg.rdf.terms import Iri, Literal, Term, write_term
from ...kg.sparql.editing import Edit, edited, split_prologue, term_of
from ...kg.sparql.tokens import Token
from ...kg.stores.graph import Graph

LOOKUP_SECONDS = 2.0


def pinned(sparql: str, graph: Graph) -> str:
    declared, body = split_prologue(sparql)
    keys = [token.key for token in body]
    if "OPTIONAL" not in keys or {"GRAPH", "FROM", "SERVICE"}.intersection(keys):
        return sparql
    edits = []
    for at in range(len(body) - 8):
        if [keys[at + n] for n in (0, 1, 2, 3, 5, 6, 8)] != [
            "FILTER",
            "(",
            "STR",
            "(",
            ")",
            "=",
            ")",
        ]:
            continue
        variable, name = body[at + 4].text, term_of(body[at + 7], declared)
        binder = next((term_of(t, declared) for t in _binders(body[:at], variable)), None)
        if isinstance(binder, Iri) and isinstance(name, Literal):
            values = " ".join(map(write_term, _passing(binder, name, graph)))
            start = body[at].start
            edits += [Edit(start, start, f"VALUES {variable} {{ {values} }} ")] if values else []
    return edited(sparql, edits)


def _binders(before: list[Token], variable: str) -> Iterator[Token]:
    """Each property that has the variable as its object, in the plain patterns just before."""
    for at in range(len(before) - 1, 2, -1):
        if before[at].text in ("{", "}"):
            return
        opens = before[at - 2].text == ";" or before[at - 3].text in ("{", ".")
        if before[at].text == variable and opens and before[at - 2].text not in ("^", "!"):
            yield before[at - 1]


def _passing(predicate: Iri, name: Literal, graph: Graph) -> list[Term]:
    """Empty if they cannot all be listed."""
    step = f"?s {write_term(predicate)} ?o FILTER(STR(?o) = {write_term(name)})"
    try:
        result = graph.query(
            f"SELECT DISTINCT ?o {{ {step} }}", trusted=True, timeout=LOOKUP_SECONDS
        )
        terms = [term for (term,) in result.rows() if term]
        # Virtuoso tells "x" from "x"^^xsd:string in a query, but not always in a result.
        asks = (f"ASK {{ ?s {write_term(predicate)} {write_term(term)} }}" for term in terms)
        found = all(graph.query(ask, trusted=True).boolean for ask in asks)
    except QueryError:
        return []
    return terms if found and not result.cut else []
