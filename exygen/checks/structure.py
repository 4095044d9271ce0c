"""Faults that make a query run and yet mean nothing."""

from collections.abc import Iterator

from ...kg.sparql.editing import closing
from ...kg.sparql.tokens import Kind
from .patterns import Outline


def structure_faults(outline: Outline) -> Iterator[str]:
    for variable in _unbound(outline):
        yield f"No triple pattern binds {variable}."
    if loose := _loose_part(outline):
        yield f"The patterns with {loose} are not joined to the rest of the query."


def _unbound(outline: Outline) -> list[str]:
    """Outside round brackets and within braces, a variable is in a pattern or in VALUES."""
    bound, stack = set(), []
    for at, token in enumerate(outline.tokens):
        if token.text in ("{", "("):
            stack.append(token.text if outline.keys[at - 1] != "VALUES" else "{")
        elif token.text in ("}", ")"):
            stack = [key for key in stack[:-1] if token.text == ")" or key != "SELECT"]
        elif token.key == "SELECT":
            stack.append("SELECT")
        elif token.kind is Kind.VARIABLE and (
            stack[-1:] == ["{"] or outline.keys[at - 1] in ("AS", "VALUES")
        ):
            bound.add(token.text[1:])
    variables = (token.text for token in outline.tokens if token.kind is Kind.VARIABLE)
    return [variable for variable in dict.fromkeys(variables) if variable[1:] not in bound]


def _loose_part(outline: Outline) -> str | None:
    """A variable of a part that multiplies the rows, or that has no bearing on them."""
    if outline.uses("UNION", "*") or outline.form not in ("SELECT", "ASK"):
        return None
    groups = [{name.partition("'")[0] for name in p.variables} for p in outline.patterns]
    parts: list[set[str]] = []
    for group in filter(None, [*groups, *_expressions(outline)]):
        joined = [part for part in parts if part & group]
        parts = [part for part in parts if part not in joined] + [group.union(*joined)]
    named = {
        name
        for pattern in outline.patterns
        if len(pattern.variables) == 1 and not str(pattern.predicate).endswith("#type")
        for name in pattern.variables
    }
    for part in parts if len(parts) > 1 else ():
        idle = outline.selected and part.isdisjoint(outline.selected)
        if idle or (part.isdisjoint(named) and outline.keys.count("SELECT") < 2):
            return min(part)
    return None


def _expressions(outline: Outline) -> Iterator[set[str]]:
    """The variables of each bracketed expression."""
    for at, token in enumerate(outline.tokens):
        if token.text == "(":
            inside = outline.tokens[at : closing(outline.tokens, at)]
            yield {token.text for token in inside if token.kind is Kind.VARIABLE}
