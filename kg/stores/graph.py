"""The one interface to a graph, whether it is a file or an endpoint."""

from dataclasses import dataclass
from typing import Any, Protocol

from ..rdf.terms import Iri, Literal, Term

ROW_LIMIT = 10_000
TIMEOUT = 30.0
RESULT_BYTES_LIMIT = 256 * 2**20
TOO_LARGE = f"The result is larger than the limit of {RESULT_BYTES_LIMIT >> 20} MB."


@dataclass(frozen=True)
class Result:
    """SPARQL 1.1 JSON. CONSTRUCT and DESCRIBE give the columns subject, predicate and object."""

    json: dict[str, Any]
    cut: bool = False

    @property
    def variables(self) -> list[str]:
        return list(self.json.get("head", {}).get("vars", []))

    @property
    def boolean(self) -> bool | None:
        return self.json.get("boolean")

    @property
    def bindings(self) -> list[dict[str, dict[str, str]]]:
        bindings: list[dict[str, dict[str, str]]] = self.json.get("results", {}).get("bindings", [])
        return bindings

    def is_whole_within(self, row_limit: int) -> bool:
        return not self.cut and len(self.bindings) <= row_limit

    def rows(self) -> list[tuple[Term | None, ...]]:
        """The rows as terms. An unbound cell or a blank node is None."""
        variables = self.variables
        return [tuple(_term(row.get(name)) for name in variables) for row in self.bindings]


def _term(cell: dict[str, str] | None) -> Term | None:
    if cell is None or cell["type"] not in ("uri", "literal"):
        return None
    if cell["type"] == "uri":
        return Iri(cell["value"])
    return Literal(cell["value"], cell.get("datatype"), cell.get("xml:lang"))


class Graph(Protocol):
    """Safe to use from several threads."""

    def query(
        self,
        sparql: str,
        *,
        trusted: bool = False,
        row_limit: int = ROW_LIMIT,
        timeout: float | None = None,
        work: float | None = None,
    ) -> Result:
        """Run a query, or raise QueryError.

        `trusted` spares the guard's parse, for queries that Lexygen built with `write_term`.
        A store that can count a query's processor time allows it `work` seconds of that in place of
        `timeout`, so that it ends the same way however busy the machine is.
        """

    def close(self) -> None: ...
