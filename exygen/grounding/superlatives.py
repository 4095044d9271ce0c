"""Two ways to write "the highest": a short one for a small model, and one that keeps ties.

SELECT ?x WHERE { BODY } ORDER BY DESC(?v) LIMIT 1
SELECT ?x WHERE { { SELECT (MAX(?v) AS ?best) WHERE { BODY } } { BODY } FILTER(?v = ?best) }
"""

from collections.abc import Callable

from ...kg.sparql.editing import Edit, closing, edited, term_tokens
from ...kg.sparql.tokens import Token

_FUNCTIONS = {"DESC": "MAX", "ASC": "MIN"}
_DIRECTIONS = {function: direction for direction, function in _FUNCTIONS.items()}
# Each step to the long form doubles the text that it rewrites.
MAX_REWRITES = 4

# Given the query, its tokens, and the positions of a SELECT and of the braces of its pattern.
Rule = Callable[[str, list[Token], int, int, int], Edit | None]


def with_limits(sparql: str) -> str:
    return _rewritten(_rewritten(sparql, _limit), _unwrapped)


def with_ties(sparql: str) -> str:
    return _rewritten(sparql, _ties)


def _rewritten(sparql: str, rule: Rule) -> str:
    """The last SELECT first, so that an inner one comes before the one around it."""
    for _ in range(MAX_REWRITES):
        tokens = term_tokens(sparql)
        keys = [token.key for token in tokens]
        selects = (at for at in reversed(range(len(keys))) if keys[at] == "SELECT")
        opened = ((at, keys.index("{", at)) for at in selects if "{" in keys[at:])
        closed = ((at, start, end) for at, start in opened if (end := closing(tokens, start)))
        edit = next(filter(None, (rule(sparql, tokens, *places) for places in closed)), None)
        if edit is None:
            break
        sparql = edited(sparql, [edit])
    return sparql


def _limit(sparql: str, tokens: list[Token], select: int, start: int, end: int) -> Edit | None:
    keys = [token.key for token in tokens]
    match keys[start + 1 : start + 10], keys[end - 7 : end + 2]:
        case (
            ["{", "SELECT", "(", "MAX" | "MIN" as function, "(", _, ")", "AS", best],
            ["}", "FILTER", "(", value, "=", limit, ")", "}", *after],
        ) if best == limit and after in ([], ["}"]):
            body = (closing(tokens, start + 1) or start) + 1
            if keys[body] == "{" and closing(tokens, body) == end - 7:
                pattern = sparql[tokens[body].start : tokens[end - 7].end]
                ending = f"ORDER BY {_DIRECTIONS[function]}({value}) LIMIT 1"
                return Edit(tokens[start].start, tokens[end].end, f"{pattern} {ending}")
    return None


def _unwrapped(sparql: str, tokens: list[Token], select: int, start: int, end: int) -> Edit | None:
    """A query that only repeats the columns of its one subquery is that subquery."""
    keys = [token.key for token in tokens]
    same = keys[start + 1 : 2 * start - select + 3] == ["{", *keys[select : start + 1]]
    if same and end == len(keys) - 1 and closing(tokens, start + 1) == end - 1:
        inner = sparql[tokens[start + 2].start : tokens[end - 2].end]
        return Edit(tokens[select].start, tokens[end].end, inner)
    return None


def _ties(sparql: str, tokens: list[Token], select: int, start: int, end: int) -> Edit | None:
    keys = [token.key for token in tokens]
    match keys[end + 1 : end + 10]:
        case ["ORDER", "BY", "ASC" | "DESC" as direction, "(", value, ")", "LIMIT", "1", *after]:
            last = end + 8
        case ["ORDER", "BY", value, "LIMIT", "1", *after]:
            direction, last = "ASC", end + 5
        case _:
            return None
    plain = "(" not in keys[select:start] and "*" not in keys[select:start]
    if not plain or after[:1] not in ([], ["}"]) or not value.startswith("?"):
        return None
    best = "?best"
    while best in keys:
        best += "_"
    body = sparql[tokens[start].start : tokens[end].end]
    extreme = f"{{ SELECT ({_FUNCTIONS[direction]}({value}) AS {best}) WHERE {body} }}"
    text = f"{{\n  {extreme}\n  {body}\n  FILTER({value} = {best})\n}}"
    return Edit(tokens[start].start, tokens[last].end, text)
