"""What a pair's query names and returns, to hold a reading against."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from itertools import pairwise

from ...kg.errors import QueryError
from ...kg.names.matches import Names
from ...kg.rdf.terms import XSD, Iri, Term
from ...kg.sparql.prefixes import WELL_KNOWN
from ...kg.sparql.tokens import tokenize
from ...kg.stores.graph import Graph

_ROW_LIMIT = 1_000
_SECONDS = 1.0


@dataclass(frozen=True)
class Answer:
    columns: tuple[frozenset[Term | Decimal | bool], ...]

    def agrees_with(self, other: "Answer", names: Names) -> bool:
        """One query may select a thing, another its name, and a third both."""
        ours, theirs = self._spellings(names), other._spellings(names)
        return all(any(one & two for two in theirs) for one in ours) and all(
            any(one & two for one in ours) for two in theirs
        )

    def _spellings(self, names: Names) -> list[set[frozenset[object]]]:
        iris = [cell.value for column in self.columns for cell in column if isinstance(cell, Iri)]
        labels = names.labels(iris, "en")

        def text(cell: Term | Decimal | bool) -> object:
            return cell if isinstance(cell, Decimal | bool) else labels.get(cell.value, cell.value)

        return [{column, frozenset(map(text, column))} for column in self.columns]


def answer_of(graph: Graph, sparql: str, *, trusted: bool) -> Answer | None:
    """None for what proves nothing: a failure, a cut result, no rows, a count of 0 or a "no"."""
    try:
        result = graph.query(sparql, trusted=trusted, row_limit=_ROW_LIMIT, timeout=_SECONDS)
    except QueryError:
        return None
    if result.boolean is not None:
        return Answer((frozenset([True]),)) if result.boolean else None
    columns = (
        frozenset(_cell(c) for c in column if c) for column in zip(*result.rows(), strict=True)
    )
    found = tuple(column for column in columns if column)
    return (
        Answer(found) if found and found != (frozenset([Decimal(0)]),) and not result.cut else None
    )


def _cell(term: Term) -> Term | Decimal:
    if isinstance(term, Iri) or term.datatype in (None, XSD + "string"):
        return term
    try:
        number = Decimal(term.value)
    except InvalidOperation:
        return term
    return number if number.is_finite() else term


def iris_in(sparql: str, prefixes: Mapping[str, str]) -> list[str]:
    """The classes, properties and entities that a query names."""
    tokens, known = tokenize(sparql), {**WELL_KNOWN, **prefixes}
    iris = []
    for before, token in pairwise(tokens):
        if token.kind == "iri" and before.kind == "prefixed" and before.text.endswith(":"):
            known[before.text[:-1]] = token.text[1:-1]
        elif token.kind == "iri":
            iris.append(token.text[1:-1])
        elif token.kind == "prefixed":
            prefix, _, local = token.text.partition(":")
            if local and prefix in known:
                iris.append(known[prefix] + re.sub(r"\\(.)", r"\1", local))
    return [iri for iri in dict.fromkeys(iris) if not iri.startswith(XSD)]
