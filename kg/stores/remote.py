"""A SPARQL endpoint as a graph, with the quirks of each store evened out."""

import json
import re
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from enum import StrEnum
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

from pyoxigraph import RdfFormat, parse

from ..endpoint import STORE_DEFAULT, Endpoint
from ..errors import EndpointError, QueryError, QueryTimeoutError
from ..rdf.cells import TRIPLE_COLUMNS, to_cell
from ..sparql.guard import admit
from ..sparql.tokens import Token, outer_keywords, tokenize
from ..support.fairness import QuerySlots
from .connections import awaited
from .graph import ROW_LIMIT, TIMEOUT, Result
from .protocol import RESULTS_JSON, Reply, appended_failure, exchange
from .recent import once
from .virtuoso import has_rounded, respell, restore_digits

_TRIPLES = "application/n-triples, text/turtle;q=0.9, application/rdf+xml;q=0.8"
_VIRTUOSO_ASK = "__ASK_RETVAL"
_PROBE_SECONDS = 10
_JSON_START = re.compile(rb'\s*\{\s*"(head|results)"')
# Stands for all of Oxigraph's graphs, which it offers by a parameter and not by a name.
OXIGRAPH_UNION = "urn:lexygen:union-default-graph"


class Backend(StrEnum):
    VIRTUOSO = "Virtuoso"
    QLEVER = "QLever"
    OXIGRAPH = "Oxigraph"
    PLAIN = "SPARQL 1.1"


class RemoteGraph:
    def __init__(
        self, endpoint: Endpoint, timeout: float = TIMEOUT, service_hosts: Sequence[str] = ()
    ) -> None:
        self.endpoint = endpoint
        self._timeout = timeout
        self._service_hosts = service_hosts
        self._slots = QuerySlots(endpoint.concurrency)
        # The most rows that the store gives, if it cuts results without a sign.
        self.row_cap: int | None = None

    @cached_property
    def backend(self) -> Backend:
        """Asking for it also proves that the endpoint is there."""
        try:
            reply = self._send("ASK {}", [], RESULTS_JSON, max(self._timeout, _PROBE_SECONDS))
            answer = _decode(reply)
        except EndpointError:
            raise
        except QueryError as error:
            raise EndpointError(
                f"{self.endpoint.url} does not answer as a SPARQL endpoint. {error}"
            ) from error
        server = reply.headers.get("Server", "").lower()
        # A proxy may hide the Server header, but not the form of the answer.
        if "virtuoso" in server or answer["head"]["vars"] == [_VIRTUOSO_ASK]:
            return Backend.VIRTUOSO
        if "qlever" in server or "query-time-ms" in answer.get("meta", {}):
            return Backend.QLEVER
        return Backend.OXIGRAPH if "oxigraph" in server else Backend.PLAIN

    def within(self, graphs: Sequence[str], row_cap: int | None = None) -> "RemoteGraph":
        """The same endpoint, with these named graphs, if any, as its default graph."""
        _ = self.backend
        narrowed = copy(self)
        narrowed.row_cap = row_cap or self.row_cap
        if graphs:
            narrowed.endpoint = replace(self.endpoint, default_graphs=tuple(graphs))
        return narrowed

    def query(
        self,
        sparql: str,
        *,
        trusted: bool = False,
        row_limit: int = ROW_LIMIT,
        timeout: float | None = None,
        work: float | None = None,
    ) -> Result:
        if not trusted:
            admit(sparql, self._service_hosts)
        seconds = timeout or self._timeout
        return once(sparql, row_limit, seconds, partial(self._result, sparql, row_limit, seconds))

    def _result(self, sparql: str, row_limit: int, seconds: float) -> Result:
        tokens = tokenize(sparql)
        keywords = outer_keywords(tokens)
        if keywords.keys() & {"CONSTRUCT", "DESCRIBE"}:
            return self._triples(sparql, tokens, row_limit, seconds)
        # Virtuoso refuses to sort for a limit past 10,000.
        unbounded = {"LIMIT", "VALUES", "ASK"} | ({"ORDER"} if self._is_virtuoso else set())
        if unbounded.isdisjoint(keywords):
            sparql += f"\nLIMIT {row_limit + 1}"
        reply = self._run(sparql, tokens, RESULTS_JSON, seconds)
        answer = _decode(reply)
        if "boolean" in answer or "ASK" in keywords:
            return Result({"head": {}, "boolean": _truth(answer)})
        rows = answer["results"]["bindings"]
        if self._is_virtuoso:
            if has_rounded(rows):
                restore_digits(rows, self._run(sparql, tokens, "text/turtle", seconds).body)
            respell(rows)
        own_limit = tokens[keywords["LIMIT"] + 1].text if "LIMIT" in keywords else None
        is_full = "X-SPARQL-MaxRows" in reply.headers or len(rows) == self.row_cap
        capped = is_full and str(len(rows)) != own_limit
        return _table(answer["head"]["vars"], rows, row_limit, capped)

    def close(self) -> None:
        """No connection outlives its query."""

    @property
    def _is_virtuoso(self) -> bool:
        return self.backend is Backend.VIRTUOSO

    def _triples(self, sparql: str, tokens: list[Token], row_limit: int, seconds: float) -> Result:
        reply = self._run(sparql, tokens, _TRIPLES, seconds)
        syntax = RdfFormat.from_media_type(reply.headers.get_content_type()) or RdfFormat.TURTLE
        try:
            triples = dict.fromkeys(quad.triple for quad in parse(reply.body, syntax, lenient=True))
        except SyntaxError as error:
            broken = QueryError(f"The endpoint's reply is not whole RDF: {error.msg}")
            raise appended_failure(reply) or broken from error
        rows = [dict(zip(TRIPLE_COLUMNS, map(to_cell, t), strict=True)) for t in triples]
        # A store caps either the triples or the solutions behind them, which only a SELECT shows.
        twin = _as_select(sparql, tokens) if self._is_virtuoso or self.row_cap else None
        capped = len(rows) == self.row_cap or (
            twin is not None and self.query(twin, trusted=True, timeout=seconds).cut
        )
        return _table(TRIPLE_COLUMNS, rows, row_limit, capped)

    def _run(self, sparql: str, tokens: list[Token], accept: str, seconds: float) -> Reply:
        return self._slots.run(partial(self._run_now, sparql, tokens, accept), seconds)

    def _run_now(self, sparql: str, tokens: list[Token], accept: str, seconds: float) -> Reply:
        parameters = self._dataset(tokens)
        if self._is_virtuoso:
            # So that the server gives up soon after we do. It ignores less than a second.
            parameters.append(("timeout", str(int(seconds * 1000) + 1000)))
        reply = self._send(sparql, parameters, accept, seconds)
        # Virtuoso sends what it has by then as 200, and not always with this header.
        if reply.headers.get("X-SQL-State") == "S1TAT" or reply.seconds >= seconds:
            raise QueryTimeoutError("The endpoint stopped the query at its time limit.")
        return reply

    def _dataset(self, tokens: list[Token]) -> list[tuple[str, str]]:
        defaults = self.endpoint.default_graphs
        if defaults in ((), (STORE_DEFAULT,)):
            return []
        if defaults == (OXIGRAPH_UNION,):
            return [("union-default-graph", "true")]
        # Naming default graphs hides all named graphs, unless these are named as well.
        after_graph = [
            second for first, second in pairwise(tokens) if first.text.upper() == "GRAPH"
        ]
        named = [token.text[1:-1] for token in after_graph if token.kind == "iri"]
        return [("default-graph-uri", iri) for iri in defaults] + [
            ("named-graph-uri", iri) for iri in dict.fromkeys([*defaults, *named]) if after_graph
        ]

    def _send(
        self, sparql: str, parameters: list[tuple[str, str]], accept: str, seconds: float
    ) -> Reply:
        sent = partial(exchange, self.endpoint, sparql, parameters, accept, seconds)
        return awaited(sent, seconds)


