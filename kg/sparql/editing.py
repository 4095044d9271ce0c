"""SPARQL as tokens, so that a query can be read and edited even when it does not parse."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from ..rdf.terms import Iri, Literal, Term


class Kind(StrEnum):
    COMMENT = "comment"
    IRI = "iri"
    STRING = "string"  # with its language tag or datatype
    VARIABLE = "variable"
    NAME = "name"  # a prefixed name
    NUMBER = "number"
    WORD = "word"
    MARK = "mark"


_IRI = r'<[^\s<>"{}|^`\\]*>'
_LOCAL = r"(?:[\w:-]|%[0-9A-Fa-f]{2}|\\[^\w\s])"
_NAME = rf"(?:[^\W\d](?:[\w.-]*[\w-])?)?:(?:{_LOCAL}(?:\.*{_LOCAL})*)?"
_QUOTED = "|".join(
    [rf"{quote * 3}(?:\\.|[^\\])*?{quote * 3}" for quote in "\"'"]
    + [rf"{quote}(?:\\.|[^\\\n{quote}])*{quote}" for quote in "\"'"]
)
_STRING = re.compile(rf"({_QUOTED})(?:@([A-Za-z][A-Za-z0-9-]*)|\^\^({_IRI}|{_NAME}))?")
_TOKEN = re.compile(
    rf"(?P<comment>#[^\n]*)|(?P<iri>{_IRI})|(?P<string>{_STRING.pattern})|(?P<variable>[?$]\w+)"
    rf"|(?P<name>{_NAME})|(?P<number>\d+(?:\.\d+)?(?:[eE][+-]?\d+)?)|(?P<word>\w+)"
    r"|(?P<mark>[<>!=]=|&&|\|\||\S)"
)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}


@dataclass(frozen=True, slots=True)
class Token:
    kind: Kind
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def key(self) -> str:
        """The text, with keywords in upper case."""
        return self.text.upper() if self.kind is Kind.WORD else self.text


@dataclass(frozen=True, slots=True)
class Edit:
    start: int
    end: int
    text: str


def tokenize(sparql: str) -> list[Token]:
    """All tokens but the comments."""
    tokens = (Token(Kind(m.lastgroup or ""), m[0], m.start()) for m in _TOKEN.finditer(sparql))
    return [token for token in tokens if token.kind is not Kind.COMMENT]


def comments(sparql: str) -> list[Token]:
    found = (match for match in _TOKEN.finditer(sparql) if match.lastgroup == Kind.COMMENT)
    return [Token(Kind.COMMENT, match[0], match.start()) for match in found]


def split_prologue(sparql: str) -> tuple[dict[str, str], list[Token]]:
    """The declared prefixes, and the tokens that follow the declarations."""
    tokens, declared, at = tokenize(sparql), {}, 0
    while at + 2 < len(tokens) and tokens[at].key == "PREFIX" and tokens[at + 2].kind is Kind.IRI:
        declared[tokens[at + 1].text.removesuffix(":")] = tokens[at + 2].text[1:-1]
        at += 3
    return declared, tokens[at:]


def term_of(token: Token, prefixes: Mapping[str, str]) -> Term | None:
    """The IRI or quoted literal that a token spells, if its prefix is known."""
    if token.kind in (Kind.IRI, Kind.NAME):
        iri = _expand(token.text, prefixes)
        return Iri(iri) if iri is not None else None
    if token.kind is not Kind.STRING:
        return None
    quoted, language, datatype = _parts(token)
    quotes = 3 if len(quoted) >= 6 and quoted[:3] in ('"""', "'''") else 1
    value = re.sub(r"\\(u[0-9A-Fa-f]{4}|.)", _unescape, quoted[quotes:-quotes])
    if datatype and _expand(datatype, prefixes) is None:
        return None
    return Literal(value, _expand(datatype, prefixes) if datatype else None, language)


def constants(sparql: str, prefixes: Mapping[str, str] | None = None) -> list[tuple[Token, Term]]:
    """The IRIs and quoted literals of a query's body. `prefixes` serve where it declares none."""
    declared, body = split_prologue(sparql)
    declared = {**(prefixes or {}), **declared}
    return [(token, term) for token in body if (term := term_of(token, declared))]


def replacing(token: Token, text: str) -> Edit:
    return Edit(token.start, token.end, text)


def edited(sparql: str, edits: Iterable[Edit]) -> str:
    """Of edits that overlap, only the last in the text is made."""
    limit = len(sparql)
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end), reverse=True):
        if edit.end <= limit:
            sparql, limit = sparql[: edit.start] + edit.text + sparql[edit.end :], edit.start
    return sparql


def closing(tokens: Sequence[Token], opening: int) -> int | None:
    """The position of the bracket that closes the one at `opening`."""
    mark = tokens[opening].text
    steps = {mark: 1, {"(": ")", "{": "}"}[mark]: -1}
    depth = 0
    for at in range(opening, len(tokens)):
        depth += steps.get(tokens[at].text, 0)
        if depth == 0:
            return at
    return None


def canonical(sparql: str) -> tuple[object, ...]:
    """Equal for queries that differ only in layout, prefixes or the names of their variables."""
    declared, body = split_prologue(sparql)
    variables: dict[str, int] = {}
    return tuple(
        variables.setdefault(token.text[1:], len(variables))
        if token.kind is Kind.VARIABLE
        else term_of(token, declared) or token.key
        for token in body
        if token.text != "."
    )


def _parts(token: Token) -> tuple[str, str | None, str | None]:
    match = _STRING.fullmatch(token.text)
    assert match
    return match[1], match[2], match[3]


def _expand(name: str, prefixes: Mapping[str, str]) -> str | None:
    if name.startswith("<"):
        return name[1:-1]
    prefix, _, local = name.partition(":")
    return prefixes[prefix] + local.replace("\\", "") if prefix in prefixes else None


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    return chr(int(code[1:], 16)) if len(code) == 5 else _ESCAPED.get(code, code)
