"""The chart that a table deserves, if any."""

from typing import Any

from .table import Cell, Table

_BARS = 20
_POINTS = 400


def chart_of(table: Table) -> dict[str, Any] | None:
    """Numbers over time, or one number for each of several things."""
    measures, times, texts = (
        [index for index, column in enumerate(table.columns) if column["kind"] in kinds]
        for kinds in (("number",), ("date",), ("text", "identifier"))
    )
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
