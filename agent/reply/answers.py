"""A result, and the sentence that tells it."""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from ...grammar.language.replies import Replies
from ...grammar.language.replies import replies as replies_in
from ...grammar.meaning.nodes import Function
from ...grammar.meaning.questions import Totals
from ...grammar.understanding import Reading
from ...kg.errors import QueryError
from ...kg.names.matches import Names
from ...kg.profile.standard_terms import ALTERNATIVE_LABELS, LABELS
from ...kg.rdf.terms import RDF_TYPE
from ...kg.sparql.editing import split_prologue
from ...kg.stores.graph import Graph, Result
from ...kg.support.folding import fold
from ..turn_record import Backlink, Turn
from .columns import Columns, Row, number_in

_ROWS_TOLD = 10
_FACTS_TOLD = 12
_VALUES_TOLD = 4
_CHARACTERS_TOLD = 120
# Of a value that is the whole answer. `results` holds all of it.
_CHARACTERS_ALONE = 2_000
_COUNTING_SECONDS = 5.0

Labels = Mapping[str, str]


def labels_for(names: Names, result: Result, language: str) -> dict[str, str]:
    cells = (cell for row in result.bindings for cell in row.values())
    iris = dict.fromkeys(cell["value"] for cell in cells if cell["type"] == "uri")
    return names.labels(iris, language) if iris else {}


def in_reading_order(result: Result, labels: Labels) -> Result:
    """For a query with no order of its own: numbers by size, and names by the alphabet."""

    def place(cell: Mapping[str, Any] | None) -> tuple[float, str]:
        if cell is None:
            return math.inf, ""
        number, value = number_in(cell), str(cell["value"])
        return math.inf if number is None else number, fold(labels.get(value, value))

    variables = result.variables
    rows = sorted(result.bindings, key=lambda row: [place(row.get(name)) for name in variables])
    return Result({**result.json, "results": {"bindings": rows}}, result.cut) if rows else result


def is_empty(result: Result) -> bool:
    """The average of nothing is one row without a value."""
    return result.boolean is None and not any(result.bindings)


def total_rows(graph: Graph, sparql: str, result: Result, *, trusted: bool) -> int | None:
    if result.boolean is not None:
        return None
    if not result.cut:
        return 0 if is_empty(result) else len(result.bindings)
    start = split_prologue(sparql)[1][0].start
    counting = f"{sparql[:start]}SELECT (COUNT(*) AS ?rows_in_all) WHERE {{ {sparql[start:]}\n}}"
    try:
        counted = graph.query(counting, trusted=trusted, timeout=_COUNTING_SECONDS)
        total = int(counted.bindings[0]["rows_in_all"]["value"])
    except (QueryError, LookupError, ValueError):
        return None
    # A server that caps its rows may cap the rows that it counts.
    return total if total > len(result.bindings) else None


def sentence(
    replies: Replies, result: Result, columns: Columns, total: int | None, reading: Reading | None
) -> str:
    if result.boolean is not None:
        return replies.say("answer.yes" if result.boolean else "answer.no")
    if is_empty(result):
        return replies.say("answer.empty")
    rows = result.bindings
    if total == 1 and _counts(reading):
        return replies.say("answer.count", int(rows[0][result.variables[0]]["value"]))
    if total == 1:
        return _ended(
            replies.say("answer.value", value=_row(result, rows[0], columns, _CHARACTERS_ALONE))
        )
    told = [_row(result, row, columns, _CHARACTERS_TOLD) for row in rows[: _ROWS_TOLD + 1]]
    if total is None:
        return replies.say("answer.at_least", len(rows), rows=", ".join([*told, "…"])).rstrip(".")
    return _ended(replies.say("answer.rows", total, rows=replies.first_of(told, _ROWS_TOLD, total)))


def above_table(turn: Turn) -> str:
    """The sentence without its rows, which a table would only repeat."""
    total, rows = turn.details.total, Result(turn.results or {}).bindings
    if len(rows) < 2:
        return turn.details.answer
    key = "answer.table" if total else "answer.cut_table"
    return replies_in(turn.language).say(key, total or len(rows))


def description(replies: Replies, name: str, result: Result, columns: Columns) -> str:
    """From rows that end in a property and its value."""
    *_, property, value = result.variables
    values: dict[str, list[str]] = defaultdict(list)
    for row in result.bindings:
        iri = row[property]["value"]
        told = _shortened(columns.text(row, value, with_unit=True), _CHARACTERS_TOLD)
        if iri not in (*LABELS, *ALTERNATIVE_LABELS) and told != name and told not in values[iri]:
            values[iri].append(told)
    if classes := values.pop(RDF_TYPE, None):
        name += f" ({', '.join(classes[:_VALUES_TOLD])})"
    if not values:
        return f"{name}."
    facts = [
        f"{columns.labels[iri]}: {replies.first_of(sorted(told, key=fold), _VALUES_TOLD)}"
        for iri, told in values.items()
    ]
    more = ["…"] if len(facts) > _FACTS_TOLD or result.cut else []
    return _ended(
        replies.say("answer.about", name=name, facts="; ".join(facts[:_FACTS_TOLD] + more))
    )


def backlink_line(replies: Replies, backlink: Backlink) -> str:
    told = [_shortened(label, _CHARACTERS_TOLD) for label in backlink["labels"].values()]
    if (total := backlink["total"]) is None:
        things = ", ".join([*told[:_VALUES_TOLD], "…"])
    else:
        things = replies.first_of(told, _VALUES_TOLD, total)
    return _ended(f"{backlink['question']} {things}.")


def _counts(reading: Reading | None) -> bool:
    if reading is None or not isinstance(reading.meaning, Totals):
        return False
    return [column.function for column in reading.meaning.columns] == [Function.COUNT]


def _row(result: Result, row: Row, columns: Columns, length: int) -> str:
    cells = (columns.text(row, name, with_unit=True) for name in result.variables)
    first, *rest = [_shortened(cell, length) for cell in cells if cell] or ["–"]
    return f"{first} ({'; '.join(rest)})" if rest else first


def _shortened(text: str, length: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1] + "…"


def _ended(text: str) -> str:
    """A value such as "Acme Inc." brings its own full stop."""
    return text[:-1] if text.endswith(("..", "….")) else text
