"""Line breaks for a query that came with too few."""

import re

from ...kg.sparql.tokens import tokenize

_LONG_LINE = 110
_CLAUSES = {"PREFIX", "BASE", "SELECT", "ASK", "CONSTRUCT", "DESCRIBE", "GROUP", "HAVING", "ORDER"}
_LINE_STARTS = _CLAUSES | {"LIMIT", "FILTER", "OPTIONAL", "MINUS", "BIND", "VALUES", "}"}


def lay_out(sparql: str) -> str:
    """Only white space changes. A query that has a layout, or a comment, is left as it is."""
    sparql = sparql.strip()
    tokens = tokenize(sparql)
    crowded = any(
        len(line) > _LONG_LINE or re.search(r"\{[^{}]*\}", line) for line in sparql.split("\n")
    )
    laid_out = re.search(r"\n[ \t]+\S", sparql)
    commented = sparql.count("#") != sum(token.text.count("#") for token in tokens)
    if not crowded or laid_out or commented:
        return sparql
    text, position, depth, previous = "", 0, 0, ""
    for token in tokens:
        spaced, position = token.start > position, token.start + len(token.text)
        depth = max(0, depth - (token.text == "}"))
        # A full stop with no space after it may be part of a number.
        after_end = previous == "{" or (spaced and previous in (".", "}"))
        begins = token.text.upper() in _LINE_STARTS and (spaced or token.text == "}")
        if text and (begins or (after_end and token.text.upper() not in (".", "UNION"))):
            text += "\n" + "  " * depth
        elif previous == ";" and spaced and token.text.upper() != "SEPARATOR":
            text += "\n" + "  " * (depth + 1)
        elif spaced:
            text += " "
        text += token.text
        depth += token.text == "{"
        previous = token.text
    return text
