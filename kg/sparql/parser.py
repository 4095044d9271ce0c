"""rdflib's SPARQL parser, with its faults mended and errors that point at the slip.

Not thread-safe: the guard holds its lock around each call.
"""

import re
from functools import cache
from typing import Any

from ..errors import QuerySyntaxError

_SHORT_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
_QUOTED_LENGTH = 30


def parse_tree(sparql: str) -> Any:
    from pyparsing import ParseBaseException

    try:
        tree = _parsed(sparql)
    except ParseBaseException as error:
        raise _syntax_error(sparql) from error
    if tree[1].name == "DescribeQuery":
        # For DESCRIBE * the parser leaves out the list that the translation reads.
        tree[1].setdefault("var", [])
    return tree


def _parsed(sparql: str) -> Any:
    # rdflib takes four hex digits after a short escape for a part of it.
    return _parser().parseQuery(_SHORT_ESCAPE.sub(r"\\U0000\1", sparql))


@cache
def _parser() -> Any:
    from rdflib import XSD, Literal
    from rdflib.plugins.sparql import parser

    # rdflib 7.6 cannot negate a decimal, and so fails on -1.5 as a term.
    parser.DECIMAL_NEGATIVE.set_parse_action(lambda it: Literal(f"-{it[0]}", datatype=XSD.decimal))
    return parser


def _syntax_error(sparql: str) -> QuerySyntaxError:
    """pyparsing blames the start of the query. The slip is at the furthest token that it tried.

    It looks for a comment before each token, so that rule's failures tell how far it came.
    """
    from pyparsing import ParseBaseException

    furthest = (0, sparql)

    def note(text: str, position: int, *_: object) -> None:
        nonlocal furthest
        furthest = max(furthest, (position, text))

    comment = _parser().Query.ignoreExprs[-1]
    comment.set_fail_action(note)
    try:
        _parsed(sparql)
    except ParseBaseException:
        pass
    finally:
        comment.set_fail_action(None)
    position, text = furthest
    rest = text[position:].lstrip()
    line = text.count("\n", 0, len(text) - len(rest)) + 1
    return QuerySyntaxError(line, rest.partition("\n")[0][:_QUOTED_LENGTH].rstrip())
