"""SPARQL text as tokens, so that a query can be checked and edited even when it does not parse."""

import re
from enum import StrEnum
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
    | (?P<number>\d++(?:\.\d++)?(?:[eE][+-]?\d++)?)
    | (?P<word>\w+)
    | (?P<mark>[<>!=]= | && | \|\| | \S)
    """,
    re.VERBOSE | re.DOTALL,
)


class Kind(StrEnum):
    IRI = "iri"
    STRING = "string"
    VARIABLE = "variable"
    NAME = "prefixed"
    NUMBER = "number"
    WORD = "word"
    MARK = "mark"


_KINDS = {kind.value: kind for kind in Kind}


class Token(NamedTuple):
    kind: Kind
    text: str
    start: int = 0

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def key(self) -> str:
        """The text, with keywords in upper case."""
        return self.text.upper() if self.kind is Kind.WORD else self.text


def tokenize(sparql: str) -> list[Token]:
    """Comments are left out."""
    return [
        Token(_KINDS[str(match.lastgroup)], match.group(), match.start())
        for match in _TOKEN.finditer(sparql)
        if match.lastgroup != "comment"
    ]


def undeclared_prefixes(tokens: list[Token]) -> list[str]:
    used = [token.text.partition(":")[0] for token in tokens if token.kind is Kind.NAME]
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
        if depth == 0 and token.kind is Kind.WORD:
            found.setdefault(token.text.upper(), at)
    return found
