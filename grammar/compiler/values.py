"""Reading stored values alike on every store: as numbers, dates and lengths of time.

Dates are read from their text. Stores disagree on how dates of different datatypes compare, and
Virtuoso misplaces those before year 1. No cast or division here can raise an error in Virtuoso,
which ends the whole query where the standard drops one row.
"""

from dataclasses import dataclass

from ...kg.rdf.terms import XSD
from ..schema.typecheck import NUMBER, Type
from ..schema.values import ValueKind, ValueType
from .writer import Writer

_FLOATING = {XSD + "double", XSD + "float"}
_NUMBER = "^ *[-+]?[.]?[0-9][0-9.]*([eE][-+]?[0-9]+)? *$"
_YEAR = "^-?[0-9]"
_DATE = "^-?[0-9]+(-[01][0-9]|$)"
# Virtuoso holds a duration as its seconds.
_DURATION = "^(P([0-9]+D)?(T[0-9.HMS]+)?|[0-9.]+)$"
_LONG_DURATION = "^(P[0-9YMD]*(T[0-9.HMS]+)?|[0-9.]+)$"
_SECONDS = {"D": 86_400, "H": 3_600, "T.*M": 60, "S": 1}
# The mean year and month of the Gregorian calendar.
_LONG_SECONDS = {"Y": 31_556_952, "M": 2_629_746}


@dataclass(frozen=True)
class Computed:
    """A SPARQL expression, which has a value of its type wherever the guards hold."""

    text: str
    type: Type = NUMBER
    guards: tuple[str, ...] = ()
    # Whether it is as the graph holds it, and so may be ill-formed. If not, a duration is seconds.
    is_stored: bool = False

    @property
    def kind(self) -> ValueKind | None:
        return self.type.kind if self.type else None


def readable(value: str, stored: Type) -> tuple[str, ...]:
    """The tests that a well-formed value of the type passes."""
    if stored is None or stored.kind in (ValueKind.TEXT, ValueKind.BOOLEAN):
        return ()
    if stored.kind is ValueKind.DURATION:
        pattern = _LONG_DURATION if stored.is_irregular else _DURATION
    elif stored.kind is ValueKind.DATE:
        pattern = _DATE
    elif not stored.is_numeric:
        pattern = _YEAR if stored.kind is ValueKind.YEAR else _NUMBER
    elif stored.datatypes & _FLOATING:
        # NaN and the infinities are numeric too.
        return (f"isNumeric({value})", f"{value} > -1e308", f"{value} < 1e308")
    else:
        return (f"isNumeric({value})",)
    return (f'REGEX(STR({value}), "{pattern}")',)


class Readings:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer

    def number(self, value: Computed) -> str:
        """A number as it is, a year as its number, a duration as its seconds."""
        stored = value.type
        if not value.is_stored or stored is None or stored.is_numeric:
            return value.text
        if stored.kind is ValueKind.DURATION:
            return self._seconds(value.text, stored)
        if stored.kind in (ValueKind.YEAR, ValueKind.DATE):
            return self.year(value)
        return self._writer.cast("double", f"STR({value.text})")

    def year(self, value: Computed) -> str:
        if value.type and value.type.is_numeric:
            return value.text
        return self._field(f"STR({value.text})", "(-?[0-9]+)")

    def month(self, value: Computed) -> str:
        return self._field(self._whole(value), "-?[0-9]+-([0-9]{2})")

    def day_of_month(self, value: Computed) -> str:
        return self._field(self._whole(value), "-?[0-9]+-[0-9]{2}-([0-9]{2})")

    def day_in_year(self, value: Computed) -> str:
        """14 March is 314."""
        return self._field(self._whole(value), "-?[0-9]+-([0-9]{2})-([0-9]{2})", "$1$2")

    def month_text(self, value: Computed) -> str:
        return _extracted(self._whole(value), "(-?[0-9]+-[0-9]{2})")

    def day_text(self, value: Computed) -> str:
        return _extracted(self._whole(value), "(-?[0-9]+-[0-9]{2}-[0-9]{2})")

    def day(self, value: Computed) -> str:
        """A number that orders calendar days."""
        return f"{self.year(value)} * 10000 + {self.day_in_year(value)}"

    def timestamp(self, value: Computed) -> str:
        """The text of an xsd:dateTime. A date begins at midnight."""
        text = f"STR({value.text})"
        if value.type and value.type.datatypes <= {XSD + "dateTime", XSD + "dateTimeStamp"}:
            return text
        midnight = f'CONCAT({self.day_text(value)}, "T00:00:00")'
        has_time = f'REGEX({text}, "[T ][0-9]{{2}}:[0-9]{{2}}:")'
        return f'IF({has_time}, REPLACE({text}, " ", "T"), {midnight})'

    def instant(self, timestamp: str) -> str:
        """A time with no zone is taken as UTC, since it could not be compared with the others."""
        zone = f'IF(REGEX({timestamp}, "(Z|[-+][0-9]{{2}}:[0-9]{{2}})$"), "", "Z")'
        valid = f'REGEX({timestamp}, "^-?[0-9]+-[01][0-9]-[0-3][0-9]T[0-2][0-9]:[0-5][0-9]:")'
        text = f'IF({valid}, CONCAT({timestamp}, {zone}), "0001-01-01T00:00:00Z")'
        return self._writer.cast("dateTime", text)

    def flag(self, value: str) -> str:
        spelled = f'IF(LCASE(STR({value})) IN ("true", "1"), "true", "false")'
        return f"STRDT({spelled}, {self._writer.iri(XSD + 'boolean')})"

    def duration(self, seconds: str) -> str:
        """Seconds as a duration, to the millisecond."""
        rounded = self._writer.cast("integer", f"ROUND(ABS({seconds}) * 1000)")
        text = f'CONCAT(IF({seconds} < 0, "-PT", "PT"), STR({rounded} / 1000.0), "S")'
        return f"STRDT({text}, {self._writer.iri(XSD + 'duration')})"

    def _whole(self, value: Computed) -> str:
        """A year or a month stands for its first day."""
        complete = {XSD + "date", XSD + "dateTime", XSD + "dateTimeStamp"}
        if value.type and value.type.datatypes <= complete:
            return f"STR({value.text})"
        return f'CONCAT(STR({value.text}), "-01-01")'

    def _field(self, text: str, pattern: str, groups: str = "$1") -> str:
        return self._writer.cast("integer", _extracted(text, pattern, groups))

    def _seconds(self, value: str, stored: ValueType) -> str:
        def part(before: str, sign: str, seconds: int) -> str:
            digits = _extracted(f"STR({value})", f"{before}([0-9.]+){sign}")
            amount = self._writer.cast("decimal", digits)
            return f'IF(REGEX(STR({value}), "^{before}[0-9.]+{sign}"), {amount} * {seconds}, 0)'

        parts = [
            part(".*T(?:.*H)?" if sign == "T.*M" else ".*[A-Z]", sign[-1], seconds)
            for sign, seconds in _SECONDS.items()
        ]
        if stored.is_irregular:
            parts += [part("P(?:[0-9]+Y)?", sign, size) for sign, size in _LONG_SECONDS.items()]
        as_held = self._writer.cast("decimal", f"STR({value})")
        return f"IF(isNumeric({value}), {as_held}, {' + '.join(parts)})"


def _extracted(text: str, pattern: str, groups: str = "$1") -> str:
    return f'REPLACE({text}, "^{pattern}.*$", "{groups}")'
