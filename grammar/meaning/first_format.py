"""Reading the meanings that version 0.1 stored: each node as {name: [fields in order]}."""

from collections.abc import Callable
from typing import Any

from ...kg.rdf.terms import Iri, Literal
from . import nodes as n
from .paths import Path, Step, chain
from .questions import Meaning, Order, Rows, Totals, Whether

_Relation = tuple[tuple[Step, ...], ...]


def read_first_format(data: Any) -> Any:
    if isinstance(data, list):
        return tuple(map(read_first_format, data))
    if isinstance(data, dict):
        [(name, parts)] = data.items()
        return _READERS[name](*read_first_format(parts))
    return data


def _things(members: tuple[n.Condition | n.Ranking, ...]) -> n.Things:
    """A superlative stood among the conditions, and ranked whatever met the others."""
    things = n.Things(tuple(m for m in members if not isinstance(m, n.Ranking)))
    for ranking in (m for m in members if isinstance(m, n.Ranking)):
        things = n.Things(things.as_conditions, ranking)
    return things


def _column(
    relation: _Relation, target: n.Things, function: n.Function | None, value: _Relation
) -> n.Expression:
    return n.applying(function, n.Value(chain(n.narrowed(Path(relation), target), Path(value))))


def _meaning(
    things: n.Things,
    columns: tuple[n.Expression, ...],
    grouped: bool,
    order: tuple[Order, ...],
    limit: int | None,
    yes_no: bool,
) -> Meaning:
    if yes_no:
        return Whether(things)
    if not grouped and all(column.function for column in columns):
        return Totals(things, columns)
    return Rows(things, columns, order, limit)


_READERS: dict[str, Callable[..., object]] = {
    "Iri": Iri,
    "Literal": Literal,
    "Step": Step,
    "Operator": n.Operator,
    "Function": n.Function,
    "Position": n.Position,
    "Things": _things,
    "Column": _column,
    "IsA": n.IsA,
    "OneOf": n.OneOf,
    "Related": lambda relation, target: n.Related(Path(relation), target),
    "Not": n.Not,
    "AnyOf": lambda options: n.AnyOf(options) if len(options) > 1 else n.Among(options[0]),
    "Summary": n.Summary,
    "Compare": n.Compare,
    "Contains": n.Contains,
    "Extreme": n.Ranking,
    "Order": Order,
    "Meaning": _meaning,
}
