"""Names for the blank nodes of a result. Only the query that found them can find them again."""

from collections import defaultdict

from ...kg.errors import QueryError
from ...kg.names.forms import NAMING, choose_label
from ...kg.profile.standard_terms import label_properties
from ...kg.sparql.editing import split_prologue
from ...kg.stores.graph import Graph, Result
from ...kg.view.view import View

_SECONDS = 5.0
_MOST_PROPERTIES = 12


def with_blank_names(
    graph: Graph, view: View, sparql: str, result: Result, language: str
) -> tuple[Result, dict[str, str]]:
    """The result, and a label for each blank node in it that has a name.

    A store may number blank nodes anew in each result, so the rows are fetched with the names.
    """
    columns = [v for v in result.variables if any(_is_blank(row, v) for row in result.bindings)]
    namings = list(dict.fromkeys(c.naming for c in view.classes.values() if c.naming))
    labels = label_properties(view)
    properties = list(dict.fromkeys([*labels, *(p for n in namings for p in n)]))[:_MOST_PROPERTIES]
    if not columns or not properties or result.cut:
        return result, {}
    start = split_prologue(sparql)[1][0].start
    patterns = (
        view.sparql(prop, f"?{column}", f"?{column}_name{n}", short=False, stem=f"{column}_to{n}_")
        for column in columns
        for n, prop in enumerate(properties)
    )
    optional = (f"OPTIONAL {{ {pattern} }}" for pattern in patterns)
    naming = f"{sparql[:start]}SELECT * WHERE {{ {{ {sparql[start:]}\n}} {' '.join(optional)} }}"
    try:
        named = graph.query(naming, timeout=_SECONDS)
    except QueryError:
        return result, {}
    values: dict[str, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for row in named.bindings:
        for column in (column for column in columns if _is_blank(row, column)):
            for n, prop in enumerate(properties):
                if cell := row.get(f"{column}_name{n}"):
                    values[row[column]["value"]][prop][cell.get("xml:lang", "")] = cell["value"]
    rows = {repr(own): own for row in named.bindings for own in [_only(row, result.variables)]}
    if named.cut or len(rows) != len({repr(row) for row in result.bindings}):
        return result, {}
    if rows.keys() != {repr(_only(row, result.variables)) for row in result.bindings}:
        result = Result({**result.json, "results": {"bindings": list(rows.values())}})
    names = {node: _name(found, labels, namings, language) for node, found in values.items()}
    return result, {node: name for node, name in names.items() if name}


def _is_blank(row: dict[str, dict[str, str]], column: str) -> bool:
    return row.get(column, {}).get("type") == "bnode"


def _only(row: dict[str, dict[str, str]], columns: list[str]) -> dict[str, dict[str, str]]:
    return {column: row[column] for column in columns if column in row}


def _name(
    values: dict[str, dict[str, str]],
    labels: list[str],
    namings: list[tuple[str, ...]],
    language: str,
) -> str | None:
    by_language: dict[str, str] = {}
    for prop in reversed(labels):
        by_language |= values.get(prop, {})
    for naming in namings:
        if all(prop in values for prop in naming):
            parts = (choose_label(values[prop], language) or "" for prop in naming)
            by_language.setdefault(NAMING, " ".join(parts))
    return choose_label(by_language, language)
