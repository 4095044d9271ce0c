"""Text from a graph or a user, made safe and tidy for a terminal."""

import re
from collections.abc import Iterator, Sequence

# An escape sequence in a label could rewrite the screen.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_CELL_WIDTH = 70
_FIGURE = re.compile(r"-?[\d.,]*")


def plain(text: str) -> str:
    return _CONTROLS.sub(" ", text).encode(errors="replace").decode()


def columns(
    header: Sequence[str], rows: Sequence[Sequence[object]], width: int = _CELL_WIDTH
) -> Iterator[str]:
    table = [[_cell(cell, width) for cell in row] for row in [header, *rows]]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    sides = [
        ">" if all(map(_FIGURE.fullmatch, column[1:])) else "<"
        for column in zip(*table, strict=True)
    ]
    table.insert(1, ["-" * width for width in widths])
    for row in table:
        cells = zip(row, sides, widths, strict=True)
        yield "  ".join(f"{cell:{side}{width}}" for cell, side, width in cells).rstrip()


def _cell(cell: object, width: int) -> str:
    text = " ".join(plain(str(cell)).split())
    return text if len(text) <= width else text[: width - 1] + "…"
