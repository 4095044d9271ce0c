"""A whole result as a CSV or .xlsx file that a spreadsheet opens with a double click."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from babel import Locale, UnknownLocaleError
from babel.numbers import get_decimal_symbol

from ...kg.errors import LexygenError
from ...kg.rdf.terms import XSD, local_name
from ...kg.stores.graph import Result
from ..reply.columns import Columns, number_in
from .table import title_of
from .term_names import TermNames

if TYPE_CHECKING:
    from openpyxl.cell import Cell

Value = str | Decimal | date

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Excel's limits. It rounds longer numbers, and its calendar is wrong before March 1900.
_DIGITS = 15
_FIRST_DAY = date(1900, 3, 1)
_CELL_LENGTH = 32_767
_WIDEST = 50
_ROWS_MEASURED = 100


def result_csv(result: Result, columns: Columns, names: TermNames, region: str) -> bytes:
    """`region` is a language tag."""
    point, separator = _conventions(region)
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows(
        [_inert(cell) if isinstance(cell, str) else _written(cell, point) for cell in row]
        for row in _rows(result, columns, names)
    )
    # Without the byte-order mark, Excel reads the file in the system's code page.
    return stream.getvalue().encode("utf-8-sig", errors="replace")


def result_xlsx(result: Result, columns: Columns, names: TermNames) -> bytes:
    """Each cell states its type, so no text needs a mark to keep it from being a formula."""
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Lexygen")
    titles, *rows = _rows(result, columns, names)
    for number, column in enumerate(zip(titles, *rows[:_ROWS_MEASURED], strict=True), 1):
        width = min(_WIDEST, 3 + max(len(str(value)) for value in column))
        sheet.column_dimensions[get_column_letter(number)].width = width
    sheet.freeze_panes = "A2"
    head = [_text_cell(sheet, str(title)) for title in titles]
    for cell in head:
        cell.font = Font(bold=True)
    sheet.append(head)
    for row in rows:
        sheet.append([_typed_cell(sheet, value) for value in row])
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _rows(result: Result, columns: Columns, names: TermNames) -> Iterator[list[Value]]:
    """The titles, then the rows. A column of entities gives two: their labels and their IRIs."""
    entities = {name for row in result.bindings for name in row if row[name]["type"] == "uri"}
    titles = [(title_of(name, columns, names), name) for name in result.variables]
    yield [
        text
        for title, name in titles
        for text in ([title, f"{title} (IRI)"] if name in entities else [title])
    ]
    for row in result.bindings:
        values = []
        for name in result.variables:
            cell = row.get(name, {"type": "literal", "value": ""})
            values.append(_value(cell, columns.labels))
            if name in entities:
                values.append(cell["value"] if cell["type"] == "uri" else "")
        yield values


def _value(cell: Mapping[str, str], labels: Mapping[str, str]) -> Value:
    value = str(cell["value"])
    if cell["type"] == "uri":
        return labels.get(value) or local_name(value)
    if number_in(cell) is not None:
        return Decimal(value)
    if cell.get("datatype") == XSD + "date":
        with suppress(ValueError):
            return date.fromisoformat(value)
    return value


def _typed_cell(sheet: Any, value: Value) -> "Cell | Value | None":
    if isinstance(value, Decimal):
        is_rounded = value == value.to_integral() and len(value.as_tuple().digits) > _DIGITS
        return _text_cell(sheet, str(value)) if is_rounded else value
    if isinstance(value, date):
        return value if value >= _FIRST_DAY else _text_cell(sheet, str(value))
    return _text_cell(sheet, value) if value else None


def _text_cell(sheet: Any, text: str) -> "Cell":
    from openpyxl.cell import WriteOnlyCell

    if len(text) > _CELL_LENGTH:
        raise LexygenError(
            f"A value has {len(text):,} characters, and a cell of an .xlsx file holds "
            f"{_CELL_LENGTH:,}. Download this result as CSV."
        )
    cell = WriteOnlyCell(sheet, _NOT_IN_XML.sub(" ", text))
    cell.data_type = "s"
    return cell


def _written(value: Decimal | date, point: str) -> str:
    # Decimal would write 0.0000001 as 1E-7.
    is_plain = isinstance(value, Decimal) and abs(value.adjusted()) < 2 * _DIGITS
    return (f"{value:f}" if is_plain else str(value)).replace(".", point)


def _conventions(region: str) -> tuple[str, str]:
    """The decimal mark and the separator that Excel expects there."""
    with suppress(ValueError, UnknownLocaleError):
        locale = Locale.parse(region, sep="-")
        if get_decimal_symbol(locale) == ",":
            return ",", ";"
        if locale.territory in ("CH", "LI"):
            return ".", ";"
    return ".", ","


def _inert(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text
