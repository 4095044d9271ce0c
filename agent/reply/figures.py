"""The figure that a ranking or an order goes by, fetched beside an answer that does not show it."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

from ...grammar.meaning.nodes import ITSELF, Among, Expression, OneOf, Related, Things, Value
from ...grammar.meaning.paths import inverse
from ...grammar.meaning.questions import Meaning, Rows
from ...kg.errors import QueryError
from ...kg.rdf.terms import XSD, Iri
from ...kg.stores.graph import Result
from ..knowledge.parts import Knowledge
from ..turn_record import Figure
from .columns import number_in

_MOST_THINGS = 300
_SECONDS = 2.0
_TIMES = {XSD + name for name in ("date", "dateTime", "gYear", "gYearMonth", "duration")}


def figure_of(knowledge: Knowledge, meaning: Meaning, result: Result) -> Figure | None:
    """The answer's own query stays as it is, and selects only what was asked."""
    if result.cut or not (ranked := _ranked_by(meaning)) or not result.variables:
        return None
    measure, highest = ranked
    things = tuple(dict.fromkeys(row[0] for row in result.rows() if isinstance(row[0], Iri)))
    if not 0 < len(things) <= _MOST_THINGS:
        return None
    sparql = knowledge.grammar.query(Rows(Things((OneOf(things),)), (ITSELF, measure)))
    # The answer stands without its figure.
    with suppress(QueryError):
        found = knowledge.graph.query(sparql, trusted=True, timeout=_SECONDS)
        thing, variable = found.variables[0], found.variables[-1]
        rows = [row for row in found.bindings if thing in row and _is_figure(row.get(variable))]
        # Of a thing's several values, the one that gave it its place comes last, and is kept.
        rows.sort(key=lambda row: _size(row[variable]), reverse=not highest)
        values = {row[thing]["value"]: row[variable] for row in rows}
        if values and not found.cut and variable not in result.variables:
            return Figure(variable=variable, sparql=sparql, values=values)
    return None


def styles_of(
    knowledge: Knowledge, meaning: Meaning, result: Result, figure: Figure | None, language: str
) -> dict[str, dict[str, Any]]:
    """The kind and unit of each computed column, which its query does not show."""
    is_aligned = len(result.variables) == len(meaning.columns)
    columns = dict(zip(result.variables, meaning.columns, strict=True)) if is_aligned else {}
    if figure and (ranked := _ranked_by(meaning)):
        columns[figure["variable"]] = ranked[0]
    computed: dict[str, Expression] = {n: k for n, k in columns.items() if not isinstance(k, Value)}
    # The query of a derived property, such as a year taken from an IRI, hides it too.
    link = meaning.things.only
    own = Value(inverse(link.relation)) if isinstance(link, Related) else ITSELF
    values = {name: own if k == ITSELF else k for name, k in columns.items()}
    derived = knowledge.view.definitions
    paths = {name: k for name, k in values.items() if k.path.steps}
    computed |= {name: k for name, k in paths.items() if k.path.last.property in derived}
    styles = {name: knowledge.numbers.of_column(k, language) for name, k in computed.items()}
    return {name: asdict(style) for name, style in styles.items() if style}


def with_figure(result: Result, figure: Figure | None) -> Result:
    """The result as it is shown, with the figure as its last column."""
    if figure is None:
        return result
    first, name, values = result.variables[0], figure["variable"], figure["values"]
    rows = [
        {**row, name: values[iri]} if (iri := row.get(first, {}).get("value")) in values else row
        for row in result.bindings
    ]
    head = {"vars": [*result.variables, name]}
    return Result({"head": head, "results": {"bindings": rows}}, result.cut)


def _ranked_by(meaning: Meaning) -> tuple[Expression, bool] | None:
    if not isinstance(meaning, Rows) or meaning.columns[0] != ITSELF:
        return None
    things = meaning.things
    ranking = (things.only.things if isinstance(things.only, Among) else things).ranking
    keys = [(order.column, order.descending) for order in meaning.order[:1]]
    keys += [(ranking.measure, ranking.highest)] if ranking else []
    return next((key for key in keys if key[0] not in meaning.columns), None)


def _is_figure(cell: dict[str, str] | None) -> bool:
    return cell is not None and (number_in(cell) is not None or cell.get("datatype") in _TIMES)


def _size(cell: dict[str, str]) -> tuple[float, str]:
    return number_in(cell) or 0.0, cell["value"]
