"""Stretches of time: a month of a year, a decade, a century, and lengths such as two hours."""

import calendar
import re
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal

from ...kg.rdf.terms import XSD, Literal
from ..language.pack import Pack
from ..language.tokens import Token
from .chart import Leaf

_DECADE = re.compile(r"((?:1[0-9]|20)?[0-9]0)([^\W\d]*)")
_SECONDS = {"unit_second": 1, "unit_minute": 60, "unit_hour": 3600, "unit_day": 86400}
_DAYS = {"year": 365.25, "month": 30.44, "day": 1}
_MOST_PERIODS = 1000
# "The 20s" may be of either century, so it is not read.
_FIRST_SHORT_DECADE = 30


def period_leaves(tokens: list[Token], pack: Pack) -> Iterator[Leaf]:
    """Each period is the pair of its first and last year or day."""

    def says(position: int, category: str) -> str | None:
        inside = 0 <= position < len(tokens)
        return pack.value(tokens[position].key, category) if inside else None

    for start, token in enumerate(tokens):
        if re.fullmatch("[0-9]{1,4}", token.text):
            yield from _early_years(tokens, start, pack)
        if month := says(start, "month"):
            last = start + 1 + (says(start + 1, "of") is not None)
            if last < len(tokens) and re.fullmatch("[12][0-9]{3}", tokens[last].text):
                yield Leaf(start, last + 1, "period", _month(int(tokens[last].text), int(month)))
        if found := _DECADE.fullmatch(token.key):
            first = int(found[1]) + 1900 * (len(found[1]) == 2)
            if len(found[1]) == 2 and int(found[1]) < _FIRST_SHORT_DECADE:
                continue
            if found[2] and pack.value(found[2], "decade_ending") is not None:
                yield Leaf(start, start + 1, "period", (first, first + 9))
            elif not found[2] and says(start - 1, "decade") is not None:
                yield Leaf(start - 1, start + 1, "period", (first, first + 9))
        if says(start + 1, "century") is not None and (
            rank := re.match("[0-9]{1,2}(?![0-9])", token.key)
        ):
            first = 100 * (int(rank[0]) - 1)
            yield Leaf(start, start + 2, "period", (first + 1, first + 100))


def relative_periods(
    function_words: list[Leaf], numbers: list[Leaf], today: date
) -> Iterator[Leaf]:
    """Last year; this month; yesterday; the past five years, which end today."""
    units = [leaf for leaf in function_words if leaf.category == "period_word"]
    for word in function_words:
        if word.category == "relative_time":
            name, back = word.value.split()
            yield Leaf(word.start, word.end, "period", _period_before(today, name, int(back)))
        if word.category != "past":
            continue
        for number in (k for k in numbers if k.category == "number" and k.start == word.end):
            for unit in (k for k in units if k.start == number.end and k.value in _DAYS):
                if 0 < number.value <= _MOST_PERIODS:
                    first = today - timedelta(days=round(float(number.value) * _DAYS[unit.value]))
                    by_year = (first.year + 1, today.year)
                    span = by_year if unit.value == "year" else (first, today)
                    yield Leaf(word.start, unit.end, "period", span)


def _period_before(today: date, unit: str, back: int) -> tuple[int, int] | tuple[date, date]:
    if unit == "year":
        return today.year - back, today.year - back
    if unit == "month":
        year, month = divmod(today.year * 12 + today.month - 1 - back, 12)
        return _month(year, month + 1)
    return today - timedelta(days=back), today - timedelta(days=back)


def _early_years(tokens: list[Token], start: int, pack: Pack) -> Iterator[Leaf]:
    """200 BC is the year -200. With no era, a small number is seldom a year."""
    year = int(tokens[start].text)
    for end in range(start + 2, min(start + 5, len(tokens)) + 1):
        if sign := pack.value(" ".join(t.key for t in tokens[start + 1 : end] if t.key), "era"):
            yield Leaf(start, end, "year", int(sign) * year)
    if start and pack.value(tokens[start - 1].key, "era") == "1":
        yield Leaf(start - 1, start + 1, "year", year)
    if 0 < year < 1000:
        yield Leaf(start, start + 1, "early_year", year)


def _month(year: int, month: int) -> tuple[date, date]:
    return date(year, month, 1), date(year, month, calendar.monthrange(year, month)[1])


def duration_leaves(leaves: list[Leaf]) -> Iterator[Leaf]:
    """A number with a unit of time, for properties that hold an xsd:duration."""
    units = {k.start: k for k in leaves if k.category == "unit" and k.value in _SECONDS}
    for number in leaves:
        if number.category == "number" and (unit := units.get(number.end)) and number.value >= 0:
            seconds: Decimal = number.value * _SECONDS[unit.value]
            length = Literal(f"PT{seconds.normalize():f}S", XSD + "duration")
            yield Leaf(number.start, unit.end, "duration", length)
