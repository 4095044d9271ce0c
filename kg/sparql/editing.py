"""Reading the terms of a query and editing it, token by token."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ..rdf.terms import Iri, Literal, Term
from .tokens import Kind, Token, tokenize

_LITERAL = re.compile(
    r"""(?P<quote>\"\"\"|'''|["'])(?P<text>.*)(?P=quote)(?:@(?P<tag>[\w-]+)|\^\^(?P<type>.+))?""",
    re.DOTALL,
)
_TAG = re.compile(r"@[A-Za-z][A-Za-z0-9-]*")
_ESCAPE = re.compile(r"\\(u[0-9A-Fa-f]{4}|U00(?:0[0-9A-Fa-f]|10)[0-9A-Fa-f]{4}|.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}


@dataclass(frozen=True, slots=True)
class Edit:
    start: int
    end: int
    text: str


def term_tokens(sparql: str) -> list[Token]:
    """The tokens, with each string joined to its language tag or datatype."""
    tokens, end = tokenize(sparql), 0
    joined = []
    for at, token in enumerate(tokens):
        if token.start < end:
            continue
        end = token.end
        if token.kind is Kind.STRING and (tag := _TAG.match(sparql, end)):
            end = tag.end()
        elif token.kind is Kind.STRING and sparql.startswith("^^", end):
            named = (it for it in tokens[at + 3 : at + 4] if it.kind in (Kind.IRI, Kind.NAME))
            end = next((it.end for it in named if it.start == end + 2), end)
        joined.append(token._replace(text=sparql[token.start : end]))
    return joined


def split_prologue(sparql: str) -> tuple[dict[str, str], list[Token]]:
    """The declared prefixes, and the tokens that follow the declarations."""
    tokens, declared, at = term_tokens(sparql), {}, 0
    while at + 2 < len(tokens) and tokens[at].key == "PREFIX" and tokens[at + 2].kind is Kind.IRI:
        declared[tokens[at + 1].text.removesuffix(":")] = tokens[at + 2].text[1:-1]
        at += 3
    return declared, tokens[at:]


def term_of(token: Token, prefixes: Mapping[str, str]) -> Term | None:
    """The IRI or quoted literal that a token spells, if its prefix is known."""
    if token.kind in (Kind.IRI, Kind.NAME):
        iri = _expand(token.text, prefixes)
        return Iri(iri) if iri is not None else None
    if token.kind is not Kind.STRING or not (parts := _LITERAL.fullmatch(token.text)):
        return None
    datatype = parts["type"] and _expand(parts["type"], prefixes)
    if parts["type"] and not datatype:
        return None
    return Literal(_ESCAPE.sub(_unescape, parts["text"]), datatype, parts["tag"])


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


def _expand(name: str, prefixes: Mapping[str, str]) -> str | None:
    if name.startswith("<"):
        return name[1:-1]
    prefix, _, local = name.partition(":")
    return prefixes[prefix] + local.replace("\\", "") if prefix in prefixes else None


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPED.get(code, code)
