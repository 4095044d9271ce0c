"""The guard: only read-only queries of a bounded size reach a graph.

Stores disagree on where a string, an IRI or a comment ends. So a query must pass twice: as tokens,
the way a lexer reads it, and as rdflib's tree, the way a parser without a lexer does.
"""

import re
import sys
import threading
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from ..errors import QueryError, QueryRefusedError, QuerySyntaxError
from .parser import parse_tree
from .tokens import Kind, Token, tokenize, undeclared_prefixes

if TYPE_CHECKING:
    from rdflib.plugins.sparql.sparql import Query

QUERY_LENGTH_LIMIT = 50_000
TOKEN_LIMIT = 4_000
NESTING_LIMIT = 40
PATTERN_LIMIT = 400

_UPDATES = {"INSERT", "DELETE", "LOAD", "CLEAR", "CREATE", "DROP", "COPY", "MOVE", "ADD", "WITH"}
_NESTING = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
# Some stores expand these before they parse and some after, so they could hide any syntax.
_ESCAPED_ASCII = re.compile(r"\\(u00|U000000)[0-7][0-9a-fA-F]")
# rdflib reads this as a short escape, which no store does.
_CUT_ESCAPE = re.compile(r"\\U[0-9a-fA-F]{4}(?![0-9a-fA-F]{4})")
_TOO_MANY_PATTERNS = f"The query has more triple patterns than the limit of {PATTERN_LIMIT}."
_NOTHING = Token(Kind.MARK, "")
_GLUED_SERVICE = re.compile(r"\.SERVICE[^:]{0,200}:", re.IGNORECASE)
_SPARQL_START = re.compile(
    r"""(?:\s|\#[^\n]*\n)*+(?:
        PREFIX\s+[\w.-]*:\s*< | BASE\s*<
      | SELECT\s*(?:DISTINCT|REDUCED)?\s*(?:[?$]\w|\*|\(\s*\w+\s*\(|\w{3,12}\([?$*D]|\(.*[?$]\w)
      | (?:ASK|CONSTRUCT|INSERT|DELETE)\s*(?:WHERE|DATA)?\s*\{
      | (?:ASK|CONSTRUCT)\s+FROM\s*(?:NAMED\s*)?(?:<|[\w-]*:\w)
      | DESCRIBE\s*(?:<|[?$]\w|[\w-]*:\w)
      | (?:LOAD|WITH)\s*(?:SILENT)?\s*<
      | (?:CLEAR|DROP|CREATE)\s+(?:SILENT\s+)?(?:GRAPH\s*(?:<|\w*:)|(?:ALL|DEFAULT|NAMED)\s*(?:;|$))
      | (?:COPY|MOVE|ADD)\s+(?:SILENT\s+)?(?:DEFAULT\s+TO\b|(?:GRAPH\s*)?<)
      # A mistyped keyword, before what no question holds.
      | [a-z]{3,10}\s++[^{}\n]{0,200}+\s*+\{[^{}]{0,200}?(?<![\w?])\?[a-z_]
    )""",
    re.IGNORECASE | re.VERBOSE,
)
# rdflib's parser is not thread-safe, and stays broken after one clash.
_PARSER_LOCK = threading.Lock()
# It also recurses a dozen frames for each triple pattern, and forty for each bracket.
_RECURSION_LIMIT = 6000


def looks_like_sparql(text: str) -> bool:
    """Whether a message is a query or an update, and not a question."""
    return _SPARQL_START.match(text) is not None


def admit(sparql: str, service_hosts: Sequence[str] = ()) -> None:
    """Raise QueryError unless the query only reads, from this graph or the allowed hosts."""
    _check_length(sparql)
    for target in _service_targets(tokenize(sparql)):
        _check_service(target.text[1:-1] if target.kind == "iri" else None, service_hosts)
    from rdflib import URIRef

    for node in _nodes(_parse(sparql)[0]):
        if getattr(node, "name", None) == "ServiceGraphPattern":
            _check_service(
                node["term"] if isinstance(node["term"], URIRef) else None, service_hosts
            )
        # Oxigraph may end a prefixed name at a dot, and read on with a keyword.
        if getattr(node, "name", None) == "pname" and _GLUED_SERVICE.search(node.localname or ""):
            _check_service(None, service_hosts)
        # Through these Virtuoso runs any SQL procedure, also those that write or fetch.
        if isinstance(node, URIRef) and re.match("(bif|sql):(?!contains$)", node, re.IGNORECASE):
            raise QueryRefusedError(f"The store's own function {node} is not allowed.")


def parse_query(sparql: str) -> "Query":
    """rdflib's algebra for a SELECT, ASK, CONSTRUCT or DESCRIBE. Safe from any thread."""
    return _parse(sparql)[1]


