"""What kind of value a property holds, whatever datatype it is stored with."""

import re
from dataclasses import dataclass
from enum import Enum

from ...kg.profile.partitions import Profile
from ...kg.rdf.terms import XSD, local_name
from ...kg.support.languages import name_cues

_NUMERIC = {
    XSD + name
    for name in (
        *("integer", "decimal", "double", "float", "int", "long", "short", "byte"),
        *("nonNegativeInteger", "positiveInteger", "nonPositiveInteger", "negativeInteger"),
        *("unsignedInt", "unsignedLong", "unsignedShort", "unsignedByte"),
    )
}
_TIMESTAMPS = {XSD + "dateTime", XSD + "dateTimeStamp"}
_DATES = {XSD + "date", XSD + "gYearMonth", *_TIMESTAMPS}
_DURATIONS = {XSD + "duration", XSD + "dayTimeDuration", XSD + "yearMonthDuration"}
_TIME_OF_DAY = re.compile(r"[T ]\d\d:\d\d")
_MONTHS = re.compile(r"P[^T]*[YM]")
# A leading zero marks a code, such as a postcode, and not a quantity.
_NUMBER = re.compile(r"\s*[-+]?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?\s*")
_ISO_DATE = re.compile(r"-?\d{4}-\d\d-\d\d.*")
_YEAR = re.compile(r"(1\d|20)\d\d(\.0)?")
_YEAR_IN_NAME = re.compile("|".join(name_cues("year")), re.IGNORECASE)


class ValueKind(Enum):
    NUMBER = "number"
    YEAR = "year"
    DATE = "date"
    DURATION = "duration"
    BOOLEAN = "boolean"
    TEXT = "text"


@dataclass(frozen=True, slots=True)
class ValueType:
    kind: ValueKind
    # The datatypes that the values are stored with. Any value may still be ill-formed.
    datatypes: frozenset[str] = frozenset()
    # Dates with a time of day.
    has_time: bool = False
    # Durations in months or years, booleans spelled as "True", or texts with their translations.
    is_irregular: bool = False

    @property
    def is_numeric(self) -> bool:
        """Whether a store computes with the values as they are, with no cast."""
        return bool(self.datatypes) and self.datatypes <= _NUMERIC

    def __or__(self, other: "ValueType") -> "ValueType":
        """The type of both together. Years among dates are dates."""
        is_date = {self.kind, other.kind} == {ValueKind.YEAR, ValueKind.DATE}
        return ValueType(
            ValueKind.DATE if is_date else self.kind,
            self.datatypes | other.datatypes,
            self.has_time or other.has_time,
            self.is_irregular or other.is_irregular,
        )


def value_type(profile: Profile, prop: str) -> ValueType:
    used, samples = profile.properties[prop], profile.samples.get(prop, [])
    kind, texts = _kind(profile, prop), [sample.value for sample in samples]
    # Some stores fail on an IRI in arithmetic, so a stray one calls for a cast.
    datatypes = frozenset([*used.datatypes, *[XSD + "anyURI"] * bool(used.object_classes)])
    if kind is ValueKind.DATE:
        has_time = bool(datatypes & _TIMESTAMPS) or any(map(_TIME_OF_DAY.search, texts))
        return ValueType(kind, datatypes, has_time)
    if kind is ValueKind.BOOLEAN:
        is_irregular = len(datatypes) > 1 or not {*texts} <= {"true", "false", "1", "0"}
    elif kind is ValueKind.DURATION:
        is_irregular = any(map(_MONTHS.match, texts))
    else:
        languages = {sample.language for sample in samples if sample.language}
        is_irregular = len(languages) > 1 and used.triples > used.distinct_subjects
    return ValueType(kind, datatypes, is_irregular=is_irregular)


def _kind(profile: Profile, prop: str) -> ValueKind:
    datatypes = profile.properties[prop].datatypes
    commonest = max(datatypes, key=lambda datatype: datatypes[datatype])
    samples = [sample.value for sample in profile.samples.get(prop, [])]
    if commonest == XSD + "boolean":
        return ValueKind.BOOLEAN
    if commonest in _DURATIONS:
        return ValueKind.DURATION
    if commonest == XSD + "gYear":
        return ValueKind.YEAR
    if commonest in _DATES or _mostly(_ISO_DATE, samples):
        return ValueKind.DATE
    if commonest in _NUMERIC or _mostly(_NUMBER, samples):
        return ValueKind.YEAR if _holds_years(profile, prop, samples) else ValueKind.NUMBER
    return ValueKind.TEXT


def _mostly(pattern: re.Pattern[str], samples: list[str]) -> bool:
    return sum(bool(pattern.fullmatch(sample)) for sample in samples) > 0.85 * len(samples)


def _holds_years(profile: Profile, prop: str, samples: list[str]) -> bool:
    description = profile.descriptions.get(prop)
    names = (
        [local_name(prop), *(label.value for label in description.labels)] if description else []
    )
    if any(_YEAR_IN_NAME.search(name) for name in names or [local_name(prop)]):
        return any(_YEAR.fullmatch(sample) for sample in samples)
    return len(samples) > 2 and all(
        _YEAR.fullmatch(sample) and 1750 < float(sample) < 2040 for sample in samples
    )
