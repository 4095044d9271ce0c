"""Slips from SQL and from lenient stores, rewritten as standard SPARQL."""

from collections.abc import Callable, Iterator

from ...kg.sparql.editing import Edit, closing, edited, replacing, term_tokens
from ...kg.sparql.tokens import Kind, Token

AGGREGATES = frozenset({"COUNT", "SUM", "AVG", "MIN", "MAX", "SAMPLE", "GROUP_CONCAT"})
_OPERATORS = {"==": "=", "AND": "&&", "OR": "||"}
_CASTS = {"xsd:int", "xsd:long", "xsd:short", "xsd:nonNegativeInteger", "xsd:positiveInteger"}
_MODIFIERS = ("GROUP", "HAVING", "ORDER", "LIMIT", "OFFSET")


def mend_dialect(sparql: str) -> str:
    for rule in _RULES:
        sparql = edited(sparql, rule(term_tokens(sparql)))
    return sparql.strip()


def projection(tokens: list[Token], select: int) -> Iterator[tuple[int, int]]:
    """The first and last position of each item between SELECT and its pattern."""
    at = select + 1
    while at < len(tokens) and tokens[at].key not in ("WHERE", "FROM", "{"):
        keyword = tokens[at].key in ("DISTINCT", "REDUCED")
        call = tokens[at].kind in (Kind.WORD, Kind.NAME) and _key(tokens, at + 1) == "("
        end = at
        if not keyword and (call or tokens[at].text == "("):
            end = closing(tokens, at + call) or len(tokens) - 1
        if not keyword:
            yield at, end
        at = end + 1


def _key(tokens: list[Token], at: int) -> str:
    return tokens[at].key if 0 <= at < len(tokens) else ""


def _positions(tokens: list[Token], *keys: str) -> list[int]:
    return [at for at, token in enumerate(tokens) if token.key in keys]


def _before(token: Token, text: str) -> Edit:
    return Edit(token.start, token.start, text)


def _after(token: Token, text: str) -> Edit:
    return Edit(token.end, token.end, text)


def _spellings(tokens: list[Token]) -> Iterator[Edit]:
    for at, token in enumerate(tokens):
        if token.key in _OPERATORS:
            yield replacing(token, _OPERATORS[token.key])
        elif token.text == "<>" and _key(tokens, at - 2) in ("(", "&&", "||", "AND", "OR"):
            yield replacing(token, "!=")
        elif token.text in _CASTS and _key(tokens, at + 1) == "(":
            yield replacing(token, "xsd:integer")
        elif token.key == "NOT" and _key(tokens, at + 1) == "EXISTS":
            if _key(tokens, at - 1) not in ("FILTER", "(", "&&", "||", ",", "AND", "OR"):
                yield _before(token, "FILTER ")
        elif token.text in (";", ".") and at == len(tokens) - 1:
            yield replacing(token, "")


def _top(tokens: list[Token]) -> Iterator[Edit]:
    for at in _positions(tokens[:-1], "TOP"):
        if len(_positions(tokens, "SELECT", "LIMIT")) == 1:
            yield Edit(tokens[at].start, tokens[at + 1].end, "")
            yield _after(tokens[-1], f" LIMIT {tokens[at + 1].text}")


def _bare_projections(tokens: list[Token]) -> Iterator[Edit]:
    """SELECT ?a, COUNT(?b) becomes SELECT ?a (COUNT(?b) AS ?count)."""
    taken = {token.text for token in tokens}
    for select in _positions(tokens, "SELECT"):
        for start, end in projection(tokens, select):
            first = tokens[start]
            if first.text == ",":
                yield replacing(first, "")
            elif _key(tokens, end + 1) == "AS" and end + 2 < len(tokens):
                yield from (_before(first, "("), _after(tokens[end + 2], ")"))
            elif end > start and not _positions(tokens[start:end], "AS"):
                word = tokens[start + (first.text == "(")]
                name = "?" + (word.text.lower() if word.kind is Kind.WORD else "value")
                while name in taken:
                    name += "_"
                taken.add(name)
                if first.text == "(":
                    yield _before(tokens[end], f" AS {name}")
                else:
                    yield from (_before(first, "("), _after(tokens[end], f" AS {name})"))


def _reused_alias(tokens: list[Token]) -> Iterator[Edit]:
    """In (MAX(?size) AS ?size) the new variable needs a name of its own."""
    if len(selects := _positions(tokens, "SELECT")) == 1:
        for start, end in projection(tokens, selects[0]):
            alias = tokens[end - 1]
            if _key(tokens, end - 2) == "AS" and _positions(tokens[start : end - 2], alias.text):
                yield _after(alias, "_")


def _directions(tokens: list[Token]) -> Iterator[Edit]:
    for at in _positions(tokens, "ASC", "DESC"):
        if _key(tokens, at + 1) == "(":
            continue
        if tokens[at - 1].kind is Kind.VARIABLE:
            variable = tokens[at - 1]
            yield Edit(variable.start, tokens[at].end, f"{tokens[at].key}({variable.text})")
        elif _key(tokens, at + 1).startswith("?"):
            yield replacing(tokens[at + 1], f"({tokens[at + 1].text})")


def _bare_filters(tokens: list[Token]) -> Iterator[Edit]:
    for at in _positions(tokens, "FILTER"):
        if _key(tokens, at + 1).startswith("?") and _key(tokens, at + 4) in (".", "}"):
            yield from (_before(tokens[at + 1], "("), _after(tokens[at + 3], ")"))


def _modifiers_inside(tokens: list[Token]) -> Iterator[Edit]:
    """ORDER BY and LIMIT belong after the last brace."""
    modifiers = _positions(tokens, *_MODIFIERS)
    if modifiers and len(_positions(tokens, "SELECT")) == 1 and tokens[-1].text == "}":
        first = modifiers[0]
        if not _positions(tokens[first:-1], "{", "}"):
            yield from (_before(tokens[first], "} "), replacing(tokens[-1], ""))


def _missing_group(tokens: list[Token]) -> Iterator[Edit]:
    """Virtuoso groups by the plain variables beside an aggregate; the standard must be told."""
    selects, braces = _positions(tokens, "SELECT"), _positions(tokens, "}")
    if len(selects) != 1 or not braces or _positions(tokens, "GROUP"):
        return
    items = list(projection(tokens, selects[0]))
    plain = [tokens[start].text for start, _ in items if tokens[start].kind is Kind.VARIABLE]
    if plain and _positions(tokens, *AGGREGATES):
        yield _after(tokens[braces[-1]], f" GROUP BY {' '.join(plain)}")


_RULES: tuple[Callable[[list[Token]], Iterator[Edit]], ...] = (
    _spellings,
    _top,
    _bare_projections,
    _reused_alias,
    _directions,
    _bare_filters,
    _modifiers_inside,
    _missing_group,
)