def _parse(sparql: str) -> tuple[list[Any], "Query"]:
    _check_length(sparql)
    _check_tokens(sparql)
    from rdflib.plugins.sparql.algebra import translateQuery

    with _PARSER_LOCK:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
        try:
            tree = parse_tree(sparql)
            # Listed first, because the translation takes filters out of the tree.
            written = list(_nodes(tree))
            _merge_prefixes(written)
            query = translateQuery(tree)
        except QuerySyntaxError:
            raise
        except RecursionError:
            raise QueryRefusedError(_TOO_MANY_PATTERNS) from None
        except Exception as error:  # rdflib raises the bare class
            raise QueryError(f"The query is not valid SPARQL: {error}") from error
    return [written, query.algebra], query


def _merge_prefixes(nodes: list[Any]) -> None:
    """Of several prefixes for one namespace rdflib knows only the last, so use that one."""
    named = [(node.name, node) for node in nodes if hasattr(node, "name")]
    # `_nodes` lists them backwards.
    namespaces = {node.prefix or "": node.iri for name, node in named[::-1] if name == "PrefixDecl"}
    last = {namespace: prefix for prefix, namespace in namespaces.items()}
    for name, node in named:
        if name == "pname" and (prefix := dict.get(node, "prefix", "")) in namespaces:
            node["prefix"] = last[namespaces[prefix]]


def _check_length(sparql: str) -> None:
    if len(sparql) > QUERY_LENGTH_LIMIT:
        raise QueryRefusedError(
            f"The query has {len(sparql):,} characters; the limit is {QUERY_LENGTH_LIMIT:,}."
        )


def _check_tokens(sparql: str) -> None:
    tokens = tokenize(sparql)
    if len(tokens) > TOKEN_LIMIT:
        raise QueryRefusedError(
            f"The query has {len(tokens):,} tokens; the limit is {TOKEN_LIMIT:,}."
        )
    for before, token in zip([_NOTHING, *tokens], tokens, strict=False):
        if token.kind == "word" and token.text.upper() in _UPDATES and before.text != "@":
            raise QueryRefusedError(
                f"{token.text.upper()} would change the graph. Lexygen only reads: it runs SELECT,"
                " ASK, CONSTRUCT and DESCRIBE."
            )
    if escape := _ESCAPED_ASCII.search(sparql) or _CUT_ESCAPE.search(sparql):
        raise QueryRefusedError(f"Write the character itself in place of {escape.group()}.")
    if max(accumulate(_NESTING.get(token.text, 0) for token in tokens), default=0) > NESTING_LIMIT:
        raise QueryRefusedError(f"The query nests deeper than the limit of {NESTING_LIMIT}.")
    if _count_patterns(tokens) > PATTERN_LIMIT:
        raise QueryRefusedError(_TOO_MANY_PATTERNS)
    # rdflib would supply common prefixes by itself; no store does.
    if missing := undeclared_prefixes(tokens):
        names = ", ".join(f"{prefix}:" for prefix in missing)
        raise QueryError(f"The query has no PREFIX line for {names}")


def _count_patterns(tokens: list[Token]) -> int:
    """Without a parse: a pattern ends where a separator follows a term, outside expressions."""
    brackets: list[str] = []
    count = 0
    for before, token in pairwise([_NOTHING, *tokens]):
        ends_term = before.kind is not Kind.MARK or before.text == "]"
        if token.text in (".", ";", ",", "}", "]") and brackets[-1:] in (["{"], ["["]):
            count += ends_term
        if token.text in ("(", "[", "{"):
            brackets.append(token.text)
        elif token.text in (")", "]", "}"):
            del brackets[-1:]
    return count


def _service_targets(tokens: list[Token]) -> Iterator[Token]:
    """What follows SERVICE, even where the keyword is glued to a neighbour."""
    tokens = [token for token in tokens if token.text.upper() != "SILENT"]
    tokens += [_NOTHING] * 2
    for token, second, third in zip(tokens, tokens[1:], tokens[2:], strict=False):
        text = token.text.upper()
        if token.kind == "word" and "SERVICE" in text:
            yield second
        elif token.kind == "prefixed" and second.text == "{":
            if re.search(r"SERVICE[^:]*:", text):
                yield token
        elif token.kind == "prefixed" and ".SERVICE" in text and third.text == "{":
            yield second


def _check_service(url: str | None, allowed: Sequence[str]) -> None:
    if url is None:
        raise QueryRefusedError("SERVICE is allowed only with the full IRI of an allowed host.")
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise QueryRefusedError(f"SERVICE <{url}> is not a URL.") from error
    if parts.scheme not in ("http", "https") or parts.netloc.lower() not in map(str.lower, allowed):
        raise QueryRefusedError(
            f"SERVICE <{url}> is not allowed. To allow a host, list it under service_hosts."
        )


def _nodes(root: object) -> Iterator[Any]:
    """Everything in one of rdflib's trees, once."""
    from pyparsing import ParseResults

    pending, seen = [root], {}
    while pending:
        node = pending.pop()
        if id(node) in seen:
            continue
        seen[id(node)] = node
        yield node
        if isinstance(node, dict):
            pending.extend(dict.values(node))
        elif isinstance(node, list | tuple | set | ParseResults):
            pending.extend(node)
