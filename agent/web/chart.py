"""The chart that a table deserves, if any."""

from typing import Any

from .table import Cell, Table

_BARS = 20
_POINTS = 400
_YEARS = range(1400, 2100)


def chart_of(table: Table) -> dict[str, Any] | None:
    """Numbers over time, or one number for each of several things."""
    numbers = [index for index, column in enumerate(table.columns) if column["kind"] == "number"]
    times = [index for index in range(len(table.columns)) if _is_time(table, index)]
    texts = [index for index, column in enumerate(table.columns) if column["kind"] == "text"]
    measures = [index for index in numbers if index not in times]
    if not measures:
        return None
    measure = next((index for index in measures if _is_ordered(table, index)), measures[-1])
    title = table.columns[measure]["title"]
    for key in (*texts, *times):
        pairs = [(row[key], row[measure]) for row in table.rows]
        pairs = [(name, value) for name, value in pairs if name["text"] and "rank" in value]
        # A key that repeats would hide one of its numbers behind another.
        if len({name.get("iri", name["text"]) for name, _ in pairs}) == len(pairs) > 1:
            chart = _over_time(pairs) if key in times else _bars(pairs)
            return chart and {**chart, "title": title, "of": len(pairs)}
    return None


def _ranks(table: Table, index: int) -> list[float]:
    return [row[index]["rank"] for row in table.rows if "rank" in row[index]]


def _is_ordered(table: Table, index: int) -> bool:
    ranks = _ranks(table, index)
    return ranks in (sorted(ranks), sorted(ranks, reverse=True))


def _is_time(table: Table, index: int) -> bool:
    """Dates; or integers that look like years, as YEAR() and many graphs give them."""
    kind = table.columns[index]["kind"]
    return kind == "date" or (kind == "number" and all(map(_is_year, _ranks(table, index))))


def _is_year(number: float) -> bool:
    return number.is_integer() and int(number) in _YEARS


def _over_time(pairs: list[tuple[Cell, Cell]]) -> dict[str, Any] | None:
    if len(pairs) > _POINTS:
        return None
    points = [{**_point(time, value), "time": time["rank"]} for time, value in pairs]
    return {"kind": "time", "points": sorted(points, key=lambda point: point["time"])}


def _bars(pairs: list[tuple[Cell, Cell]]) -> dict[str, Any] | None:
    points = [_point(name, value) for name, value in pairs]
    values = [point["value"] for point in points]
    if len(set(values)) == 1:
        return None
    # A result that was asked for from the smallest up stays so.
    rising = len(values) > 2 and values == sorted(values) and values[0] < values[-1]
    if not rising:
        points.sort(key=lambda point: -point["value"])
    return {"kind": "lowest" if rising else "highest", "points": points[:_BARS]}


def _point(name: Cell, value: Cell) -> dict[str, Any]:
    return {"name": name["text"], "value": value["rank"], "text": value["text"]}
