"""A result as rows that a person can read and a page can sort."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NotRequired, TypedDict

from ...kg.rdf.terms import XSD
from ...kg.stores.graph import Result
from ..reply.columns import Columns, Row, number_in
from .term_names import TermNames

_DATES = {XSD + name for name in ("date", "dateTime", "dateTimeStamp", "gYear", "gYearMonth")}
_DATE = re.compile(r"(-?\d{4,9})(?:-(\d\d)(?:-(\d\d)(?:T(\d\d):(\d\d):(\d\d))?)?)?")
_WEB_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)

Kind = Literal["number", "identifier", "date", "text"]
_KINDS: dict[str, Kind] = {"quantity": "number", "year": "date", "identifier": "identifier"}


class Cell(TypedDict):
    text: str
    iri: NotRequired[str]
    # Only ever an http or https address.
    link: NotRequired[str]
    # A number, or a date in years.
    rank: NotRequired[float]


class Column(TypedDict):
    title: str
    kind: Kind


@dataclass(frozen=True, slots=True)
class Table:
    columns: list[Column]
    rows: list[list[Cell]]


def table_of(results: dict[str, Any] | None, columns: Columns, names: TermNames) -> Table | None:
    result = Result(results or {})
    variables, bindings = result.variables, result.bindings
    if not (variables and bindings):
        return None
    kinds = {name: _kind(bindings, name, columns) for name in variables}
    return Table(
        [Column(title=title_of(name, columns, names), kind=kind) for name, kind in kinds.items()],
        [[cell_of(row, name, columns, names) for name in variables] for row in bindings],
    )


def title_of(variable: str, columns: Columns, names: TermNames) -> str:
    title, unit = names.column(variable), columns.style(variable).unit
    if not unit or unit in title.partition("(")[2].rstrip(")").split():
        return title
    return f"{title[:-1]}, {unit})" if title.endswith(")") else f"{title} ({unit})"


def _years_in(cell: Mapping[str, str]) -> float | None:
    if cell.get("datatype") not in _DATES or not (date := _DATE.match(cell["value"])):
        return None
    year, month, day, hour, minute, second = (int(part or 0) for part in date.groups())
    days = max(day - 1, 0) + (hour + (minute + second / 60) / 60) / 24
    return year + (max(month - 1, 0) + days / 31) / 12


def _kind(bindings: list[dict[str, dict[str, str]]], variable: str, columns: Columns) -> Kind:
    cells = [row[variable] for row in bindings if variable in row]
    if cells and all(number_in(cell) is not None for cell in cells):
        return _KINDS[columns.style(variable).kind]
    return "date" if cells and all(_years_in(cell) is not None for cell in cells) else "text"


def cell_of(
    row: Row, variable: str, columns: Columns, names: TermNames, *, with_unit: bool = False
) -> Cell:
    bound, cell = row.get(variable), Cell(text=columns.text(row, variable, with_unit=with_unit))
    if bound is None or not isinstance(bound["value"], str):
        return cell
    if bound["type"] == "uri" and bound["value"] in names.terms:
        return Cell(text=names.term(bound["value"]))
    if bound["type"] == "uri":
        return entity_cell(bound["value"], cell["text"])
    if _WEB_ADDRESS.fullmatch(bound["value"]):
        cell["link"] = bound["value"]
    for rank in (number_in(bound), _years_in(bound)):
        if rank is not None:
            cell["rank"] = rank
    return cell


def entity_cell(iri: str, label: str) -> Cell:
    cell = Cell(text=label, iri=iri)
    if _WEB_ADDRESS.fullmatch(iri):
        cell["link"] = iri
    return cell
