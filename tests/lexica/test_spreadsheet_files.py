import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexygen.kg.errors import LexygenError
from lexygen.kg.support.spreadsheets import find_tables, read_table, workbook, write_table

REQUIRED = [{"word"}, {"meaning", "sense"}]
ROWS = [{"word": "Fluß", "meaning": "a, b; c"}, {"word": "lake", "meaning": ""}]


def read(folder, content, name="table.csv"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(folder / name, REQUIRED)


@pytest.mark.parametrize(
    "text",
    [
        'word,meaning\nFluß,"a, b; c"\nlake\n',
        '\ufeffWord;MEANING\r\nFluß;"a, b; c"\r\nlake;\r\n',
        "word\tmeaning\rFluß\ta, b; c\rlake\t\r",
        'sep=;\n"Words, 2026";\n;\n"word";"meaning"\n\n"Fluß";"a, b; c"\n;\n"lake";""',
        ',word , meaning:,\n,Fluß\u00a0, "a, b; c",\n,word,meaning:\n,lake,,\n',
    ],
)
def test_saved_variants_give_the_same_rows(tmp_path, text):
    assert [row.cells for row in read(tmp_path, text)] == ROWS


def test_a_row_knows_its_first_line(tmp_path):
    rows = read(tmp_path, 'title\nword,meaning\na,"two\nlines"\n\nb,c\n')
    assert [(row.line, row.cells["meaning"]) for row in rows] == [(3, "two\nlines"), (6, "c")]


def test_every_sheet_with_the_header_is_read(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    for row in (["My words"], [], ["Word", "Meaning"], ["million", 1000000]):
        (book["Words"] if "Words" in book else book.create_sheet("Words")).append(row)
    book.save(tmp_path / "TABLE.XLSX")
    (row,) = read_table(tmp_path / "TABLE.XLSX", REQUIRED)
    assert row.cells == {"word": "million", "meaning": "1000000"}
    assert row.place.endswith("TABLE.XLSX[Words]:4")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "word,meaning\nFluß,x".encode("cp1252"), "t.csv:2: this is not UTF-8"),
        ("t.csv", 'word,meaning\na,"open\nb,c\n', "t.csv:2: a quoted cell does not end"),
        ("t.csv", "word,kind\n", "no header row with the columns 'word' and 'meaning' or 'sense'"),
        ("t.csv", "", "no header row"),
        ("t.xlsx", "word,meaning\n", "not an .xlsx workbook"),
    ],
)
def test_a_refusal_names_its_cause(tmp_path, name, content, message):
    with pytest.raises(LexygenError, match=message):
        read(tmp_path, content, name)


@given(st.text("=+-@'\",;a1", min_size=1, max_size=6))
def test_no_written_cell_is_a_formula_and_each_reads_back(cell):
    stream = io.StringIO()
    write_table([["word"], [cell]], stream)
    assert stream.getvalue().splitlines()[1].lstrip('"')[:1] not in set("=+-@") or cell[0] == '"'
    (table,) = find_tables("t.csv", stream.getvalue().encode(), lambda cells: cells == ["word"])
    assert table.lines[0].cells == [cell]


def test_a_workbook_holds_only_text():
    cell = openpyxl.load_workbook(io.BytesIO(workbook([["=1+1"]]))).active["A1"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
