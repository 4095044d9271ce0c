"""A whole result as CSV that a spreadsheet opens with a double click."""

import csv
import io
import re
from collections.abc import Mapping
from contextlib import suppress

from babel import Locale, UnknownLocaleError
from babel.numbers import get_decimal_symbol

from ...kg.rdf.terms import local_name
from ...kg.stores.graph import Result
from ..reply.answers import number_in
from .term_names import TermNames

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")


def result_csv(result: Result, labels: Mapping[str, str], names: TermNames, region: str) -> bytes:
    """A column of entities gives two: their labels and their IRIs. `region` is a language tag."""
    point, separator = _conventions(region)
    entities = {name for row in result.bindings for name in row if row[name]["type"] == "uri"}
    stream = io.StringIO()
    writer = csv.writer(stream, delimiter=separator)
    titles = [(names.column(name), name) for name in result.variables]
    writer.writerow(
        _inert(text)
        for title, name in titles
        for text in ([title, f"{title} (IRI)"] if name in entities else [title])
    )
    for row in result.bindings:
        cells = []
        for name in result.variables:
            cell = row.get(name, {"type": "literal", "value": ""})
            cells.append(_value(cell, labels, point))
            if name in entities:
                cells.append(_inert(cell["value"]) if cell["type"] == "uri" else "")
        writer.writerow(cells)
    # Without the byte-order mark, Excel reads the file in the system's code page.
    return stream.getvalue().encode("utf-8-sig", errors="replace")


def _conventions(region: str) -> tuple[str, str]:
    """The decimal mark and the separator that Excel expects there."""
    with suppress(ValueError, UnknownLocaleError):
        locale = Locale.parse(region, sep="-")
        if get_decimal_symbol(locale) == ",":
            return ",", ";"
        if locale.territory in ("CH", "LI"):
            return ".", ";"
    return ".", ","


def _value(cell: Mapping[str, str], labels: Mapping[str, str], point: str) -> str:
    value = str(cell["value"])
    if number_in(cell) is not None:
        return value.strip().replace(".", point)
    return _inert(labels.get(value) or local_name(value) if cell["type"] == "uri" else value)


def _inert(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text
