"""SPARQL text as tokens, for the checks that need no parser."""

import re
from itertools import pairwise
from typing import NamedTuple

# A string that is never closed is one token too; to look for its end again and again is quadratic.
_TOKEN = re.compile(
    r"""
      (?P<comment>\#[^\r\n]*)
    | (?P<string>\"\"\"(?:[^"\\]|\\.|"(?!""))*+(?:\"\"\")? | '''(?:[^'\\]|\\.|'(?!''))*+(?:''')?
        | "(?:[^"\\\r\n]|\\.)*+"? | '(?:[^'\\\r\n]|\\.)*+'?)
    | (?P<iri><(?:[^<>"{}|^`\\\x00-\x20]|\\[uU])*+>)
    | (?P<variable>[?$]\w+)
    | (?P<prefixed>(?:[^\W\d][\w.-]{0,200}+)?:(?:[\w:%-]|\\.|\.++(?=[\w:%\\-]))*+)
    | (?P<word>\w+)
    | (?P<mark>\S)
    """,
    re.VERBOSE | re.DOTALL,
)


class Token(NamedTuple):
    kind: str
    text: str
    start: int = 0


def tokenize(sparql: str) -> list[Token]:
    """Comments are left out."""
    return [
        Token(str(match.lastgroup), match.group(), match.start())
        for match in _TOKEN.finditer(sparql)
        if match.lastgroup != "comment"
    ]


def undeclared_prefixes(tokens: list[Token]) -> list[str]:
    used = [token.text.partition(":")[0] for token in tokens if token.kind == "prefixed"]
    declared = {
        name.text.partition(":")[0]
        for keyword, name in pairwise(tokens)
        if keyword.text.upper() == "PREFIX"
    }
    return [prefix for prefix in dict.fromkeys(used) if prefix not in declared | {"_"}]


def outer_keywords(tokens: list[Token]) -> dict[str, int]:
    """The words outside all braces, in upper case, each with its first position."""
    depth = 0
    found: dict[str, int] = {}
    for at, token in enumerate(tokens):
        depth += (token.text == "{") - (token.text == "}")
        if depth == 0 and token.kind == "word":
            found.setdefault(token.text.upper(), at)
    return found
