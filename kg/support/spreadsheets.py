"""Tables in CSV, TSV and .xlsx files, as spreadsheet programs and people save them."""

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from ..errors import LexygenError

SUFFIXES = (".csv", ".tsv", ".xlsx")
SIZE_LIMIT = 100_000_000
_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 50
_COLUMN_LIMIT = 200
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u00ad"))
# A leading apostrophe makes a spreadsheet program take the cell for text.
_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    cells: list[str]
    place: str


@dataclass(frozen=True, slots=True)
class Row:
    """Cells by the name of their column. Of two columns with one name, the first counts."""

    line: int
    cells: dict[str, str]
    place: str
    # Cells to the right of the header's last column.
    surplus: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Table:
    header: Line
    lines: list[Line]
    # The name of its sheet, in a workbook.
    title: str = ""

    @property
    def names(self) -> list[str]:
        return [column_name(cell) for cell in self.header.cells]

    def rows(self) -> Iterator[Row]:
        names = self.names
        for line in self.lines:
            if line.cells == self.header.cells:
                continue
            padded = line.cells + [""] * (len(names) - len(line.cells))
            cells = dict(reversed(list(zip(names, padded, strict=False))))
            surplus = tuple(filter(None, line.cells[len(names) :]))
            yield Row(
                line.number, {name: cells[name] for name in names if name}, line.place, surplus
            )


def column_name(cell: str) -> str:
    return " ".join(cell.lower().replace("_", " ").strip(" :*").split())


def read_table(path: Path, required: Sequence[Collection[str]]) -> list[Row]:
    """The rows under each header that has, for each required column, one of its names."""
    tables = find_tables(str(path), read_bytes(path), lambda cells: has_columns(cells, required))
    if not tables:
        wanted = " and ".join(" or ".join(map(repr, sorted(names))) for names in required)
        raise LexygenError(f"{path} has no header row with the columns {wanted}.")
    return [row for table in tables for row in table.rows()]


def has_columns(cells: Sequence[str], required: Sequence[Collection[str]]) -> bool:
    names = set(map(column_name, cells))
    return all(names.intersection(accepted) for accepted in required)


def read_bytes(path: Path) -> bytes:
    try:
        check_size(str(path), path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise LexygenError(f"{path} could not be read: {error.strerror}.") from error


def check_size(name: str, size: int) -> None:
    if size > SIZE_LIMIT:
        raise LexygenError(f"{name} holds more than {SIZE_LIMIT // 10**6} MB. Split it.")


def decode(name: str, content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise LexygenError(
            f'{name}:{line}: this is not UTF-8 text. Save the file as UTF-8 ("CSV UTF-8" in Excel).'
        ) from error


def find_tables(name: str, content: bytes, is_header: Callable[[list[str]], bool]) -> list[Table]:
    """One table for each sheet that has such a header. The header also tells the separator."""
    if name.lower().endswith(".xlsx"):
        sheets = _sheets(name, content)
        return [table for title, lines in sheets if (table := _table(lines, is_header, title))]
    text = decode(name, content)
    for separator in _SEPARATORS:
        # Under a wrong separator quotes are out of place, so only the second pass is strict.
        if _header(_csv_lines(name, text, separator, strict=False), is_header):
            table = _table(_csv_lines(name, text, separator, strict=True), is_header)
            return [table] if table else []
    return []


def _header(lines: Iterator[Line], is_header: Callable[[list[str]], bool]) -> Line | None:
    first = (line for _, line in zip(range(_ROWS_ABOVE_HEADER), lines, strict=False))
    return next((line for line in first if is_header(line.cells)), None)


def _table(
    lines: Iterator[Line], is_header: Callable[[list[str]], bool], title: str = ""
) -> Table | None:
    header = _header(lines, is_header)
    if header is None:
        return None
    return Table(header, list(lines), title)


def _csv_lines(name: str, text: str, separator: str, *, strict: bool) -> Iterator[Line]:
    stream = io.StringIO(text, newline=None)
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=strict)
    number = 1
    try:
        for row in reader:
            if cells := _cells(row):
                yield Line(number, cells, f"{name}:{number}")
            number = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise LexygenError(
                f"{name}:{number}: a quoted cell does not end as it should ({error}). "
                "Close its quotes, and double any quotes inside it."
            ) from error


def _sheets(name: str, content: bytes) -> list[tuple[str, Iterator[Line]]]:
    import zipfile

    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_size(name, sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = []
            for sheet in book.worksheets:
                # Some programs state a wrong size, which would cut the sheet short.
                sheet.reset_dimensions()
                place = f"{name}[{sheet.title}]" if len(book.worksheets) > 1 else name
                sheets.append((sheet.title, iter(_sheet_lines(place, sheet.values))))
            return sheets
    except LexygenError:
        raise
    except Exception as error:  # openpyxl lets the errors of zipfile and of its XML parser through.
        raise LexygenError(f"{name} is not an .xlsx workbook ({error}). Save it again.") from error


def _sheet_lines(place: str, rows: Iterable[Sequence[object]]) -> list[Line]:
    texts = (["" if cell is None else str(cell) for cell in row[:_COLUMN_LIMIT]] for row in rows)
    numbered = enumerate(map(_cells, texts), 1)
    return [Line(number, cells, f"{place}:{number}") for number, cells in numbered if cells]


def _cells(row: list[str]) -> list[str]:
    """Without the empty cells at the end."""
    cells = [cell and _clean(cell) for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _clean(cell: str) -> str:
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell).translate(_INVISIBLE)
    cell = cell.strip()
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write_table(rows: Iterable[Sequence[str]], stream: TextIO) -> None:
    """As CSV in which no cell runs as a formula. Reading it gives the cells back."""
    inert = ([f"'{cell}" if _FORMULA.match(cell) else cell for cell in row] for row in rows)
    csv.writer(stream, lineterminator="\n").writerows(inert)


def workbook(rows: Iterable[Sequence[str]]) -> bytes:
    """As an .xlsx file whose cells are all text."""
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    for number, row in enumerate(rows, 1):
        for column, text in enumerate(row, 1):
            sheet.cell(number, column, ILLEGAL_CHARACTERS_RE.sub(" ", text)).data_type = "s"
    sheet.freeze_panes = "A2"
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
