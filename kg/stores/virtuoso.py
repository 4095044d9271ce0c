"""Restoring the values that Virtuoso's JSON results misstate."""

from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from typing import Any

from pyoxigraph import Literal, RdfFormat, parse

from ..rdf.terms import XSD

Row = dict[str, dict[str, Any]]

_RESULTS = "http://www.w3.org/2005/sparql-results#"
_ROUNDED = (XSD + "double", XSD + "float")
_DURATIONS = (XSD + "duration", XSD + "dayTimeDuration", XSD + "yearMonthDuration")


def respell(rows: list[Row]) -> None:
    """Virtuoso writes a boolean as 1 or 0, and a duration as its seconds or its whole months."""
    for cell in (cell for row in rows for cell in row.values()):
        datatype, text = cell.get("datatype"), cell["value"]
        if datatype == XSD + "boolean":
            cell["value"] = {"1": "true", "0": "false"}.get(text, text)
        elif datatype in _DURATIONS and (amount := _number(text)) is not None:
            size = f"{abs(amount).normalize():f}"
            is_months = text.lstrip("-").isdigit() and amount
            cell["value"] = "-" * (amount < 0) + (f"P{size}M" if is_months else f"PT{size}S")


def has_rounded(rows: list[Row]) -> bool:
    """Whether there are numbers of a type that JSON results cut to six digits."""
    return any(_is_rounded(cell) for row in rows for cell in row.values())


def restore_digits(rows: list[Row], turtle: bytes) -> None:
    """`turtle` is the same result in the one format in which Virtuoso writes all the digits."""
    for row, exact in zip(rows, _solutions(turtle), strict=False):
        for name, cell in row.items():
            number = _number(exact.get(name, "")) if _is_rounded(cell) else None
            # The second run may have had its rows in another order.
            if number is not None and float(f"{float(number):.6g}") == float(cell["value"]):
                digits = 7 if cell["datatype"] == XSD + "float" else 17
                cell["value"] = repr(float(f"{float(number):.{digits}g}"))
                if cell["datatype"] in _DURATIONS:
                    cell["value"] = f"{number:.3f}"


def _is_rounded(cell: dict[str, Any]) -> bool:
    text, datatype = cell["value"], cell.get("datatype")
    is_seconds = datatype in _DURATIONS and not text.lstrip("-").isdigit()
    return (datatype in _ROUNDED or is_seconds) and _number(text) is not None


def _solutions(turtle: bytes) -> Iterator[dict[str, str]]:
    links: dict[str, dict[object, list[Any]]] = {}
    for quad in parse(turtle, RdfFormat.TURTLE, lenient=True):
        by_subject = links.setdefault(quad.predicate.value.removeprefix(_RESULTS), {})
        by_subject.setdefault(quad.subject, []).append(quad.object)
    for solution in (one for found in links.get("solution", {}).values() for one in found):
        pairs = (
            (links["variable"][binding][0], links.get("value", {}).get(binding, [None])[0])
            for binding in links.get("binding", {}).get(solution, ())
        )
        yield {name.value: value.value for name, value in pairs if isinstance(value, Literal)}


def _number(text: str) -> Decimal | None:
    try:
        number = Decimal(text)
    except InvalidOperation:
        return None
    return number if number.is_finite() else None