def _decode(reply: Reply) -> dict[str, Any]:
    try:
        answer: dict[str, Any] = json.loads(reply.body, strict=False)
        for row in [] if "boolean" in answer else answer["results"]["bindings"]:
            for cell in row.values():
                cell["type"] = cell["type"].removeprefix("typed-")  # Virtuoso's old word
        answer["head"] = {"vars": answer["head"].get("vars", [])}
        return answer
    except ValueError:
        if failure := appended_failure(reply):
            raise failure from None
        if _JSON_START.match(reply.body):
            # This is how Oxigraph's server ends a query at its time limit.
            raise QueryTimeoutError(
                "The endpoint broke off its reply, most likely at its time limit."
            ) from None
    except (LookupError, TypeError, AttributeError):
        pass
    raise QueryError(f"The reply is {reply.headers.get_content_type()}, and not SPARQL JSON.")


def _truth(answer: dict[str, Any]) -> bool:
    if "boolean" in answer:
        return bool(answer["boolean"])
    if answer["head"]["vars"] != [_VIRTUOSO_ASK]:
        raise QueryError("The endpoint answered an ASK with rows.")
    return any(row[_VIRTUOSO_ASK]["value"] == "1" for row in answer["results"]["bindings"])


def _table(variables: Sequence[str], rows: list[Any], row_limit: int, capped: bool) -> Result:
    table = {"head": {"vars": list(variables)}, "results": {"bindings": rows[:row_limit]}}
    return Result(table, cut=capped or len(rows) > row_limit)


def _as_select(sparql: str, tokens: list[Token]) -> str | None:
    """A SELECT with as many rows as a CONSTRUCT or DESCRIBE has solutions."""
    keywords = outer_keywords(tokens)
    form = keywords.get("CONSTRUCT", keywords.get("DESCRIBE", 0))
    rest = tokens[form + 1 :]
    if "CONSTRUCT" in keywords and rest[0].text == "{":
        rest = rest[[token.text for token in rest].index("}") + 1 :]
    body = next((token for token in rest if token.text.upper() in ("FROM", "WHERE", "{")), None)
    return body and f"{sparql[: tokens[form].start]}SELECT (1 AS ?row_) {sparql[body.start :]}"
